// @ts-check
// Setting up the task: a row for each choice, and under them a dock with whatever sets it going.

import { send } from "../../net/live.js";
import { actionGroup, actionPanel, groupsAt, panelOf } from "../../widgets/actions.js";
import { button, shortcut } from "../../widgets/controls.js";
import { afterEachDraw, h, redraw } from "../../widgets/dom.js";
import { coloured } from "../../widgets/party.js";

/** @import { Action, GmView, Group } from "../../net/types.js" */

const picksCards = (/** @type {Action} */ { fields }) => fields.some(({ kind }) => kind === "cards");
const isVerb = (/** @type {Action} */ { label, pressed, fields }) => label && pressed === null && !fields.length;
/** A hand, or what one of several characters can do with theirs. @param {Group} group */
const isHand = ({ label, tab, actions }) =>
  Boolean(tab) || actions.some(picksCards) || (Boolean(coloured(label)["data-colour"]) && actions.every(isVerb));
const isDocked = (/** @type {Group} */ group) =>
  !group.label && !isHand(group) && !group.cards.length && group.actions.every(isVerb);

/** Beside the task too, what moves play on is docked, as Next turn is. @param {Action} action */
export const movesPlayOn = (action) => action.primary && isVerb(action);

/** @param {GmView} view */
export function hands(view) {
  const groups = groupsAt(view, "panel").filter(isHand);
  const isPlayed = groups.some(({ actions }) => actions.some((each) => each.primary || picksCards(each)));
  return { isPlayed, shown: groups.length > 0 && h("div.stack.in-hand", { key: "hands" }, panelOf(groups)) };
}

/** @param {GmView} view */
export const nextTask = (view) =>
  view.results.at(-1)?.open &&
  button("Next task", () => send("confirm"), {
    key: "confirm",
    class: "confirm",
    ...shortcut("n", "Confirm, and go to the next task"),
  });

/** @param {GmView} view */
function dock(view) {
  const own = groupsAt(view, "panel").filter(isDocked);
  const beside = groupsAt(view, "aside").flatMap(({ actions }) => actions.filter(movesPlayOn));
  const verbs = [...own.flatMap(({ actions }) => actions), ...beside];
  const actions = verbs.sort((a, b) => Number(a.primary) - Number(b.primary));
  const group = { label: "", text: "", cards: [], place: "dock", tab: "", current: false, actions };
  return h(
    "div.dock",
    { key: "dock" },
    h("div.at-stake", {}, actionPanel(view, "stakes")),
    h("div.verbs", {}, actionGroup(group), nextTask(view)),
  );
}

/** The panel keeps the height that it once needed, and room for one more row, so that its buttons seldom move. */
let tallest = { pixels: 0, since: "" };
const SPARE_ROW = 46;

afterEachDraw(() => {
  const height = document.querySelector(".controls")?.clientHeight ?? 0;
  if (height <= tallest.pixels) return;
  tallest.pixels = height + SPARE_ROW;
  redraw();
});

/** @param {GmView} view */
export function taskPanel(view) {
  const since = `${view.campaign_id} ${innerWidth}`;
  if (tallest.since !== since) tallest = { pixels: 0, since };
  const rows = groupsAt(view, "panel")
    .filter((group) => !isHand(group))
    .map((group) => (isDocked(group) ? { ...group, actions: [] } : group));
  return h(
    "section.controls",
    { key: "controls", "aria-label": "Play", "--tallest": `${tallest.pixels}px` },
    h("div.rows.scrolls", { "data-folds": true }, panelOf(rows)),
    dock(view),
  );
}
