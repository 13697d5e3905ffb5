// @ts-check
// Every deck, and the ways to begin another.

import { call } from "../../net/live.js";
import { button, form, input, submit } from "../../widgets/controls.js";
import { h } from "../../widgets/dom.js";
import { address, cardPicture, counted, linkTo, load, picker, progressBar, working } from "./store.js";

/** @import { Shelf, Summary } from "./store.js" */

/** @type {Record<string, string>} */
const AS_IT_COMES = { french: "Read by its corners, with no teaching", tarot: "Waite-Smith is read with no teaching" };

/** @param {Summary | null} deck */
function go(deck) {
  if (deck) location.hash = linkTo(deck.name);
  return deck;
}

/** @param {Summary} deck */
export function standing({ name, pictured, untaught }) {
  if (!pictured) return AS_IT_COMES[name] ?? "No pictures yet";
  return untaught ? `${pictured} taught, and ${untaught} to go` : "Every face is taught";
}

/** @param {Summary} deck */
function tile(deck) {
  const fan = [0, 1, 2].map((place) => cardPicture(deck, deck.cover[place], place < Math.min(deck.pictured, 3)));
  const words = [
    h("strong", {}, deck.title, deck.in_play && h("small.badge", {}, "In play")),
    h("span.hint", {}, counted(deck.cards, "card")),
    h("span.hint", {}, standing(deck)),
  ];
  const open = async () => go(await call("/api/packs", { like: deck.name }));
  return h(
    "li",
    { key: deck.name },
    button([h("span.fan", {}, fan), h("span", {}, words)], open, { class: "deck-tile" }),
  );
}

/** @param {Shelf} shelf */
export function shelfPage({ packs, removed }) {
  const isOwn = (/** @type {Summary} */ deck) => deck.own || !deck.shipped;
  const begin = async (/** @type {{ name: string }} */ { name }) => go(await call("/api/packs", { name }));
  const add = async (/** @type {File[]} */ [file]) =>
    go(await working("Reading the deck", () => call(address("import", { file: file.name }), file)));
  const bringBack = async () => (await call(address("undo"), {})) && load();
  return h(
    "main.shelf",
    {},
    h(
      "section.box.stack.begin",
      {},
      h("h2", {}, "Teach a deck of your own"),
      h("p", {}, "Photograph it a dozen cards at a time, or give its scans. You can play with it minutes later."),
      h(
        "div.chips",
        {},
        form("New deck", begin, [
          input("name", "The deck's name", { required: true, autocapitalize: "words" }),
          submit("Begin", { class: "primary" }),
        ]),
        picker("Add a deck's file", add, { accept: ".pack,.zip" }),
      ),
      progressBar(),
    ),
    removed && h("p.notice.beside", { role: "status" }, `“${removed}” was removed.`, button("Undo", bringBack)),
    packs.some(isOwn) && [h("h2", {}, "Your decks"), h("ul.deck-tiles", { key: "own" }, packs.filter(isOwn).map(tile))],
    h("h2", {}, "Decks whose names Upcard knows"),
    h("p.hint", {}, "Choose one to teach it your pictures. Its cards keep their names and traits."),
    h("ul.deck-tiles", { key: "shipped" }, packs.filter((deck) => !isOwn(deck)).map(tile)),
  );
}
