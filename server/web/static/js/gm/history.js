// @ts-check
// Undo and redo. Presses wait their turn, so that each takes back one more step and none is taken for a repeat.

import { button, shortcut } from "../controls.js";
import { call, newRequestId, toast } from "../live.js";

/** @import { GmView } from "../types.js" */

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
    repeats: true,
    ...shortcut(key, label),
    title: `${label} ${view[type] ?? ""} (${key})`,
  };
  return button(label, () => press(type, view), props);
}
