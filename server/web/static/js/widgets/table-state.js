// @ts-check
// What stands around the stage: the camera's state, warnings, decks, hands and the order of turns.

import { card } from "../cards/cards.js";
import { h } from "./dom.js";
import { coloured, named } from "./party.js";
import { hasCards } from "./stage.js";

/** @import { Deck, Turn, Seat, Task, View } from "../net/types.js" */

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
    h("span.deck-name", {}, name),
    h("strong", {}, level),
    count !== null && h("span.level", { "--share": exhausted ? 0 : count / size }),
  );
}

/** @param {Task} task */
export function turnOrder({ order, round }) {
  const turn = (/** @type {Turn} */ { id, name, value, current }) =>
    h("li", { key: id, "aria-current": current }, named(name), " ", h("strong", {}, value === null ? "…" : value));
  if (!order.length || hasCards(order)) return null;
  const props = { "aria-label": "Initiative", "--rows": Math.max(order.length + 1, 14) };
  return h("ol.initiative.turns", props, round > 0 && h("li.round-number", {}, `Round ${round}`), order.map(turn));
}

/** The counters, and the hands of all but `mySeat`. @param {Task} task @param {string} [mySeat] */
export function tableState({ seats, counters }, mySeat) {
  const held = (/** @type {Seat} */ { seat, name, hand, count }) =>
    h(
      "li",
      {},
      named(name, seat),
      h(
        "span.held",
        {},
        (hand || Array.from({ length: count || 0 }, () => "back")).map((code) => card(code)),
      ),
    );
  const hands = seats.filter(({ seat, count }) => count !== null && seat !== mySeat);
  const tallies = counters.map(({ name, value }) => h("li", {}, name, " ", h("strong", {}, value)));
  return [
    tallies.length > 0 && h("ul.initiative", { "aria-label": "Counters" }, tallies),
    hands.length > 0 && h("ul.hands", { "aria-label": "Hands" }, hands.map(held)),
  ];
}
