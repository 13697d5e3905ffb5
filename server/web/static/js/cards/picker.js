// @ts-check
// The game's cards, to tap on. A pack of suits is a grid, which shows one suit at a time where it is narrow.
// Any other shows one group of names at a time, and a large one is searched.

import { button, chip, input } from "../widgets/controls.js";
import { h, redraw } from "../widgets/dom.js";
import { cardName, cardText } from "./cards.js";
import { emblem } from "./emblems.js";
import { isRed, RANKS, SUITS } from "./french.js";
import { suited } from "./named.js";
import { FRENCH, faceName, facesOf, isReversed, packName, packsInPlay, reversed, upright } from "./packs.js";
import { loosely } from "./typing.js";

/** @import { Face, Pack } from "../net/types.js" */
/** @typedef {{ pack: string, group: string, search: string, reversed: boolean }} Shown */
/**
 * @typedef {object} Tools What each kind of picker is built from.
 * @property {Shown} shown
 * @property {(change: Partial<Shown>) => void} show
 * @property {(code: string) => void} take
 * @property {(code: string, words?: unknown, props?: object) => unknown} choice
 * @property {number | null} tabindex
 */

const MOST_NAMES = 30;
const MOST_FOUND = 12;
/** By each picker's label. @type {Map<string, Shown>} */
const shownBy = new Map();

/** @param {string} code */
const faceClass = (code) => `face${isRed(code) ? " red" : ""}${packName(code) === FRENCH ? "" : " named"}`;

/** @param {string} code @param {(code: string) => unknown} choose */
export function cardChoice(code, choose, props = {}) {
  return button(cardText(code), () => choose(code), { class: faceClass(code), "aria-label": cardName(code), ...props });
}

/** @param {string} group @param {unknown} words @param {string} current @param {Tools} tools */
function tab(group, words, current, { show, tabindex }, props = {}) {
  const pressed = { class: "suit", "aria-label": group, "aria-pressed": group === current, tabindex };
  return button(words, () => show({ group }), { ...pressed, ...props });
}

/** @param {Pack} pack @param {Tools} tools */
function french({ jokers, without }, tools) {
  const suits = Object.keys(SUITS).filter((suit) => RANKS.some((rank) => !without.includes(rank + suit)));
  const current = suits.find((suit) => suit === tools.shown.group) ?? suits[0];
  const choice = (/** @type {string} */ code) => tools.choice(code, null, { disabled: without.includes(code) });
  const suitTab = (/** @type {string} */ suit) =>
    tab(suit, `${SUITS[suit].sign}\ufe0e`, current, tools, {
      class: `suit${isRed(suit) ? " red" : ""}`,
      "aria-label": SUITS[suit].name,
    });
  return [
    h("div.suits", {}, suits.map(suitTab)),
    suits.map((suit) =>
      h(
        "div.ranks",
        { key: suit, class: suit === current && "shown" },
        RANKS.map((rank) => choice(rank + suit)),
      ),
    ),
    jokers.length > 0 && h("div.jokers", {}, jokers.map(choice)),
  ];
}

/** @param {import("./emblems.js").Emblem} sign */
const icon = (sign) => h("svg.sign", { viewBox: "-10 -11.5 20 23", "aria-hidden": true }, emblem(sign, 0, 0));

/** A shipped pack. @param {Map<string, Face[]>} groups @param {Tools} tools */
function bySuit(groups, tools) {
  const current = groups.has(tools.shown.group) ? tools.shown.group : [...groups.keys()][0];
  const groupTab = (/** @type {[string, Face[]]} */ [group, [{ code }]]) => {
    const card = suited(code);
    return tab(group, card ? icon(card.sign) : group, current, tools, { class: card ? "suit" : "suit named" });
  };
  const choice = (/** @type {Face} */ { code }) => {
    const card = suited(code);
    if (!card) return tools.choice(code, faceName(code).replace(/^The /, ""));
    return tools.choice(code, [card.index, icon(card.sign)], { class: "face" });
  };
  return [
    h("div.suits", {}, [...groups].map(groupTab)),
    [...groups].map(([group, faces]) =>
      h(
        suited(faces[0].code) ? "div.ranks.indices" : "div.names",
        { key: group, class: group === current && "shown", "--ranks": faces.length },
        faces.map(choice),
      ),
    ),
  ];
}

/** @param {Map<string, Face[]>} groups @param {Tools} tools */
function byGroup(groups, tools) {
  const current = groups.has(tools.shown.group) ? tools.shown.group : [...groups.keys()][0];
  const tabs = [...groups.keys()].map((group) => tab(group, group, current, tools, { class: "chip" }));
  return [groups.size > 1 && h("div.picker-bar", {}, tabs), names(groups.get(current) ?? [], tools)];
}

