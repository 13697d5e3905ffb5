// @ts-check
// The GM's page. Its layout follows the way that the table plays: under a camera, with tapped cards, or by writing.

import { follow, send } from "../net/live.js";
import { actionPanel, groupsAt, mainAndRest, sendLateText } from "../widgets/actions.js";
import { keepAwake } from "../widgets/awake.js";
import { button, shortcut } from "../widgets/controls.js";
import { editButton } from "../widgets/corrections.js";
import { dialog, open, showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { undoneList } from "../widgets/history.js";
import { drawer, journal } from "../widgets/journal.js";
import { announce, stage } from "../widgets/stage.js";
import { followSource } from "./gm/browser-camera.js";
import { guideDialog } from "./gm/guide.js";
import { aside, decks, history } from "./gm/ledger.js";
import { pollPicture } from "./gm/picture.js";
import { questions } from "./gm/questions.js";
import { listenForShortcuts } from "./gm/shortcuts.js";
import { cameraView, hasCamera, realCards } from "./gm/tabletop.js";
import { topBar } from "./gm/top-bar.js";

/** @import { GmView } from "../net/types.js" */

let guideOffered = false;

/** @param {GmView} view */
const nextTask = (view) =>
  view.results.at(-1)?.open &&
  button("Next task", () => send("confirm"), {
    class: "confirm",
    ...shortcut("n", "Confirm, and go to the next task"),
  });

/** @param {GmView} view */
function tablePage(view) {
  const cards = realCards(view);
  return h(
    "main",
    { key: "table", "data-layout": hasCamera(view) ? "camera" : cards ? "cards" : "virtual" },
    h(
      "section.box.now",
      { key: "now", "aria-label": "Now" },
      h("div.frame", {}, stage(view, { meanings: false })),
      nextTask(view),
    ),
    h(
      "section.stack.scrolls.controls",
      { key: "controls", "aria-label": "Play" },
      questions(view),
      h("div.box.stack", { key: "panel" }, actionPanel(view, "result", "panel"), actionPanel(view, "stakes")),
    ),
    (hasCamera(view) || cards) &&
      h("section.column.tabletop", { key: "cards", "aria-label": "The table" }, cameraView(view), cards),
    h(
      "section.column.ledger",
      { key: "ledger", "aria-label": "Decks and log" },
      decks(view),
      aside(view),
      history(view),
    ),
  );
}

/** @param {GmView} view */
function journalPage(view) {
  const { main, rest } = mainAndRest(groupsAt(view, "panel"));
  return h(
    "main",
    { key: "journal", "data-layout": "journal" },
    h("div.column.writing-desk", {}, journal(view, editButton), questions(view)),
    drawer([rest, realCards(view)], main),
    h(
      "section.column.ledger",
      { "aria-label": "The table" },
      decks(view),
      cameraView(view),
      hasCamera(view) && nextTask(view),
      aside(view),
      undoneList(view.undone),
    ),
  );
}

/** @param {GmView} view */
const page = (view) => [topBar(view), view.journal ? journalPage(view) : tablePage(view), dialog(view)];

follow("gm", page, (/** @type {GmView} */ view) => {
  announce(view);
  sendLateText(view);
  showDialog();
  followSource(view);
  if (view.guide && !guideOffered) {
    guideOffered = true;
    open(guideDialog());
  }
});
listenForShortcuts();
pollPicture();
keepAwake();
