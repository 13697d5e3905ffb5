import { h } from "../widgets/dom.js";
import { follow } from "../net/live.js";
import { announce, latest, resultStage, stage } from "../widgets/stage.js";

const page = (view) => h("main", h("h1.unseen", "Current result"), view.task.board ? stage(view) : view.stage === "result" && resultStage(latest(view)));

follow("tv", page, announce);
