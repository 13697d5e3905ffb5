// @ts-check
// The one panel for every game: shows the actions that a view lists, and sends their commands.

import { card } from "../cards/cards.js";
import { send } from "../net/live.js";
import { button, field as labelled, select, shortcut, submit } from "./controls.js";
import { h, redraw } from "./dom.js";
import { control, Draft, dropDrafts } from "./fields.js";
import { coloured } from "./party.js";
import { sendDraft } from "./story.js";

/** @import { Action, Group, View } from "../net/types.js" */

/** @param {Group} group @param {Action} action */
const draftsOf = (group, action) => action.fields.map((field) => new Draft(group, field));

/** @param {Draft[]} drafts @returns {string[]} */
const pickedIn = (drafts) => drafts.flatMap((draft) => (draft.field.kind === "cards" ? draft.value : []));

/** Resolves to whether the server took it. @param {Action["command"]} command @param {Draft[]} drafts */
async function perform({ type, ...fields }, drafts) {
  const values = drafts.map((draft) => draft.value);
  for (const draft of drafts) {
    const [name, inner] = draft.field.name.split(".");
    const value = draft.sent(pickedIn(drafts));
    if (value !== undefined) fields[name] = inner ? { ...Object(fields[name]), [inner]: value } : value;
  }
  if (!(await send(type, fields))) return false;
  for (const [place, draft] of drafts.entries()) draft.clear(values[place]);
  redraw();
  return true;
}

/** The last try of each box that sends itself, by its draft's id. @type {Map<string, () => Promise<boolean>>} */
const selfSending = new Map();

/** What was typed in such a box and refused holds up a main action, which would otherwise go ahead without it. */
async function boxesAreSent() {
  for (const isSent of selfSending.values()) if (!(await isSent())) return false;
  return true;
}

/** @param {Action} action @param {string[]} picked */
function isOffered({ if_picked: needed, unless_picked: barred, label }, picked) {
  return (
    label && (needed?.some((code) => picked.includes(code)) ?? true) && !barred.some((code) => picked.includes(code))
  );
}

/** @param {Action} action @param {string[]} picked */
function face({ label, command, detail, pressed, primary, enabled, picks, tone, key, title }, picked) {
  const count = picked.length ? `${picked.length} card${picked.length > 1 ? "s" : ""}` : "the chosen cards";
  const isChip = pressed !== null || detail || tone;
  const numbers = Object.entries(command).filter(([, value]) => typeof value === "number");
  const props = {
    class: [primary && "primary", isChip && "chip", (tone || detail.length > 3 || detail.includes("%")) && "tall"]
      .filter(Boolean)
      .join(" "),
    disabled: !enabled || picked.length < picks,
    "aria-pressed": pressed,
    "aria-label": title || null,
    "data-tone": tone || null,
    ...(isChip && coloured(label)),
    ...Object.fromEntries(numbers.map(([name, value]) => [`data-${name}`, value])),
    ...(key && shortcut(key, label)),
  };
  return { words: [label.replace("{picked}", count), detail && h(tone ? "strong" : "small", " ", detail)], props };
}

/**
 * @param {Group} group
 * @param {{ shown?: Set<string>, stacked?: boolean, pickers?: boolean, oneTap?: boolean, done?: () => void }} options
 * `shown` has the fields that earlier groups show already. `stacked` gives each field a line and a label.
 * `pickers` shows a deck to tap for real cards, and with `oneTap` a single card is sent as it is tapped.
 */
