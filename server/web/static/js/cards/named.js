// @ts-check
// The faces of cards that have names: those of the shipped packs, and a plain one for any other pack.
// A card is 50 wide. A reversed card's picture is upside down, and its name stays readable. Chromium 79 runs this.

import { h } from "../widgets/dom.js";
import { emblem, FIGURES, MAJORS, SUIT_SIGNS, star } from "./emblems.js";
import { lettering } from "./lettering.js";
import { faceName, faceOf, isReversed, packName } from "./packs.js";

const NUMBERS = ["Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"];
/** The shipped packs: each one's shape, and its indices other than the numbers. @type {Map<string, { shape: number, indices: Record<string, string | undefined> }>} */
export const DRAWN = new Map([
  ["tarot", { shape: 0.583, indices: { Ace: "A", Page: "P", Knight: "Kn", Queen: "Q", King: "K" } }],
  ["spanish", { shape: 0.647, indices: { Jack: "10", Knight: "11", King: "12" } }],
  ["italian", { shape: 0.61, indices: { Ace: "A", Jack: "F", Knight: "C", King: "R" } }],
  ["german", { shape: 0.56, indices: { Ace: "A", Unter: "U", Ober: "O", King: "K" } }],
]);
/** For each number, how many pips stand in each row. */
const ROWS = ["1", "11", "12", "22", "212", "222", "232", "323", "333", "2332"];
const UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
/** @type {Record<string, string>} */
const ROBES = { Cups: "#a82a36", Hearts: "#a82a36", Swords: "#2b567d", Wands: "#9a5420", Bells: "#2b567d" };
const SKIES = ["#27407c", "#8a2b35", "#2f6b4a", "#5d3677", "#9a5420", "#25666e", "#7a2f55", "#39485a"];
const SQUEEZED = { x: 21, textLength: 35, lengthAdjust: "spacingAndGlyphs" };
const PLATE = 17;
export const RIBBON = 10;

/** The rank and suit of a shipped pack's card, if it has them. @param {string} code */
export function suited(code) {
  const pack = DRAWN.get(packName(code));
  const [rank, suit] = faceName(code).split(" of ");
  const sign = SUIT_SIGNS[`${packName(code)} ${suit}`] || SUIT_SIGNS[suit];
  if (!pack || !sign) return null;
  const pips = NUMBERS.indexOf(rank) + 1;
  return { rank, suit, sign, pips, index: pack.indices[rank] || String(pips) };
}

/** @param {string} code @param {number} middle @param {unknown[]} marks */
export const turned = (code, middle, ...marks) =>
  h("g.picture", { transform: isReversed(code) ? `rotate(180 25 ${middle})` : null }, marks);

/** @param {import("./emblems.js").Emblem} sign @param {number} count @param {number} top @param {number} bottom */
function pips(sign, count, top, bottom) {
  const rows = [...ROWS[count - 1]].map(Number);
  const [across, down] = [40 / Math.max(...rows), (bottom - top) / rows.length];
  const scale = Math.min(across / 20.5, down / 25, 1.7);
  return rows.map((inRow, row) =>
    Array.from({ length: inRow }, (_, n) =>
      emblem(sign, 25 + (n - (inRow - 1) / 2) * across, top + (row + 0.5) * down, scale),
    ),
  );
}

/** @param {string} name @param {number} foot */
const plate = (name, foot) =>
  lettering(name, { y: foot - PLATE / 2 - 1, width: 44, height: PLATE - 1.5, largest: 8.5 });

