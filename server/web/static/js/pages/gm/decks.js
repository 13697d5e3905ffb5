// @ts-check
// Each deck's level, and the dialog that puts its books right.

import { cardsText } from "../../cards/cards.js";
import { send } from "../../net/live.js";
import { actionPanel } from "../../widgets/actions.js";
import { actions, button, form, input, submit } from "../../widgets/controls.js";
import { open } from "../../widgets/dialog.js";
import { h } from "../../widgets/dom.js";
import { shortened } from "../../widgets/names.js";
import { deckLevel } from "../../widgets/table-state.js";

/** @import { Deck, GmView } from "../../net/types.js" */

/** @param {Deck} deck */
function deckDialog({ id, name }) {
  /** @param {GmView} view */
  const body = (view) => {
    const deck = view.decks.find((each) => each.id === id);
    if (!deck) return h("p", {}, "This deck is gone.");
    const replace = (/** @type {boolean} */ virtual) => () => send("new_deck", { deck: id, virtual });
    const count = input("count", "Cards left", { type: "number", min: 0, max: deck.size, required: true });
    const setCount = (/** @type {{ count: string }} */ fields) =>
      send("set_count", { deck: id, count: Number(fields.count) });
    return [
      deckLevel({ ...deck, name: deck.virtual ? "A virtual deck" : "A real deck" }),
      h("p.hint", {}, `Discards: ${cardsText(view.discards[id]) || "none"}`),
      actionPanel(view, `deck ${id}`),
      actions(button(deck.virtual ? "Shuffle the discards in" : "Reshuffled", () => send("reshuffle", { deck: id }))),
      !deck.virtual && form("Set the count", setCount, [count, submit("Set the count")]),
      actions(button("Start a new real deck", replace(false)), button("Start a new virtual deck", replace(true))),
    ];
  };
  return { title: `Deck: ${name}`, body };
}

/** @param {Deck} deck */
export const deckButton = (deck) =>
  button(deckLevel({ ...deck, name: shortened(deck.name) }), () => open(deckDialog(deck)), {
    key: deck.id,
    class: "deck-button",
    title: deck.name,
  });
