// @ts-check
// Characters' colours.

import { view } from "../net/live.js";
import { h } from "./dom.js";
import { shortenable } from "./names.js";

/** @import { View } from "../net/types.js" */

export const COLOURS = ["sky", "coral", "mint", "violet", "amber", "rose", "teal", "lime", "indigo", "silver"];

/** The property that gives an element a character's colour. @param {(string | null | undefined)[]} known Ids or names. */
export function coloured(...known) {
  const party = /** @type {View["party"]} */ (Object(view).party || []);
  const found = party.find(({ id, name }) => known.includes(id) || known.includes(name));
  return { "data-colour": found ? found.colour : null };
}

/** A name with its colour's dot, if it is a character's. @param {string} name @param {string | null} [id] */
export const named = (name, id) => h("span.who", coloured(id, name), shortenable(name));
