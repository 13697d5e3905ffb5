// @ts-check
// The current result on a transparent page, for a stream. It keeps to the syntax of Chromium 79.

import { follow } from "../net/live.js";
import { h } from "../widgets/dom.js";
import { turnPages } from "../widgets/fit.js";
import { announce, latest, resultStage, stage } from "../widgets/stage.js";

/** @param {import("../net/types.js").View} view */
function page(view) {
  const shown = view.task.board ? stage(view) : view.stage === "result" && resultStage(latest(view));
  return h("main", {}, h("h1.unseen", {}, "Current result"), shown && h("div.plaque", {}, shown));
}

follow("tv", page, announce);
turnPages();
