// @ts-check
// One deck: its cards, what can be done with it, and the bench on which it is taught.

import { call } from "../../net/live.js";
import { actions, button, field, form, input, submit, toggle } from "../../widgets/controls.js";
import { close, open } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { aimAt, benchOf, isReviewing } from "./bench.js";
import { BACK, plain } from "./naming.js";
import { standing } from "./shelf.js";
import { address, cardPicture, change, counted, load } from "./store.js";

/** @import { GmView } from "../../net/types.js" */
/** @import { Deck, Face } from "./store.js" */

const SEARCH_FROM = 30;
let sought = "";

/** @param {object} changes */
const edit = (changes) => change(address("edit"), changes);

/** @param {Deck} deck @param {Face} face */
function faceForm(deck, face) {
  const traits = [...new Set(deck.faces.flatMap((each) => Object.keys(each.traits)))];
  /** @param {string} name @param {string} label @param {string | number} value */
  const box = (name, label, value, props = {}) =>
    field(label, input(name, label, { value, placeholder: "", ...props }));
  const save = async (/** @type {Record<string, string>} */ row) =>
    (await edit({ faces: { [face.name]: row } })) && close();
  return form(
    "Card",
    save,
    [
      box("name", "Name", face.name, { required: true }),
      h(
        "div.fields",
        {},
        box("copies", "Copies", face.copies, { type: "number", min: 0, max: 100 }),
        traits.map((trait) => box(trait, trait, face.traits[trait] ?? "")),
      ),
      box("other names", "Other names that people type", face.other_names.join(", ")),
      field("Text", h("textarea", { name: "text", rows: 3, value: face.text })),
      submit("Save", { class: "primary" }),
    ],
    { class: "stack", keep: true },
  );
}

/** @param {Deck} deck @param {Face | null} face With none, the back. */
function faceDialog(deck, face) {
  const [name, { pictures, corrections }] = [face?.name ?? "", face ?? deck.back];
  const teachAgain = () => {
    close();
    aimAt(name);
  };
  const remove = async () => (await edit({ remove: [name] })) && close();
  const isOwn = face && !deck.shipped;
  const traits = Object.entries(face?.traits ?? {}).map((trait) => trait.join(" "));
  const body = () => [
    h(
      "div.face-sheet",
      {},
      cardPicture(deck, name, pictures > 0),
      isOwn ? faceForm(deck, face) : h("p", {}, traits.join(", ")),
    ),
    corrections > 0 && h("p.hint", {}, `It was also learned from ${counted(corrections, "correction")} in play.`),
    actions(
      button(pictures ? "Give it a new picture" : "Give it a picture", teachAgain),
      (isOwn || pictures + corrections > 0) && button(isOwn ? "Remove the card" : "Remove its picture", remove),
    ),
  ];
  return { title: name || "The back", body };
}

/** @param {Deck} deck */
function cardsOf(deck) {
  /** @param {Face | null} face */
  const tile = (face) => {
    const picture = cardPicture(deck, face?.name ?? "", (face ?? deck.back).pictures > 0);
    const copies = face && face.copies !== 1 && h("small.badge", {}, `×${face.copies}`);
    const show = () => open(faceDialog(deck, face));
    return h("li", { key: face?.name ?? "" }, button([picture, copies, h("span", {}, face?.name ?? BACK)], show));
  };
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    sought = target.value;
    redraw();
  };
  const searches = deck.faces.length > SEARCH_FROM;
  const faces = deck.faces.filter(({ name }) => !searches || plain(name).includes(plain(sought)));
  return [
    searches && input("search", "Find a card", { type: "search", value: sought, oninput }),
    h("ul.faces", { "aria-label": "Cards", class: deck.shape > 1 && "wide" }, faces.map(tile), tile(null)),
  ];
}

/** @param {Deck} deck @param {GmView} view */
function summary(deck, view) {
  const play = async () => (await call(address("play"), {})) && location.assign("/gm");
  const undo = async () => (await call(address("undo"), {})) && load();
  const remove = async () => (await call(address("remove"), {})) && location.assign("#");
  const isReady = deck.pictured > 0 && !deck.untaught;
  const learned = [...deck.faces, deck.back].reduce((sum, each) => sum + each.corrections, 0);
  const catchUp = () => call("/api/campaigns/rules", {});
  return [
    h("p", {}, h("strong", {}, counted(deck.cards, "card")), ` · ${standing(deck)}`),
    deck.pictured > 0 && h("span.level", { "--share": deck.pictured / (deck.pictured + deck.untaught) }),
    deck.in_play &&
      view.rules_edited &&
      h(
        "p.notice.beside",
        {},
        `“${view.campaign}” still plays with the deck as it was.`,
        button("Bring it up to date", catchUp),
      ),
    actions(
      deck.in_play
        ? h("a.button", { href: "/gm", class: isReady && "primary" }, "Back to the game")
        : button("Play with it", play, { class: isReady && "primary", disabled: !deck.cards }),
      deck.can_undo && button("Undo", undo),
      deck.own && h("a.button", { href: address("export") }, "Download"),
      learned > 0 && button(`Forget ${counted(learned, "correction")}`, () => edit({ forget_corrections: true })),
      deck.own && button(deck.shipped ? "Remove its pictures" : "Remove", remove),
    ),
    !deck.shipped &&
      toggle("A card that lies upside down is reversed", deck.reversible, (/** @type {boolean} */ reversible) =>
        edit({ reversible }),
      ),
  ];
}

/** @param {Deck} deck @param {GmView} view */
export function deckPage(deck, view) {
  const beside = !isReviewing() && [
    h("section.stack.summary", {}, summary(deck, view)),
    h("section.stack.cards", {}, cardsOf(deck)),
  ];
  return h("main", { key: deck.name, class: beside && "one-deck" }, benchOf(deck, view), beside);
}
