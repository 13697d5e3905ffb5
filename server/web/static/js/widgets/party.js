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

/**
 * A character's name, marked up so that a crowded row can drop all but the first words that tell them apart.
 * @param {string} name
 */
export function shortenable(name) {
  const party = /** @type {View["party"]} */ (Object(view).party || []).map((each) => each.name);
  const words = name.split(" ");
  const beginnings = words.map((_, count) => words.slice(0, count + 1).join(" "));
  const isOwn = (/** @type {string} */ start) => party.every((other) => other === name || !other.startsWith(start));
  // "Old" or "Sir" is not yet a name.
  const short = (party.includes(name) && beginnings.find((start) => start.length > 3 && isOwn(start))) || name;
  return [short, short !== name && h("span.surname", {}, name.slice(short.length))];
}

/** A name with its colour's dot, if it is a character's. @param {string} name @param {string | null} [id] */
export const named = (name, id) => h("span.who", coloured(id, name), name);
