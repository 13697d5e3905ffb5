// @ts-check
// The GM's right column: turns, counters, decks and the log. They share its height, and a tap on a heading folds one.

import { call } from "../../net/live.js";
import { actionGroup, actionPanel, groupsAt, panelOf } from "../../widgets/actions.js";
import { actions, button } from "../../widgets/controls.js";
import { editButton } from "../../widgets/corrections.js";
import { h, redraw } from "../../widgets/dom.js";
import { undoneList } from "../../widgets/history.js";
import { shortened } from "../../widgets/names.js";
import { named } from "../../widgets/party.js";
import { logEntry, writingBox } from "../../widgets/story.js";
import { deckButton } from "./decks.js";
import { sheetButtons } from "./sheets.js";
import { movesPlayOn } from "./task.js";
import { order } from "./turns.js";

/** @import { GmView } from "../../net/types.js" */

/** With more combatants than this, the other parts start folded. */
const SMALL_FIGHT = 10;
/** More rows than this scroll. */
const FEW_TOOLS = 6;
/** In letters of a deck's name, beside a bare number. */
const HALF_A_LINE = 8;

/** Whether the GM wants each part unfolded, by its title. @type {Map<string, boolean>} */
const wanted = new Map();

const isCrowded = (/** @type {GmView} */ view) => groupsAt(view, "order").length > SMALL_FIGHT;

/** @param {string} title @param {boolean} isUsuallyOpen @param {unknown[]} content */
export function part(title, isUsuallyOpen, ...content) {
  const isOpen = wanted.get(title) ?? isUsuallyOpen;
  const toggle = () => {
    wanted.set(title, !isOpen);
    redraw();
  };
  const heading = h("h2", {}, button(title, toggle, { "aria-expanded": isOpen, repeats: true }));
  return h("section.part", { key: title, "data-part": title }, heading, isOpen && content);
}

/** @param {GmView} view */
function turns(view) {
  const combatants = groupsAt(view, "order");
  return combatants.length > 0 && part("Turns", true, order(view, combatants));
}

/** Whatever else a game offers beside the task. @param {GmView} view */
function tools(view) {
  const groups = groupsAt(view, "aside").map((group) => ({
    ...group,
    actions: group.actions.filter((action) => view.journal || !movesPlayOn(action)),
  }));
  const sheets = sheetButtons(view);
  const content = [sheets.length > 0 && actions(sheets), panelOf(groups)];
  const props = { class: groups.length > FEW_TOOLS && "list" };
  return sheets.length + groups.length > 0 && part("Tools", true, h("div.tools", props, content));
}

/** The table's come first, and then each character's. Those of a combatant are in the order. @param {GmView} view */
function counters(view) {
  const combatants = groupsAt(view, "order").map(({ label }) => label);
  const groups = groupsAt(view, "counters").filter(({ tab }) => !combatants.includes(tab));
  const owned = (/** @type {string} */ owner) =>
    h(
      "div.owned",
      { key: owner, role: owner ? "group" : null, "aria-label": owner || null },
      owner && named(owner),
      groups.filter(({ tab }) => tab === owner).map((group) => actionGroup(group)),
    );
  const owners = [...new Set(groups.map(({ tab }) => tab))].sort((a, b) => Number(Boolean(a)) - Number(Boolean(b)));
  return groups.length > 0 && part("Counters", true, h("div.list.tallies", {}, owners.map(owned)));
}

/** @param {GmView} view */
function decks(view) {
  const isNarrow = view.decks.every(
    ({ name, count, low, exhausted }) => shortened(name).length <= HALF_A_LINE && count !== null && !low && !exhausted,
  );
  const levels = h("div.list.deck-buttons", { class: isNarrow && "paired" }, view.decks.map(deckButton));
  return view.decks.length > 0 && part("Decks", !isCrowded(view), levels, actionPanel(view, "decks"));
}

/** @param {GmView} view */
export const stateOfPlay = (view) => [turns(view), counters(view), tools(view), decks(view)];

/** @param {GmView} view */
export function history(view) {
  const demo = button("Play the demo", () => call("/api/camera/source", { source: "demo" }), { class: "as-link" });
  const entries = [...view.log].reverse().map((entry) => logEntry(entry, editButton(entry)));
  return part(
    "Log",
    !isCrowded(view),
    writingBox(view, "Note", { placeholder: "A note for the log" }),
    undoneList(view.undone),
    entries.length > 0
      ? h("ol.list.entries", { tabindex: 0, "aria-label": "Log" }, entries)
      : h("p.hint", {}, "Results and notes will be listed here. ", !view.demo && demo),
  );
}
