// @ts-check
// Long names, shortened to what the table would call their owners. It keeps to the syntax of Chromium 79.

import { view } from "../net/live.js";
import { h } from "./dom.js";

const SHORT = 14;

/** "Ysolde" of "Ysolde of the Nine Marshes", and "Brother Ash" of "Brother Ash the Younger". @param {string} name */
function beginning(name) {
  if (name.length <= SHORT) return name;
  const start = name.slice(0, Math.max(0, name.lastIndexOf(" ", SHORT))).replace(/( (of|the|de|la|van|von))+$/, "");
  if (/^(old|sir|the|mr|mrs|ms|dr)\.?$/i.test(start)) return name.split(" ").slice(0, 2).join(" ");
  return start || [...name].slice(0, SHORT - 2).join("");
}

/** What stays of a name: its beginning, and its last word too if another begins alike. @param {string} name @param {string[]} among */
function kept(name, among) {
  const last = (/** @type {string} */ each) => (/ \S+$/.exec(each.slice(beginning(each).length)) || [""])[0];
  const alike = among.filter((other) => other !== name && beginning(other) === beginning(name));
  if (!alike.length) return [beginning(name), ""];
  return alike.some((other) => last(other) === last(name)) ? [name, ""] : [beginning(name), last(name)];
}

/** @typedef {(start: string, dropped: string, end: string, isBrokenOff: boolean) => unknown} Writer */

/** A text in parts, with each long name of a character or combatant given to `write`. @param {string} text @param {Writer} write @returns {unknown[]} */
function aroundNames(text, write) {
  const { party = [], task = { order: [] } } = /** @type {Partial<import("../net/types.js").View>} */ (Object(view));
  const names = [...party, ...task.order].map(({ name }) => name);
  const [name] = names.filter((each) => each.length > SHORT && text.includes(each)).sort((a, b) => b.length - a.length);
  if (!name) return [text];
  const [start, end] = kept(name, names);
  const dropped = name.slice(start.length, name.length - end.length);
  const written = dropped ? write(start, dropped, end, Boolean(end) || dropped[0] !== " ") : name;
  return text.split(name).flatMap((part, place) => [place ? written : "", ...aroundNames(part, write)]);
}

/** A text whose names are whole until CSS hides `.surname`. They then still differ from each other. @param {string} text */
export const shortenable = (text) =>
  aroundNames(text, (start, dropped, end, isBrokenOff) => [
    isBrokenOff ? h("span.broken-off", {}, start) : start,
    h("span.surname", {}, dropped),
    end,
  ]);

/** A text with its names shortened. @param {string} text */
export const shortened = (text) =>
  aroundNames(text, (start, _, end, isBrokenOff) => `${start}${isBrokenOff ? "…" : ""}${end}`).join("");
