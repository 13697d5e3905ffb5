// The GM's right column: decks and the log.

import { actionPanel, groupsAt } from "../actions.js";
import { cardText } from "../cards.js";
import { actions, button, form, input, shortcut, submit } from "../controls.js";
import { h } from "../dom.js";
import { send } from "../live.js";
import { deckLevel, mark } from "../stage.js";
import { correctionDialog, noteDialog } from "./corrections.js";
import { open } from "./dialog.js";

function deckDialog({ id, name }) {
  const body = (view) => {
    const deck = view.decks.find((each) => each.id === id);
    if (!deck) return h("p", "This deck is gone.");
    const replace = (virtual) => () => send("new_deck", { deck: id, virtual });
    const count = input("count", "Cards left", { type: "number", min: 0, max: deck.size, required: true });
    return [
      deckLevel({ ...deck, name: deck.virtual ? "A virtual deck" : "A real deck" }),
      h("p.hint", `Discards: ${view.discards[id].map(cardText).join(" ") || "none"}`),
      actionPanel(view, `deck ${id}`),
      actions(button(deck.virtual ? "Shuffle the discards in" : "Reshuffled", () => send("reshuffle", { deck: id }))),
      !deck.virtual && form("Set the count", (fields) => send("set_count", { deck: id, count: Number(fields.count) }), [count, submit("Set the count")]),
      actions(button("Start a new real deck", replace(false)), button("Start a new virtual deck", replace(true))),
    ];
  };
  return { title: `Deck: ${name}`, body };
}

export function logEntry(entry) {
  if (!entry.sides) {
    const edit = entry.type === "note" && button("Edit", () => open(noteDialog(entry)), { "aria-label": `Edit the note: ${entry.text.slice(0, 40)}` });
    return h("li.entry", { key: entry.id, "data-type": entry.type }, h("div", entry.text), edit);
  }
  const cards = entry.sides.map((side) => side.cards.map(cardText).join(" ") || "–").join(" v ");
  return h(
    "li.entry",
    { key: entry.id, "data-tone": entry.tone },
    h(
      "div",
      h("strong", mark(entry.tone), entry.headline || "Undecided"),
      h("span", " ", [entry.title, entry.question && `“${entry.question}”`, entry.secret && "secret"].filter(Boolean).join(" · ")),
      h("small", [cards, entry.line].filter(Boolean).join(" · ")),
      entry.text && h("div", entry.text),
    ),
    button("Edit", () => open(correctionDialog(entry.id)), { "aria-label": `Edit: ${entry.title} ${entry.headline}` }),
  );
}

function aside(view) {
  const hasOrder = groupsAt(view, "order").length > 0;
  if (!hasOrder && !groupsAt(view, "aside").length) return null;
  return h("section.box.stack.combat", { key: "aside", "aria-label": "Turns" }, hasOrder && h("ol", actionPanel(view, "order")), actionPanel(view, "aside"));
}

export function ledger(view) {
  const deck = (each) => button(deckLevel(each), () => open(deckDialog(each)), { key: each.id, class: "deck-button" });
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const note = h("textarea", { name: "text", rows: 1, "aria-label": "Note", placeholder: "A note for the log", onkeydown, ...shortcut("o", "Write a note") });
  return h(
    "section.column",
    { "aria-label": "Decks and log" },
    h("div.box.stack", { key: "decks" }, h("div.deck-buttons", view.decks.map(deck)), actionPanel(view, "deck question")),
    aside(view),
    h(
      "div.box.stack.history",
      { key: "log" },
      form("Note", ({ text }) => send("note", { text }), [note, submit("Add")]),
      h("ol.entries", { tabindex: 0, "aria-label": "Log" }, [...view.log].reverse().map(logEntry)),
    ),
  );
}
