// Correcting a card that lies there, and an entry of the log.

import { actionGroup } from "./actions.js";
import { actions, button, form, input, submit } from "./controls.js";
import { h, redraw } from "./dom.js";
import { call, send } from "../net/live.js";
import { FRENCH, packCalled, upright } from "../cards/packs.js";
import { picker } from "../cards/picker.js";
import { afterTap, typedText } from "../cards/typing.js";
import { close, open } from "./dialog.js";

export const closeUp = ({ id }) => h("img.close-up", { key: id, src: `/api/camera/card/${id}`, alt: "Close-up of the card" });

const andClose = (reply) => (reply && close(), reply);

export function cardDialog(id) {
  const fix = (card) => send("fix", { id, card }).then(andClose);
  const body = (view) => {
    const spot = view.cards.find((each) => each.id === id);
    if (!spot) return h("p", "That card is no longer on the table.");
    return [
      h("div.beside", spot.close_up && closeUp(spot), picker("This card", fix, { chosen: [spot.card] })),
      actions(
        ["spent", "pile"].includes(spot.status) && spot.card && button("Count it", () => fix(spot.card)),
        packCalled(FRENCH)?.jokers.length === 0 && button("Joker", () => fix("JOKER")),
        button("Face down", () => fix("back")),
        ["fresh", "doubt"].includes(spot.status) && button(spot.card === "back" ? "It is a pile" : "Not in play", () => fix("aside")),
        button("Remove: no card", () => fix("none")),
        form("Type the card", ({ card }) => fix(card), [input("card", "Or type it", { autofocus: true }), submit("Set")]),
      ),
    ];
  };
  return { title: "Which card is it?", wide: true, body };
}

/** `side` may be a place. */
export function addCardDialog(side, label) {
  const body = (view) => {
    const lying = view.cards.filter((spot) => (spot.place || spot.side) === side && ["fresh", "counted"].includes(spot.status));
    const chosen = lying.map((spot) => spot.card ?? "");
    // It stays open, so a second tap on a card takes it off again.
    const add = (card) => {
      const after = afterTap(chosen, card);
      if (after.length > chosen.length || card === "JOKER") return send("cards", { sides: { [side]: typedText([card]) }, mode: "add" });
      const spot = lying.findLast((each) => upright(each.card ?? "") === upright(card));
      return send("fix", { id: spot.id, card: after.length < chosen.length ? "none" : card });
    };
    return picker(label, add, { chosen });
  };
  return { title: `Add cards: ${label}`, closeLabel: "Done", wide: true, body };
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

export function editButton(entry) {
  if (entry.sides) return button("Edit", () => open(correctionDialog(entry.id)), { class: "quiet edit", "aria-label": `Edit: ${entry.title} ${entry.headline}` });
  return entry.type === "note" && button("Edit", () => open(noteDialog(entry)), { class: "quiet edit", "aria-label": `Edit the note: ${entry.text.slice(0, 40)}` });
}

function noteDialog({ id, text }) {
  const box = h("textarea.note", { name: "text", rows: 5, "aria-label": "The note", value: text, autofocus: true });
  const remove = button("Delete", () => send("remove_note", { id }).then(andClose));
  const save = (fields) => send("edit_note", { id, ...fields }).then(andClose);
  return { title: "Edit this note", body: () => form("Edit the note", save, [box, actions(submit("Save", { class: "primary" }), remove)], { class: "stack", keep: true }) };
}
