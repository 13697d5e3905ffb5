// @ts-check
// The text in a box for real cards, as a list that taps add to and take from. The server has the last word on it.

import { SUITS } from "./french.js";
import { FRENCH, faceOf, facesOf, isReversed, packName, packsInPlay, reversed, upright } from "./packs.js";

const FRENCH_CODE = /^((10|[2-9AJQK])[SHDC]|(RED |BLACK )?JOKER)$/;
/** The most commas that are looked for inside one name. */
const MOST_COMMAS = 3;

/** Without what people leave out or add as they type a name. @param {string} text */
export const loosely = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/^\s*the\s+/, "")
    .replace(/\s+/g, " ")
    .trim();

/** @param {string} text */
function frenchCodes(text) {
  const plain = text.toUpperCase().replace(/\p{Variation_Selector}/gu, "");
  const tidy = Object.entries(SUITS).reduce((words, [suit, { sign }]) => words.replaceAll(sign, `${suit} `), plain);
  return (tidy.match(/(?:RED|BLACK) JOKER|[^\s,;]+/g) ?? []).map((word) => word.replace(/^T(?=[SHDC]$)/, "10"));
}

/** @type {WeakMap<object, Map<string, string>>} */
const spellings = new WeakMap();

/** @param {string} text */
function namedCode(text) {
  for (const pack of packsInPlay().filter(({ name }) => name !== FRENCH)) {
    const faces = facesOf(pack);
    if (!spellings.get(faces)?.size)
      spellings.set(faces, new Map([...faces.values()].map(({ typed, code }) => [loosely(typed), code])));
    const codeOf = (/** @type {string} */ name) => spellings.get(faces)?.get(loosely(name));
    const turned = pack.reversible && codeOf(text.replace(/\sreversed\s*$/i, ""));
    const code = codeOf(text) ?? (turned && reversed(turned));
    if (code) return code;
  }
  return null;
}

/** The codes of the cards in a typed text. What is not known for a card stays as it is. @param {string} text */
export function typedCodes(text) {
  if (packsInPlay().every(({ name }) => name === FRENCH)) return frenchCodes(text);
  const pieces = text.split(",");
  const codes = [];
  while (pieces.length) {
    let taken = Math.min(pieces.length, MOST_COMMAS + 1);
    while (taken > 1 && !namedCode(pieces.slice(0, taken).join())) taken--;
    const piece = pieces.splice(0, taken).join().trim();
    const [code, french] = [namedCode(piece), frenchCodes(piece)];
    codes.push(...(code ? [code] : french.every((each) => FRENCH_CODE.test(each)) ? french : [piece]));
  }
  return codes;
}

/** Cards as a person would type them. @param {string[]} codes */
export function typedText(codes) {
  const typed = (/** @type {string} */ code) => {
    const face = packName(code) === FRENCH ? null : faceOf(code);
    return face ? face.typed + (isReversed(code) ? " reversed" : "") : code;
  };
  return codes.map(typed).join(codes.every((code) => FRENCH_CODE.test(code)) ? " " : ", ");
}

/**
 * The chosen cards after a tap on one. It is added while the deck has another like it. After that, the tap turns
 * the card if it was chosen the other way up, or else takes all like it off.
 * @param {string[]} chosen @param {string} code
 */
export function afterTap(chosen, code) {
  const alike = chosen.filter((other) => upright(other) === upright(code));
  const copies = packName(code) === FRENCH ? 1 : (faceOf(code)?.copies ?? 1);
  if (alike.length < copies) return [...chosen, code];
  if (isReversed(code) && !alike.includes(code)) return chosen.with(chosen.lastIndexOf(alike[0]), code);
  return chosen.filter((other) => !alike.includes(other));
}
