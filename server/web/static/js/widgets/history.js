// @ts-check
// Undo and redo. Presses wait their turn, so that each takes back one more step and none is taken for a repeat.

import { call, newRequestId, send, toast } from "../net/live.js";
import { button, shortcut } from "./controls.js";
import { h } from "./dom.js";
import { shortenable } from "./names.js";
import { logEntry } from "./story.js";

/** @import { GmView, Note, Result } from "../net/types.js" */

/** Resolves to the revision after the presses so far, or to null if one of them was refused. @type {Promise<number | null>} */
let queue = Promise.resolve(null);
let waiting = 0;
let campaign = "";

/** @param {"undo" | "redo"} type @param {GmView} view */
function press(type, view) {
  const follows = waiting > 0;
  if (campaign !== view.campaign_id) queue = Promise.resolve(null);
  campaign = view.campaign_id;
  waiting += 1;
  toast("");
  queue = queue.then(async (reached) => {
    // The reply to a press can come before the view that shows it.
    const revision = follows ? reached : Math.max(reached ?? 0, view.revision);
    const reply = revision && (await call("/api/command", { type, revision, request: newRequestId() }, 3));
    waiting -= 1;
    return revision && reply?.applied ? revision + 1 : null;
  });
}

/** @param {GmView} view @param {"undo" | "redo"} type @param {string} label @param {string} key */
export function historyButton(view, type, label, key) {
  const props = {
    disabled: !view[type],
    class: "history-button",
    repeats: true,
    ...shortcut(key, label),
    title: `${label} ${view[type] ?? ""} (${key})`,
  };
  // Were Redo to grow as well, Undo would move from under the pointer between two presses.
  return button(
    [label, type === "undo" && view.undo && h("small", {}, " ", shortenable(view.undo))],
    () => press(type, view),
    props,
  );
}

/** Results and notes that were undone, newest first. @param {(Result | Note)[]} entries */
export function undoneList(entries) {
  const item = (/** @type {Result | Note} */ entry) =>
    logEntry(
      entry,
      button("Bring back", () => send("bring_back", { id: entry.id }), { class: "quiet" }),
    );
  return (
    entries.length > 0 &&
    h(
      "details.undone",
      { key: "undone" },
      h("summary", {}, `Undone (${entries.length})`),
      h("ol.entries", {}, [...entries].reverse().map(item)),
    )
  );
}
