// The GM's right column: decks and the log.

import { actionPanel, groupsAt } from "../../widgets/actions.js";
import { cardsText } from "../../cards/cards.js";
import { actions, button, form, input, submit } from "../../widgets/controls.js";
import { h } from "../../widgets/dom.js";
import { call, send } from "../../net/live.js";
import { logEntry, writingBox } from "../../widgets/story.js";
import { deckLevel } from "../../widgets/table-state.js";
import { editButton } from "../../widgets/corrections.js";
import { open } from "../../widgets/dialog.js";
import { undoneList } from "../../widgets/history.js";

function deckDialog({ id, name }) {
  const body = (view) => {
    const deck = view.decks.find((each) => each.id === id);
    if (!deck) return h("p", "This deck is gone.");
    const replace = (virtual) => () => send("new_deck", { deck: id, virtual });
    const count = input("count", "Cards left", { type: "number", min: 0, max: deck.size, required: true });
    return [
      deckLevel({ ...deck, name: deck.virtual ? "A virtual deck" : "A real deck" }),
      h("p.hint", `Discards: ${cardsText(view.discards[id]) || "none"}`),
      actionPanel(view, `deck ${id}`),
      actions(button(deck.virtual ? "Shuffle the discards in" : "Reshuffled", () => send("reshuffle", { deck: id }))),
      !deck.virtual && form("Set the count", (fields) => send("set_count", { deck: id, count: Number(fields.count) }), [count, submit("Set the count")]),
      actions(button("Start a new real deck", replace(false)), button("Start a new virtual deck", replace(true))),
    ];
  };
  return { title: `Deck: ${name}`, body };
}

export function aside(view) {
  const hasOrder = groupsAt(view, "order").length > 0;
  if (!hasOrder && !groupsAt(view, "aside").length) return null;
  return h("section.box.stack.combat", { key: "aside", "aria-label": "Turns" }, hasOrder && h("ol", actionPanel(view, "order")), actionPanel(view, "aside"));
}

export function decks(view) {
  const deck = (each) => button(deckLevel(each), () => open(deckDialog(each)), { key: each.id, class: "deck-button" });
  return h("div.box.stack.decks", { key: "decks" }, h("div.deck-buttons", view.decks.map(deck)), actionPanel(view, "deck question", "decks"));
}

export function history(view) {
  const demo = button("Play the demo", () => call("/api/camera/source", { source: "demo" }));
  return h(
    "div.box.stack.history",
    { key: "log" },
    writingBox(view, "Note", { placeholder: "A note for the log" }),
    undoneList(view.undone),
    view.log.length > 0
      ? h("ol.entries", { tabindex: 0, "aria-label": "Log" }, [...view.log].reverse().map((entry) => logEntry(entry, editButton(entry))))
      : h("div.stack.empty", h("p.hint", "Results and notes will be listed here."), !view.demo && actions(demo)),
  );
}
