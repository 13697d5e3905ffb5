// @ts-check
// The GM's page. Its layout follows the way that the table plays: under a camera, with tapped cards, or by writing.

import { follow } from "../net/live.js";
import { actionPanel, groupsAt, mainAndRest, sendLateText } from "../widgets/actions.js";
import { keepAwake } from "../widgets/awake.js";
import { editButton } from "../widgets/corrections.js";
import { dialog, open, showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { undoneList } from "../widgets/history.js";
import { drawer, journal } from "../widgets/journal.js";
import { announce, stage } from "../widgets/stage.js";
import { followSource } from "./gm/browser-camera.js";
import { guideDialog } from "./gm/guide.js";
import { history, part, stateOfPlay } from "./gm/ledger.js";
import { pollPicture } from "./gm/picture.js";
import { questions } from "./gm/questions.js";
import { listenForShortcuts } from "./gm/shortcuts.js";
import { cameraView, hasCamera, needsAColumn, realCards } from "./gm/tabletop.js";
import { hands, nextTask, taskPanel } from "./gm/task.js";
import { topBar } from "./gm/top-bar.js";

/** @import { GmView } from "../net/types.js" */

let guideOffered = false;

/** @param {GmView} view */
function tablePage(view) {
  const [cards, { shown: held, isPlayed }] = [realCards(view), hands(view)];
  const isTaken = hasCamera(view) || cards;
  // Real hands are only a record, and give up the table to the cards that are played.
  const onTable = (isPlayed || !isTaken) && held;
  const layout = needsAColumn(view) ? "cards" : isTaken ? "table" : held ? "hands" : "stage";
  return h(
    "main",
    { key: "table", "data-layout": layout },
    h(
      "section.now",
      { key: "now", "aria-label": "Now" },
      h("div.frame", {}, stage(view, { meanings: false })),
      h(
        "div.stack.questions.scrolls",
        { "data-folds": true },
        questions(view),
        h("div.rows.lacks", {}, actionPanel(view, "result")),
      ),
    ),
    taskPanel(view),
    (isTaken || onTable) &&
      h("section.column.tabletop", { key: "cards", "aria-label": "The table" }, onTable, cameraView(view), cards),
    h(
      "section.ledger",
      { key: "ledger", "aria-label": "Decks and log" },
      stateOfPlay(view),
      held && !onTable && part("Hands", false, held),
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
      "section.ledger",
      { "aria-label": "The table" },
      cameraView(view),
      hasCamera(view) && nextTask(view),
      stateOfPlay(view),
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
