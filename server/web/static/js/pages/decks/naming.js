// @ts-check
// Which name each card that was found gets.

/** @import { Deck } from "./store.js" */

/**
 * @typedef {object} Found
 * @property {string} id
 * @property {string} where
 * @property {string | null} name Its file's. It is empty for the back.
 * @property {string | null} fault
 * @property {string} [typed]
 * @property {boolean} [out]
 * @property {boolean} [unreadable]
 * @property {number} [turn]
 * @property {{ name: string | null, other: string | null }} [twin]
 */

export const BACK = "Back";

/** @param {string} name */
export const plain = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();

/** The faces with no picture, from after the last that has one. Any that were passed over come last. @param {Deck} deck */
export function waiting({ faces }) {
  const start = faces.findLastIndex((face) => face.pictures) + 1;
  return [...faces.slice(start), ...faces.slice(0, start)]
    .filter((face) => face.copies && !face.pictures)
    .map((face) => face.name);
}

/**
 * Names go in order, and carry on from any that was typed. One that is left out has none.
 * @param {Deck} deck @param {Found[]} cards @param {string | null} aim The name for the first card.
 */
export function namesOf(deck, cards, aim) {
  const known = new Map(deck.faces.flatMap((face) => face.other_names.map((other) => [plain(other), face.name])));
  for (const { name } of deck.faces) known.set(plain(name), name);
  const given = cards.map(({ typed, name, out }) => {
    const text = out ? "" : typed?.trim() || (name === "" ? BACK : name);
    return text && (known.get(plain(text)) ?? text);
  });
  const taken = new Set(given.map((name) => plain(name ?? "")));
  const isFree = (/** @type {string} */ name) => !taken.has(plain(name));
  let order = waiting(deck);
  const extras = (order.length || deck.shipped) && !deck.back.pictures ? [BACK] : [];
  let number = 0;
  const numbered = () => {
    do number++;
    while (known.has(`card ${number}`) || !isFree(`card ${number}`));
    return deck.shipped ? "" : `Card ${number}`;
  };
  return given.map((own, place) => {
    const first = place === given.indexOf(null) && aim !== null && isFree(aim) ? aim : null;
    const name = own ?? first ?? [...order, ...extras].find(isFree) ?? numbered();
    const next = order.indexOf(name) + 1;
    order = [...order.slice(next), ...order.slice(0, next)];
    taken.add(plain(name));
    return name;
  });
}
