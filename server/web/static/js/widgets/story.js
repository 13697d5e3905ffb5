// @ts-check
// The log as a page fetches it, and the box in which notes are written.

import { cardsText } from "../cards/cards.js";
import { call, send } from "../net/live.js";
import { button, shortcut, submit } from "./controls.js";
import { h, redraw } from "./dom.js";
import { shortenable } from "./names.js";
import { coloured } from "./party.js";
import { mark, ownSides } from "./stage.js";

/** @import { Note, Result, View } from "../net/types.js" */
/** @typedef {View & { me?: { id: string } }} WritersView */

const RETRY_MS = 2000;

/** @type {{ campaign: string, asked: string, evenings: number, entries: (Result | Note)[], more: boolean }} */
let story = { campaign: "", asked: "", evenings: 0, entries: [], more: false };

function askAgain() {
  story.asked = "";
  redraw();
}

/** The latest evenings' entries as last fetched. If the view is newer, they are fetched again. @param {WritersView} view */
export function storyOf(view) {
  if (story.campaign !== view.campaign_id)
    story = { campaign: view.campaign_id, asked: "", evenings: view.journal ? 2 : 1, entries: [], more: false };
  const asked = `${view.campaign_id} ${view.revision} ${story.evenings}`;
  if (story.asked !== asked) {
    story.asked = asked;
    call(`/api/${view.me ? "play/" : ""}story?evenings=${story.evenings}`).then((reply) => {
      if (story.asked !== asked) return;
      if (!reply) return setTimeout(askAgain, RETRY_MS);
      Object.assign(story, reply);
      redraw();
    });
  }
  const earlier = () => {
    story.evenings += 1;
    redraw();
  };
  return { entries: story.entries, earlier: story.more && button("An earlier evening", earlier, { class: "quiet" }) };
}

/** @param {Result | Note} entry @param {unknown} [edit] Its button. */
export function logEntry(entry, edit) {
  if (!("sides" in entry))
    return h("li.entry", { key: entry.id, "data-type": entry.type }, h("div", {}, entry.text), edit);
  const cards = ownSides(entry)
    .map((side) => cardsText(side.cards) || "–")
    .join(" v ");
  const about = [entry.title, entry.question && `“${entry.question}”`, entry.secret && "secret"];
  return h(
    "li.entry",
    { key: entry.id, "data-tone": entry.tone, ...coloured(entry.character) },
    h(
      "div",
      {},
      h("strong", {}, mark(entry.tone), shortenable(entry.headline || "Undecided")),
      h("span", {}, " ", shortenable(about.filter(Boolean).join(" · "))),
      h("small", {}, [cards !== entry.headline && cards, entry.line].filter(Boolean).join(" · ")),
      entry.stakes && h("small", {}, `At stake: ${entry.stakes}`),
      entry.text && h("div", {}, entry.text),
    ),
    edit,
  );
}

/** A draft is kept in the browser, so that it survives a reload. @param {WritersView} view */
const draftKey = (view) => `upcard draft ${view.campaign_id} ${view.me?.id ?? "gm"}`;
const draftOf = (/** @type {WritersView} */ view) => localStorage.getItem(draftKey(view)) ?? "";

/** @param {WritersView} view @param {string} text */
function setDraft(view, text) {
  if (text) localStorage.setItem(draftKey(view), text);
  else localStorage.removeItem(draftKey(view));
  redraw();
}

let sending = Promise.resolve();

/** What is typed while it is on its way stays. @param {WritersView} view @param {string} before A result that it precedes. */
export function sendDraft(view, before = "") {
  sending = sending.then(async () => {
    const text = draftOf(view);
    if (!text.trim() || !(await send("note", { text, before }))) return;
    if (draftOf(view).startsWith(text)) setDraft(view, draftOf(view).slice(text.length));
  });
}

/** Enter ends a note, and Shift and Enter a line. @param {WritersView} view @param {string} label */
export function writingBox(view, label, props = {}) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    sendDraft(view);
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
  };
  const oninput = (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => setDraft(view, target.value);
  const value = draftOf(view);
  return h(
    "form.inline.writing",
    { key: "writing", "aria-label": "Writing", onsubmit },
    h("textarea", { rows: 1, "aria-label": label, value, oninput, onkeydown, ...shortcut("o", "Write"), ...props }),
    submit("Add", { disabled: !value.trim() }),
  );
}
