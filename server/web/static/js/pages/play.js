// @ts-check
// A player's phone. What they are most likely to do next is docked at the bottom, where it needs no scrolling.

import { call, follow, send } from "../net/live.js";
import { actionGroup, actionPanel, groupsAt, mainAndRest, sendLateText } from "../widgets/actions.js";
import { actions, button, form, photoPicker, submit } from "../widgets/controls.js";
import { editButton } from "../widgets/corrections.js";
import { dialog, showDialog } from "../widgets/dialog.js";
import { h, redraw } from "../widgets/dom.js";
import { region } from "../widgets/fit.js";
import { drawer, journal } from "../widgets/journal.js";
import { shortenable } from "../widgets/names.js";
import { characterFields, characterValues } from "../widgets/sheet.js";
import { announce, latest, mark, stage } from "../widgets/stage.js";
import { logEntry, storyOf } from "../widgets/story.js";
import { counters, deckLevel, hands, turnOrder, warnings } from "../widgets/table-state.js";
import { joinPage } from "./join.js";

/** @import { Group, JoinView, PlayerView } from "../net/types.js" */

let tab = "Play";

/** @param {string} name */
function show(name) {
  tab = name;
  redraw();
}

/** @param {PlayerView} view */
const photo = (view) => groupsAt(view, "typing").length > 0 && photoPicker("Send a photo of my cards");

/** The main action, plain verbs such as Withdraw, and the hand with all that is done by tapping its cards. @param {Group} group */
function isDocked({ actions, cards, tab, label, place }) {
  const isTyped = actions.some(({ fields }) => fields.some(({ kind }) => kind === "text"));
  const hasHand = actions.some(({ fields }) => fields.some(({ kind }) => kind === "cards"));
  const areVerbs = place === "panel" && !label && actions.every(({ pressed }) => pressed === null);
  if (actions.some(({ primary }) => primary) || hasHand) return true;
  return (tab || areVerbs || cards.length > 0) && !isTyped && actions.length + cards.length > 0;
}

/** @param {PlayerView} view */
function playTab(view) {
  const groups = groupsAt(view, "question", "result", "panel", "typing");
  const shown = new Set();
  const drawn = (/** @type {Group[]} */ some) => some.map((group) => actionGroup(group, { shown, pickers: true }));
  const docked = drawn(groups.filter(isDocked));
  const choices = drawn(groups.filter((group) => !isDocked(group)));
  return [
    h("div.now", { key: "now" }, stage(view, { meanings: false })),
    h(
      "div.scrolls",
      { key: "play", tabindex: 0, role: "region", "aria-label": "The table" },
      warnings(view),
      h("section.stack", { key: "choices", "aria-label": "Your choices" }, choices),
      h("section.stack", { key: "more", "aria-label": "More" }, actionPanel(view, "aside", "counters"), photo(view)),
      turnOrder(view),
      counters(view.task),
      hands(view.task, view.me.id),
    ),
    docked.length > 0 && h("section.box.stack.dock", { key: "dock", "aria-label": "Your cards" }, docked),
  ];
}

/** A journal stays scrolled to its last words, which on a small screen may leave the verdict above. @param {PlayerView} view */
function lastVerdict(view) {
  const result = view.stage === "result" && latest(view);
  if (!result || !result.headline) return null;
  const props = { key: "verdict", "data-tone": result.tone, "aria-hidden": true };
  return region("div.last-verdict", props, h("strong", {}, mark(result.tone), result.headline));
}

/** @param {PlayerView} view */
function journalTab(view) {
  const { main, rest } = mainAndRest(groupsAt(view, "panel"));
  const typing = mainAndRest(groupsAt(view, "typing"), { pickers: true }).main;
  return [
    h(
      "div.writing-desk",
      { key: "writing" },
      lastVerdict(view),
      journal(view, (entry) => entry.type === "note" && editButton(entry)),
      warnings(view),
      actionPanel(view, "question"),
    ),
    drawer([h("div.scrolls", {}, rest, counters(view.task), hands(view.task, view.me.id), photo(view)), typing], main),
  ];
}

/** @param {PlayerView} view */
function logTab(view) {
  const { entries, earlier } = storyOf(view);
  const list = entries.length
    ? h("ol", {}, entries.map((entry) => logEntry(entry)).reverse())
    : h("p.hint", {}, "Nothing has happened yet.");
  return h("div.scrolls", { key: "log", tabindex: 0, role: "region", "aria-label": "Log" }, list, earlier);
}

/** @param {PlayerView} view */
function sheet(view) {
  const entries = view.sheet.flatMap(({ key, label, choices }) => {
    const value = view.me.sheet[key];
    return typeof value === "object" ? Object.entries(value) : [[label, new Map(choices).get(value) ?? value]];
  });
  return h(
    "dl.sheet",
    {},
    entries.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** @param {PlayerView} view */
function characterTab(view) {
  const save = async (/** @type {Record<string, string>} */ fields) =>
    (await send("edit_character", characterValues(view.sheet, fields))) && show("Play");
  const leave = actions(button("Leave this character", () => call("/api/play/leave", {}), { class: "quiet" }));
  if (!view.powers.includes("characters")) return h("div.scrolls", { key: "character" }, sheet(view), leave);
  const fields = h("div.scrolls", {}, characterFields(view, view.me), leave);
  return form("Character", save, [fields, submit("Save", { class: "primary" })], {
    class: "stack own-sheet",
    keep: true,
  });
}

/** @param {PlayerView} view */
function isAwaited({ task, stage: onStage, me }) {
  if (task.board) return !task.board.over && task.board.members.some(({ id, result }) => id === me.id && !result);
  return task.active && onStage === "task" && task.character === me.id;
}

/** @param {PlayerView | JoinView} view */
function page(view) {
  if (!view.me) return joinPage(view, (isNew) => show(isNew ? "Character" : "Play"));
  const reads = view.powers.includes("log");
  /** @type {Record<string, (view: PlayerView) => unknown>} */
  const tabs = {
    Play: reads && view.journal ? journalTab : playTab,
    ...(reads && !view.journal && { Log: logTab }),
    Character: characterTab,
  };
  const shown = tab in tabs ? tab : "Play";
  const playLabel =
    shown !== "Play" && isAwaited(view)
      ? h("strong.due", {}, "Your turn")
      : view.journal && reads
        ? "Journal"
        : "Table";
  return [
    h(
      "header",
      { "data-colour": view.me.colour },
      region("div.own-name", { early: "names" }, h("h1", {}, shortenable(view.me.name))),
      view.deck && deckLevel({ ...view.deck, name: "Deck" }),
    ),
    h("main", { key: "seated", class: tabs[shown] === playTab && "at-table" }, tabs[shown](view)),
    h(
      "nav.tabs",
      { "aria-label": "Pages", "data-colour": view.me.colour },
      Object.keys(tabs).map((name) =>
        button(name === "Play" ? playLabel : name, () => show(name), {
          "aria-current": name === shown && "page",
        }),
      ),
    ),
    dialog(view),
  ];
}

follow("play", page, (/** @type {PlayerView | JoinView} */ view) => {
  if (!view.me) return;
  announce(view);
  sendLateText(view);
  showDialog();
});