/** @param {Face[]} faces @param {Tools} tools */
const names = (faces, { choice }) =>
  h(
    "div.names.shown",
    {},
    faces.map(({ code }) => choice(code)),
  );

/** @param {Face[]} faces @param {Tools} tools */
function bySearch(faces, tools) {
  const wanted = loosely(tools.shown.search);
  const name = (/** @type {Face} */ face) => loosely(faceName(face.code));
  const rank = (/** @type {Face} */ face) => (name(face) === wanted ? 0 : name(face).startsWith(wanted) ? 1 : 2);
  const matches = (/** @type {Face} */ face) => {
    const known = loosely([faceName(face.code), ...face.other_names, face.group, face.traits].join(" "));
    return wanted.split(" ").every((word) => known.includes(word));
  };
  const found = wanted ? faces.filter(matches).sort((a, b) => rank(a) - rank(b)) : faces;
  const box = input("", "Find a card", {
    key: "search",
    type: "search",
    value: tools.shown.search,
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => tools.show({ search: target.value }),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || event.isComposing || !wanted) return;
      event.preventDefault();
      if (found.length) tools.take(found[0].code);
    },
  });
  const count = found.length > MOST_FOUND ? `${MOST_FOUND} of ${found.length}` : !found.length && "No such card";
  return [
    h("div.picker-bar", { key: "search" }, box, h("span.hint", { role: "status" }, count)),
    names(found.slice(0, MOST_FOUND), tools),
  ];
}

/** @param {Pack} pack @param {Tools} tools */
function cardsOf(pack, tools) {
  if (pack.name === FRENCH) return french(pack, tools);
  const faces = [...facesOf(pack).values()];
  /** @type {Map<string, Face[]>} */
  const groups = new Map();
  const suitsFirst = faces.toSorted((a, b) => Number(!suited(a.code)) - Number(!suited(b.code)));
  for (const face of suitsFirst) groups.get(face.group)?.push(face) ?? groups.set(face.group, [face]);
  if (faces.some(({ code }) => suited(code))) return bySuit(groups, tools);
  if (faces.length <= MOST_NAMES) return names(faces, tools);
  return [...groups.values()].every(({ length }) => length <= MOST_NAMES)
    ? byGroup(groups, tools)
    : bySearch(faces, tools);
}

/**
 * @param {string} label
 * @param {(code: string) => unknown} choose
 * @param {{ chosen?: (string | null)[], typable?: boolean }} options
 * If the cards are `typable` beside it, the Tab key passes over them.
 */
export function picker(label, choose, { chosen = [], typable = false } = {}) {
  const packs = packsInPlay();
  const shown = shownBy.get(label) ?? { pack: packName(chosen[0] ?? ""), group: "", search: "", reversed: false };
  const pack = packs.find(({ name }) => name === shown.pack) ?? packs[0];
  const tabindex = typable ? -1 : null;
  const show = (/** @type {Partial<Shown>} */ change) => {
    shownBy.set(label, { ...shown, ...change });
    redraw();
  };
  // Reversed holds for one card, so that it cannot be left on by mistake.
  const take = (/** @type {string} */ code) => {
    show({ reversed: false, search: "" });
    choose(shown.reversed && pack.reversible ? reversed(code) : code);
  };
  /** @type {Tools["choice"]} */
  const choice = (code, words, props) => {
    const alike = chosen.flatMap((other) => (other && upright(other) === code ? other : []));
    const marks = [
      alike.some(isReversed) && h("small", {}, "↓"),
      alike.length > 1 && h("small", {}, `×${alike.length}`),
    ];
    return button([words ?? cardText(code), marks], () => take(code), {
      key: code,
      class: faceClass(code),
      "aria-label": cardName(code),
      "aria-pressed": alike.length > 0,
      repeats: (pack.name !== FRENCH && facesOf(pack).get(code)?.copies !== 1) || null,
      tabindex,
      ...props,
    });
  };
  const packTab = (/** @type {Pack} */ { name, title }) =>
    chip(title, name === pack.name, () => show({ pack: name }), { tabindex });
  const turn = () => show({ reversed: !shown.reversed });
  const bar = [
    packs.length > 1 && packs.map(packTab),
    pack.reversible && chip("Reversed", shown.reversed, turn, { tabindex, class: "chip turn" }),
  ];
  return h(
    "div.picker",
    { role: "group", "aria-label": `Pick: ${label}` },
    bar.some(Boolean) && h("div.picker-bar", { key: "packs" }, bar),
    h("div.pack", { key: pack.name }, cardsOf(pack, { shown, show, take, choice, tabindex })),
  );
}
