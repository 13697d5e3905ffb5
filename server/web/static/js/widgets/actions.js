// @ts-check
// The one panel for every game: shows the actions that a view lists, and sends their commands.

import { card } from "../cards/cards.js";
import { send } from "../net/live.js";
import { chooser, UNNAMED } from "./chooser.js";
import { button, captioned, field as labelled, select, shortcut, submit } from "./controls.js";
import { h, redraw } from "./dom.js";
import { control, Draft, dropDrafts, isCaptioned } from "./fields.js";
import { shortenable } from "./names.js";
import { coloured } from "./party.js";
import { sendDraft } from "./story.js";

/** @import { Action, Group, View } from "../net/types.js" */

/** @param {Group} group @param {Action} action */
const draftsOf = (group, action) => action.fields.map((field) => new Draft(group, field));

/** @param {Draft[]} drafts @returns {string[]} */
const pickedIn = (drafts) => drafts.flatMap((draft) => (draft.field.kind === "cards" ? draft.value : []));

/** Resolves to whether the server took it. @param {Action["command"]} command @param {Draft[]} drafts */
async function perform({ type, ...fields }, drafts, repeats = false) {
  const values = drafts.map((draft) => draft.value);
  for (const draft of drafts) {
    const [name, inner] = draft.field.name.split(".");
    const value = draft.sent(pickedIn(drafts));
    if (value !== undefined) fields[name] = inner ? { ...Object(fields[name]), [inner]: value } : value;
  }
  if (!(await send(type, fields, { repeats }))) return false;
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
  return {
    words: [shortenable(label.replace("{picked}", count)), detail && h(tone ? "strong" : "small", " ", detail)],
    props,
  };
}

const STEPS = ["−", "+"];
const isStep = (/** @type {Action} */ { label }) => STEPS.includes(label);

/** A number with − and + beside it. @param {Group} group */
const isStepper = ({ actions }) => actions.some(isStep) && actions.every((each) => isStep(each) || !each.label);

/** What a result lets one choose between, as a prompt's options, must be read to be chosen. @param {Group} group */
const isToBeRead = ({ place, actions }) =>
  place === "result" &&
  actions.length <= 8 &&
  actions.every(({ label, detail }) => !detail && !coloured(label)["data-colour"]);

/**
 * The few that do something else than the rest of their row, as "Group" does among the characters.
 * @param {Action[]} actions
 */
function oddOnesOut(actions) {
  const kinds = actions.map(({ command, pressed }) => [command.type, pressed === null, Object.keys(command)].join());
  const counts = kinds.map((kind) => kinds.filter((other) => other === kind).length);
  return actions.filter((_, place) => counts[place] <= 3 && counts[place] < Math.max(...counts));
}

/**
 * @param {Group} group
 * @param {{ shown?: Set<string>, stacked?: boolean, bare?: boolean, pickers?: boolean, oneTap?: boolean, done?: () => void }} options
 * `shown` has the fields that earlier groups show already. `stacked` gives each field a line and a label.
 * `bare` leaves out the group's label and text. `pickers` shows a deck to tap for real cards, and with `oneTap` a single card is sent as it is tapped.
 */
export function actionGroup(
  group,
  { shown = new Set(), stacked = false, bare = false, pickers = false, oneTap = false, done } = {},
) {
  const act = async (/** @type {Action} */ action) => {
    if (action.confirm && !confirm(action.confirm)) return;
    const drafts = draftsOf(group, action);
    if (action.primary && !(await boxesAreSent())) return;
    const sent = perform(action.command, drafts, isStep(action));
    for (const draft of drafts.filter(({ field }) => !action.label && field.kind !== "choice"))
      selfSending.set(draft.id, async () => (await sent) || !draft.isUnsent || perform(action.command, drafts));
    if (await sent) return done?.();
    // A list that acts by itself must not go on showing a choice that was refused.
    for (const draft of drafts) if (!action.label && draft.field.kind === "choice") draft.clear(draft.value);
    redraw();
  };
  const controls = [];
  /** @type {Parameters<typeof chooser>[1]} */
  const buttons = [];
  const odd = oddOnesOut(group.actions);
  /** The first box to type in, which makes the group a form. */
  let box = "";
  /** It tells the group from its neighbours as they come and go, so that the field keeps the focus. */
  let firstField = "";
  for (const [place, action] of group.actions.entries()) {
    const drafts = draftsOf(group, action);
    const picked = pickedIn(drafts);
    for (const draft of drafts.filter(({ id }) => !shown.has(id))) {
      const { kind, label } = draft.field;
      const picking = { pickers, stacked, sendNow: oneTap ? () => act(action) : undefined };
      const element = control(draft, picked, () => action.label || act(action), picking);
      shown.add(draft.id);
      firstField ||= draft.id;
      box ||= action.label && (stacked || ["text", "number", "deck"].includes(kind)) ? label : "";
      if (action.label) controls.push(stacked && !isCaptioned(draft.field) ? labelled(label, element) : element);
      else (kind !== "switch" && isCaptioned(draft.field) ? controls : buttons).push(element);
    }
    if (!isOffered(action, picked)) continue;
    const { words, props } = face(action, picked);
    const choose = () => act(action);
    // What a result would be under each choice is there to be compared, so none of those is folded away.
    const isFixed = box || action.primary || action.tone || isStep(action);
    if (box && drafts.length) buttons.push(submit(words, { ...props, value: place }));
    else if (isFixed) buttons.push(button(words, choose, { ...props, repeats: isStep(action) }));
    else buttons.push({ label: action.label, words, props, choose, stays: odd.includes(action) });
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
  if (isStepper(group)) {
    const value = group.actions.every(isStep) && h("output", {}, group.text);
    const stepper = h("div.stepper", {}, buttons[0], value, buttons.slice(1));
    return group.label && !bare ? captioned(group.label, stepper) : stepper;
  }
  const id = [group.place, group.tab, group.label || group.actions[0]?.label].join();
  const hasChoices = buttons.some((item) => item && "choose" in item);
  const row = hasChoices ? chooser(group.label || UNNAMED, buttons, id, isToBeRead(group)) : buttons;
  const inside = [cards, controls, row];
  const form = { key: box, "aria-label": box, class: stacked ? "stacked" : "inline", onsubmit };
  const isOnlyButtons = !cards && !controls.length;
  let content = null;
  if (box) content = h("form", form, inside);
  else if (isOnlyButtons && hasChoices) content = row;
  else if (!isOnlyButtons || buttons.length) content = h("div.chips", { key: firstField }, inside);
  if (bare) return content;
  if (group.place.endsWith("question"))
    return h("div.notice.ask", { key: group.label || group.text }, h("p", group.text), content);
  if (group.label) return captioned(group.label, content);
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
export const actionPanel = (view, ...places) => panelOf(groupsAt(view, ...places));

/** @param {Group[]} groups */
export function panelOf(groups) {
  const shown = new Set();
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
