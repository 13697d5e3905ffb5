// @ts-check
// A whole deck to tap cards on. Where it is narrow, it shows one suit at a time.

import { button } from "../widgets/controls.js";
import { h, redraw } from "../widgets/dom.js";
import { cardName, cardText, isRed, RANKS, SUITS } from "./cards.js";

/** Each picker's suit, by its label. @type {Map<string, string>} */
const shownSuits = new Map();

/** @param {string} code @param {(code: string) => unknown} choose */
export function cardChoice(code, choose, props = {}) {
  return button(cardText(code), () => choose(code), {
    class: `face${isRed(code) ? " red" : ""}`,
    "aria-label": cardName(code),
    ...props,
  });
}

/** The codes of the cards in a typed text. A word that is no card stays as it is. @param {string} text */
export function typedCodes(text) {
  const plain = text.toUpperCase().replace(/\p{Variation_Selector}/gu, "");
  const tidy = Object.entries(SUITS).reduce((words, [suit, { sign }]) => words.replaceAll(sign, `${suit} `), plain);
  return (tidy.match(/(?:RED|BLACK) JOKER|[^\s,;]+/g) ?? []).map((word) => word.replace(/^T(?=[SHDC]$)/, "10"));
}

/**
 * @param {string} label
 * @param {(code: string) => unknown} choose
 * @param {{ jokers?: string[], without?: string[], chosen?: (string | null)[], typable?: boolean }} options
 * If the cards are `typable` beside it, the Tab key passes over them.
 */
export function picker(label, choose, { jokers = [], without = [], chosen = [], typable = false } = {}) {
  const suits = Object.keys(SUITS).filter((suit) => RANKS.some((rank) => !without.includes(rank + suit)));
  const shown = suits.find((suit) => suit === shownSuits.get(label)) ?? suits[0];
  const tabindex = typable ? -1 : null;
  const choice = (/** @type {string} */ code) =>
    cardChoice(code, choose, {
      key: code,
      "aria-pressed": chosen.includes(code),
      disabled: without.includes(code),
      tabindex,
    });
  const tab = (/** @type {string} */ suit) => {
    const show = () => {
      shownSuits.set(label, suit);
      redraw();
    };
    const props = {
      class: `suit${isRed(suit) ? " red" : ""}`,
      "aria-label": SUITS[suit].name,
      "aria-pressed": suit === shown,
      tabindex,
    };
    return button(`${SUITS[suit].sign}\ufe0e`, show, props);
  };
  return h(
    "div.picker",
    { role: "group", "aria-label": `Pick: ${label}` },
    h("div.suits", {}, suits.map(tab)),
    suits.map((suit) =>
      h(
        "div.ranks",
        { key: suit, class: suit === shown && "shown" },
        RANKS.map((rank) => choice(rank + suit)),
      ),
    ),
    jokers.length > 0 && h("div.jokers", {}, jokers.map(choice)),
  );
}
