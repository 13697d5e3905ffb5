// @ts-check
// What stands around the stage: the camera's state, warnings, decks, hands and the order of turns.

import { card } from "../cards/cards.js";
import { h } from "./dom.js";
import { region } from "./fit.js";
import { shortenable } from "./names.js";
import { coloured, named } from "./party.js";
import { showsRound } from "./stage.js";

/** @import { Deck, Seat, Tally, Task, Turn, View } from "../net/types.js" */

/** A clock with more segments than this is drawn as one arc. */
const MOST_SEGMENTS = 12;
/** @type {Record<string, string>} */
const READER_STATES = {
  waiting: "Waiting for cards",
  "hand in view": "Hand in view",
  reading: "Reading",
  settled: "Settled",
  starting: "Starting the camera",
  "no camera": "No camera",
};

/** @param {View["reader"]} reader */
export function readerState({ state, paused, lost }) {
  return h(
    "span.reader",
    { "data-state": state },
    paused ? "Paused for set-up" : lost ? "Camera lost" : READER_STATES[state],
  );
}

/** @param {View} view */
export function warnings(view) {
  const doubt = view.doubts > 0 && "A card is in doubt. The GM is asked to check it.";
  const lost = view.reader.lost && "The camera is lost. The table is shown as it was last seen.";
  return [lost, doubt, ...view.task.warnings].filter(Boolean).map((text) => h("p.notice", {}, text));
}

/** @param {Deck} deck */
export function deckLevel({ id, name, count, size, seen, exhausted, low }) {
  const level = exhausted ? "exhausted" : count === null ? `${seen} seen` : `${count}${low ? " · low" : ""}`;
  return h(
    "div.deck",
    { class: (low || exhausted) && "low", ...coloured(id) },
    h("span.deck-name", {}, shortenable(name)),
    h("strong", {}, level),
    count !== null && h("span.level", { "--share": exhausted ? 0 : count / size }),
  );
}

/** @param {View} view @param {boolean} [isOnStage] */
export function turnOrder(view, isOnStage = showsRound(view)) {
  const { order, round } = view.task;
  const turn = (/** @type {Turn} */ { id, name, value, current, cards, note, out }) =>
    h(
      "li",
      { key: id, "aria-current": current, class: out && "out" },
      h("span", {}, named(name, id), note && [" ", h("small", {}, note)]),
      " ",
      cards && cards.length && value !== "holds"
        ? card(cards[0])
        : h("strong", {}, value === null || value === "" ? "…" : value),
    );
  if (!order.length || isOnStage) return null;
  return region(
    "section.rail.turns",
    { key: "turns", "aria-label": "Initiative", early: "names", late: "window" },
    h(
      "div",
      {},
      h("div.rail-title", {}, round > 0 ? `Round ${round}` : "Initiative"),
      h("ol.initiative", { "data-list": true }, order.map(turn)),
    ),
  );
}

/** @param {number} value @param {number} most */
function dial(value, most) {
  const isSegmented = most <= MOST_SEGMENTS;
  const arc = (/** @type {number} */ from, /** @type {number} */ length, /** @type {boolean} */ full) =>
    h("circle", {
      r: 6,
      class: full && "full",
      pathLength: most,
      "stroke-dasharray": `${length} ${most}`,
      "stroke-dashoffset": -from,
    });
  const arcs = isSegmented
    ? Array.from({ length: most }, (_, place) => arc(place, 1 - most / 40, place < value))
    : [arc(0, most, false), arc(0, Math.max(0, value), true)];
  return h("svg.dial", { viewBox: "-10 -10 20 20", "aria-hidden": true }, arcs);
}

/** @param {Tally} tally */
const counter = ({ name, value, most }) =>
  h(
    "li",
    { key: name },
    h("span", {}, shortenable(name)),
    " ",
    h("strong", { key: value }, value, most ? [h("small", {}, `/${most}`), dial(value, most)] : null),
  );

/** The table's counters, and then each character's. @param {Task} task */
export function counters(task) {
  const owners = [...new Set(task.counters.map(({ owner }) => owner))].sort((a, b) => Number(!!a) - Number(!!b));
  const owned = (/** @type {string} */ name) =>
    h(
      "div.tallied",
      { key: name, ...coloured(name) },
      name && named(name),
      h("ul", {}, task.counters.filter(({ owner }) => owner === name).map(counter)),
    );
  const props = { key: "counters", "aria-label": "Counters", early: "dense names" };
  return owners.length > 0 && region("section.rail.tallies", props, h("div", {}, owners.map(owned)));
}

/** The hands of all but `mySeat`. @param {Task} task @param {string} [mySeat] */
export function hands({ seats }, mySeat) {
  const held = (/** @type {Seat} */ { seat, name, hand, count }) => {
    const cards = (hand || Array.from({ length: count || 0 }, () => "back")).map((code) => card(code));
    return h(
      "li",
      { key: seat, ...coloured(seat) },
      named(name, seat),
      h("span.held", {}, cards.length ? cards : h("small", {}, "no cards")),
    );
  };
  const shown = seats.filter(({ seat, count }) => count !== null && seat !== mySeat);
  const props = { key: "hands", "aria-label": "Hands", early: "stacked names", late: "tall" };
  return shown.length > 0 && region("section.hands", props, h("ul", {}, shown.map(held)));
}
