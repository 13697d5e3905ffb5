// The GM's right column: decks and the log.

import { cardText } from "../cards.js";
import { actions, button, form, input, shortcut, submit } from "../controls.js";
import { h } from "../dom.js";
import { send } from "../live.js";
import { panel } from "../panels.js";
import { deckLevel, mark } from "../stage.js";
import { correctionDialog } from "./corrections.js";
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
      actions(panel(view.game).deckActions?.(view, deck), button(deck.virtual ? "Shuffle the discards in" : "Reshuffled", () => send("reshuffle", { deck: id }))),
      !deck.virtual && form("Set the count", (fields) => send("set_count", { deck: id, count: Number(fields.count) }), [count, submit("Set the count")]),
      actions(button("Start a new real deck", replace(false)), button("Start a new virtual deck", replace(true))),
    ];
  };
  return { title: `Deck: ${name}`, body };
}

export function logEntry(entry, correct) {
  if (!entry.sides) return h("li.entry", { key: entry.id, "data-type": entry.type }, entry.text);
  const cards = entry.sides.map((side) => side.cards.map(cardText).join(" ") || "–").join(" v ");
  return h(
    "li.entry",
    { key: entry.id, "data-tone": entry.tone },
    h(
      "div",
      h("strong", mark(entry.tone), entry.headline || "No stat chosen"),
      h("span", " ", [entry.title, entry.question && `“${entry.question}”`, entry.secret && "secret"].filter(Boolean).join(" · ")),
      h("small", [entry.type !== "damage" && cards, entry.line].filter(Boolean).join(" · ")),
    ),
    button("Edit", correct, { "aria-label": `Edit: ${entry.title} ${entry.headline}` }),
  );
}

function unassigned(view) {
  const results = view.results.filter((result) => result.unassigned && !result.open);
  const result = results.at(-1);
  if (!result || !view.characters.length) return null;
  const assign = ({ id, name }) => button(name, () => send("correct", { result: result.id, character: id }));
  return h("div.notice.ask", h("p", `Whose was “${result.line}”?${results.length > 1 ? ` (${results.length} unnamed)` : ""}`), actions(view.characters.map(assign)));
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
    h("div.box.stack", { key: "decks" }, h("div.deck-buttons", view.decks.map(deck)), unassigned(view)),
    panel(view.game).aside?.(view),
    h(
      "div.box.stack.history",
      { key: "log" },
      form("Note", ({ text }) => send("note", { text }), [note, submit("Add")]),
      h("ol.entries", { tabindex: 0, "aria-label": "Log" }, [...view.log].reverse().map((entry) => logEntry(entry, () => open(correctionDialog(entry))))),
    ),
  );
}