/** @param {string} code @param {NonNullable<ReturnType<typeof suited>>} card @param {number} foot */
function withPips(code, { rank, suit, sign, pips: count, index }, foot) {
  const [top, bottom] = [15, foot - PLATE - 1];
  const [middle, room] = [(top + bottom) / 2, bottom - top];
  const scale = Math.min(1.1, (room - 2) / 40);
  const court = () => [
    emblem(FIGURES[rank], 21, bottom - 20 * scale, scale),
    emblem(sign, 39, rank === "Unter" ? bottom - 10 : top + 10, 0.72),
  ];
  return [
    h("text.index", { x: 3.5, y: 12 }, index),
    emblem(sign, 42, 7.8, 0.45),
    h("rect.field", { x: 3, y: top - 1, width: 44, height: room + 1, rx: 1.5 }),
    h(
      "g",
      { "--robe": ROBES[suit] || "#2f6b4a" },
      turned(code, middle - 0.5, count ? pips(sign, count, top + 0.5, bottom - 1.5) : court()),
    ),
    plate(faceName(code), foot),
  ];
}

/** @param {string} code @param {NonNullable<ReturnType<typeof suited>>} card @param {number} foot */
function largePrint(code, { sign, index }, foot) {
  const middle = (foot + 30) / 2;
  return [
    h("text.large", { y: 29, ...(index.length > 1 ? SQUEEZED : { x: 15.5 }) }, index),
    turned(code, middle, emblem(sign, 25, middle, Math.min(1.8, (foot - 35) / 22))),
  ];
}

/** @param {string} code @param {number} number @param {number} foot */
function major(code, number, foot) {
  const [name, sky, layers] = MAJORS[number];
  const numeral = "X".repeat(Math.floor(number / 10)) + UNITS[number % 10] || "0";
  const bottom = foot - PLATE - 1;
  return [
    h(
      "g",
      { "--sky": sky },
      h("rect.paint-sky", { x: 2.5, y: 2.5, width: 45, height: bottom - 2.5, rx: 2.2 }),
      h("rect.fillet", { x: 4.3, y: 4.3, width: 41.4, height: bottom - 6.1, rx: 1.2 }),
      h("text.numeral", { x: 25, y: 13 }, numeral),
      turned(code, (bottom + 12) / 2, emblem(layers, 25, (bottom + 12) / 2, Math.min(1.02, (bottom - 21) / 41))),
    ),
    plate(name, foot),
  ];
}

/** Cards of one group share a colour. @param {string} code @param {number} foot */
function plain(code, foot) {
  const { group, traits } = faceOf(code) || { group: "", traits: "" };
  const seed = [...(group || faceName(code))].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  const edge = Math.min(14, foot / 5);
  const crest = /** @type {import("./emblems.js").Emblem} */ ([
    ["sun", star(4, 4.2, 1.3)],
    ["thread", "M-15 2q5-4 9.5-1M15 2q-5-4-9.5-1"],
  ]);
  return h(
    "g.plain-face",
    { "--sky": SKIES[seed % SKIES.length] },
    h("rect.paint-sky", { x: 1.5, y: 1.5, width: 47, height: foot - 3, rx: 2.8 }),
    h("rect.fillet", { x: 3.2, y: 3.2, width: 43.6, height: foot - 6.4, rx: 1.6 }),
    turned(code, edge * 0.72, emblem(crest, 25, edge * 0.72, edge / 14)),
    lettering(faceName(code), { y: foot / 2, width: 40, height: foot - 2 * edge - 4, largest: 13 }),
    traits
      ? h("g.traits", {}, lettering(traits, { y: foot - edge * 0.72, width: 39, height: edge * 0.7, largest: 6.5 }))
      : turned(code, foot - edge * 0.72, emblem(crest, 25, foot - edge * 0.72, edge / 14)),
  );
}

/** @param {string} code @param {number} height @param {boolean} full With its pips, and not in large print. */
export function namedFace(code, height, full) {
  const foot = isReversed(code) ? height - RIBBON + 1 : height;
  const [card, number] = [suited(code), MAJORS.findIndex(([name]) => name === faceName(code))];
  if (card) return (full ? withPips : largePrint)(code, card, foot);
  return packName(code) === "tarot" && number >= 0 ? major(code, number, foot) : plain(code, foot);
}
