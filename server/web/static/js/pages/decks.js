// @ts-check
// The GM's page of decks: the shelf, or the deck that the address names after its "#".

import { follow } from "../net/live.js";
import { dialog, showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { clearBench } from "./decks/bench.js";
import { pauseCounting } from "./decks/camera.js";
import { deckPage } from "./decks/deck.js";
import { shelfPage } from "./decks/shelf.js";
import { load, shown } from "./decks/store.js";

/** @import { GmView } from "../net/types.js" */

async function arrive() {
  await load();
  clearBench();
  scrollTo(0, 0);
}

/** @param {GmView} view */
function page(view) {
  const { deck, shelf } = shown;
  const links = h("nav", {}, deck && h("a", { href: "#" }, "All decks"), h("a", { href: "/gm" }, "GM's page"));
  return [
    h("header", {}, h("h1", {}, deck ? deck.title : "Decks"), links),
    deck ? deckPage(deck, view) : shelf && shelfPage(shelf),
    dialog(view),
  ];
}

addEventListener("hashchange", arrive);
follow("gm", page, (view) => {
  showDialog();
  pauseCounting(view, Boolean(shown.deck));
});
arrive();
