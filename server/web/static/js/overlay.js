import { h } from "./dom.js";
import { follow } from "./live.js";
import { announce, resultStage } from "./stage.js";

const page = (view) => h("main", h("h1.unseen", "Current result"), view.stage === "result" && resultStage(view.results.at(-1)));

follow("tv", page, announce);
