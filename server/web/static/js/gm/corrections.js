// Correcting a card that lies there, and an entry of the log.

import { actionGroup } from "../actions.js";
import { RANKS, SUITS, cardName, cardText, isRed } from "../cards.js";
import { actions, button, form, input, submit } from "../controls.js";
import { h, redraw } from "../dom.js";
import { call, send } from "../live.js";
import { close } from "./dialog.js";

export const closeUp = ({ id }) => h("img.close-up", { key: id, src: `/api/camera/card/${id}`, alt: "Close-up of the card" });

export function cardChoice(code, choose, props = {}) {
  return button(cardText(code), () => choose(code), { class: `face${isRed(code) ? " red" : ""}`, "aria-label": cardName(code), ...props });
}

function deckGrid(choose, current) {
  const codes = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
  return h("div.deck-grid", codes.map((code) => cardChoice(code, choose, { "aria-pressed": code === current })));
}

const andClose = (reply) => (reply && close(), reply);

export function cardDialog(id) {
  const fix = (card) => send("fix", { id, card }).then(andClose);
  const body = (view) => {
    const spot = view.cards.find((each) => each.id === id);
    if (!spot) return h("p", "That card is no longer on the table.");
    return [
      h("div.beside", spot.close_up && closeUp(spot), deckGrid(fix, spot.card)),
      actions(
        ["spent", "pile"].includes(spot.status) && spot.card && button("Count it", () => fix(spot.card)),
        button("Joker", () => fix("JOKER")),
        button("Face down", () => fix("back")),
        ["fresh", "doubt"].includes(spot.status) && button(spot.card === "back" ? "It is a pile" : "Not in play", () => fix("aside")),
        button("Remove: no card", () => fix("none")),
        form("Type the card", ({ card }) => fix(card), [input("card", "Or type it", { autofocus: true }), submit("Set")]),
      ),
    ];
  };
  return { title: "Which card is it?", wide: true, body };
}

export function addCardDialog(side, label) {
  const add = (card) => send("cards", { [side]: card, mode: "add" }).then(andClose);
  return { title: `Add a card: ${label}`, wide: true, body: () => [deckGrid(add), actions(button("Joker", () => add("JOKER")))] };
}

export function correctionDialog(resultId) {
  let group = null;
  call(`/api/log/${resultId}/correction`).then((reply) => {
    // A place of its own keeps what was typed for another entry out of this form.
    group = reply && { ...reply, place: `${resultId} ${Date.now()}` };
    redraw();
  });
  return { title: "Correct this entry", body: () => group && actionGroup(group, { stacked: true, done: close }) };
}

export function noteDialog({ id, text }) {
  const box = h("textarea.note", { name: "text", rows: 5, "aria-label": "The note", value: text, autofocus: true });
  const remove = button("Delete", () => send("remove_note", { id }).then(andClose));
  const save = (fields) => send("edit_note", { id, ...fields }).then(andClose);
  return { title: "Edit this note", body: () => form("Edit the note", save, [box, actions(submit("Save", { class: "primary" }), remove)], { class: "stack", keep: true }) };
}