export function actionGroup(group, { shown = new Set(), stacked = false, pickers = false, oneTap = false, done } = {}) {
  const act = async (/** @type {Action} */ action) => {
    if (action.confirm && !confirm(action.confirm)) return;
    const drafts = draftsOf(group, action);
    if (action.primary && !(await boxesAreSent())) return;
    const sent = perform(action.command, drafts);
    for (const draft of drafts.filter(({ field }) => !action.label && field.kind !== "choice"))
      selfSending.set(draft.id, async () => (await sent) || !draft.isUnsent || perform(action.command, drafts));
    if (await sent) return done?.();
    // A list that acts by itself must not go on showing a choice that was refused.
    for (const draft of drafts) if (!action.label && draft.field.kind === "choice") draft.clear(draft.value);
    redraw();
  };
  const controls = [];
  const buttons = [];
  /** The first box to type in, which makes the group a form. */
  let box = "";
  /** It tells the group from its neighbours as they come and go, so that the field keeps the focus. */
  let firstField = "";
  for (const [place, action] of group.actions.entries()) {
    const drafts = draftsOf(group, action);
    const picked = pickedIn(drafts);
    for (const draft of drafts.filter(({ id }) => !shown.has(id))) {
      const { kind, label } = draft.field;
      const picking = { pickers, sendNow: oneTap ? () => act(action) : undefined };
      const element = control(draft, picked, () => action.label || act(action), picking);
      shown.add(draft.id);
      firstField ||= draft.id;
      box ||= action.label && (stacked || ["text", "number", "deck"].includes(kind)) ? label : "";
      if (action.label) controls.push(stacked && kind !== "switch" ? labelled(label, element) : element);
      else buttons.push(element);
    }
    if (!isOffered(action, picked)) continue;
    const { words, props } = face(action, picked);
    buttons.push(
      box && drafts.length ? submit(words, { ...props, value: place }) : button(words, () => act(action), props),
    );
  }
  const cards =
    group.cards.length > 0 &&
    h(
      "div.hand",
      group.cards.map((code) => card(code)),
    );
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    act(group.actions[Number(/** @type {HTMLButtonElement} */ (event.submitter).value)]);
  };
  const content = box
    ? h(
        "form",
        { key: box, "aria-label": box, class: stacked ? "stack" : "inline", onsubmit },
        cards,
        controls,
        buttons,
      )
    : (cards || controls.length + buttons.length > 0) && h("div.chips", { key: firstField }, cards, controls, buttons);
  const key = group.label || box || "group";
  if (group.place.endsWith("question"))
    return h("div.notice.ask", { key: group.label || group.text }, h("p", group.text), content);
  if (group.place === "order")
    return h("li", { key, "aria-current": group.current }, h("span", group.current && "▶ ", group.label), content);
  if (group.label)
    return h("div.row", { key, role: "group", "aria-label": group.label }, h("span.caption", group.label), content);
  return [group.text && h("p.hint", group.text), content];
}

/** The tab that the user chose, which holds until the view has another as its current one. */
let chosenTab = { tab: "", instead: "" };

/** @param {Group[]} groups @param {Set<string>} shown */
function tabbed(groups, shown) {
  const tabs = [...new Set(groups.map(({ tab }) => tab))];
  const current = groups.find((group) => group.current)?.tab ?? tabs[0];
  if (chosenTab.instead !== current || !tabs.includes(chosenTab.tab)) chosenTab = { tab: current, instead: current };
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
    chosenTab.tab = target.value;
    redraw();
  };
  return h(
    "div.seat",
    { key: "tabs" },
    tabs.length > 1 &&
      select(
        tabs.map((tab) => [tab, tab]),
        chosenTab.tab,
        { "aria-label": "Whose hand", onchange },
      ),
    groups.filter(({ tab }) => tab === chosenTab.tab).map((group) => actionGroup(group, { shown })),
  );
}

/** @param {View} view @param {string[]} places */
export const groupsAt = (view, ...places) =>
  places.flatMap((place) => view.actions.filter((group) => group.place === place));

/** @param {View} view @param {string[]} places */
export function actionPanel(view, ...places) {
  const shown = new Set();
  const groups = groupsAt(view, ...places);
  const first = groups.findIndex(({ tab }) => tab);
  return groups.map((group, place) => {
    if (!group.tab) return actionGroup(group, { shown });
    return (
      place === first &&
      tabbed(
        groups.filter(({ tab }) => tab),
        shown,
      )
    );
  });
}

/** One person's groups, parted into those with a primary action and the others. @param {Group[]} groups */
export function mainAndRest(groups, { pickers = false } = {}) {
  const shown = new Set();
  const drawn = groups.map((group) => actionGroup(group, { shown, pickers }));
  const isMain = (/** @type {number} */ place) => groups[place].actions.some(({ primary }) => primary);
  return { main: drawn.filter((_, place) => isMain(place)), rest: drawn.filter((_, place) => !isMain(place)) };
}

/** @type {{ campaign: string, ids: Set<string> } | undefined} */
let known;

/**
 * Text that was still waiting in a field when a result came belongs to that result, and a journal's draft before it.
 * @param {View & { me?: { id: string } }} view
 */
export function sendLateText(view) {
  const earlier = known?.campaign === view.campaign_id ? known.ids : null;
  if (known && !earlier) dropDrafts();
  const result = view.results.slice(-1).find(({ id }) => earlier && !earlier.has(id));
  known = { campaign: view.campaign_id, ids: new Set([...(earlier ?? []), ...view.results.map(({ id }) => id)]) };
  if (!result || (view.me && (result.character ?? view.me.id) !== view.me.id)) return;
  if (view.journal) sendDraft(view, result.id);
  if (result.question) return;
  const drafts = view.actions.flatMap((group) => group.actions.flatMap((action) => draftsOf(group, action)));
  const waiting = drafts.find(({ field, value }) => field.afterwards && value.trim());
  if (waiting?.field.afterwards) perform(waiting.field.afterwards, [waiting]);
}
