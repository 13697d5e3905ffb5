// @ts-check
// Characters' colours.

import { view } from "../net/live.js";
import { h } from "./dom.js";

/** @import { View } from "../net/types.js" */

export const COLOURS = ["sky", "coral", "mint", "violet", "amber", "rose", "teal", "lime", "indigo", "silver"];

/** The property that gives an element a character's colour. @param {(string | null | undefined)[]} known Ids or names. */
export function coloured(...known) {
  const party = /** @type {View["party"]} */ (Object(view).party || []);
  const found = party.find(({ id, name }) => known.includes(id) || known.includes(name));
  return { "data-colour": found ? found.colour : null };
}

const SHORT_ENOUGH = 14;
const partyNames = () => /** @type {View["party"]} */ (Object(view).party || []).map(({ name }) => name);

/** Of a character's long name, the first words that tell them from the others. @param {string} name */
function shortName(name) {
  const [names, words] = [partyNames(), name.split(" ")];
  if (name.length <= SHORT_ENOUGH || !names.includes(name)) return name;
  const beginnings = words.map((_, count) => words.slice(0, count + 1).join(" "));
  const isOwn = (/** @type {string} */ start) => names.every((other) => other === name || !other.startsWith(start));
  // "Old" or "Sir" is not yet a name.
  return beginnings.find((start) => start.length > 3 && isOwn(start)) || name;
}

/** What comes before the part of a character's name that can be left out, that part, and the rest. @param {string} text */
function aroundSurname(text) {
  const [name] = partyNames()
    .filter((each) => text.includes(each))
    .sort((a, b) => b.length - a.length);
  if (!name || shortName(name) === name) return [text, "", ""];
  const [from, to] = [shortName(name).length, name.length].map((length) => text.indexOf(name) + length);
  return [text.slice(0, from), text.slice(from, to), text.slice(to)];
}

/** A text in which CSS can shorten a character's name, by hiding `.surname`. @param {string} text */
export function shortenable(text) {
  const [before, surname, after] = aroundSurname(text);
  return surname ? [before, h("span.surname", {}, surname), after] : text;
}

/** A text with a character's long name shortened. @param {string} text */
export function shortened(text) {
  const [before, , after] = aroundSurname(text);
  return before + after;
}

/** A name with its colour's dot, if it is a character's. @param {string} name @param {string | null} [id] */
export const named = (name, id) => h("span.who", coloured(id, name), shortenable(name));
