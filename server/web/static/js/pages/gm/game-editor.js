// @ts-check
// The editor for a game's file, with a box beside it in which to try cards.

import { call, newRequestId, toast } from "../../net/live.js";
import { actions, button, field, filePicker, primary, select } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { resultStage } from "../../widgets/stage.js";

/** @import { Result } from "../../net/types.js" */
/** @typedef {{ name: string, label: string, kind: string, value: string | number | null, choices: [string, string][] }} Asked */
/** @typedef {{ mistake: string, notes: string[], failures: string[], examples: number, rewritten: string, moves: string[], move: string, opposed?: boolean, fields: Asked[], refusal: string, result: Result | null }} Trial */
/** @typedef {{ text: string, replacing: string, key?: string }} Draft `replacing` is the own game that it is saved over, if any. */
/** @typedef {{ target: HTMLInputElement }} Typed */

const PAUSE_MS = 250;
const DRAFT = "upcard unsaved game";
const PROMPTS = /^[ \t]*prompts[ \t]*=[ \t]*(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*"|\{.*\})/gim;

/** The texts that were changed, and neither saved nor discarded. They outlast a reload. @returns {Required<Draft>[]} */
export function unsavedGames() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT));
  return keys.sort().map((key) => ({ ...JSON.parse(localStorage.getItem(key) ?? "{}"), key }));
}

export const discard = (/** @type {string} */ key) => localStorage.removeItem(key);

/** Puts the line into the move that the cursor is in, or the first. @param {string} text @param {number} cursor @param {string} line */
function withPrompts(text, cursor, line) {
  const starts = [...text.matchAll(/^[ \t]*\[\[moves\]\].*\n?/gim)];
  const move = starts.findLast(({ index }) => index <= cursor) ?? starts[0];
  if (!move) return `${text}\n[[moves]]\n${line}\n`;
  const from = move.index + move[0].length;
  const length = text.slice(from).search(/^[ \t]*\[{1,2}[a-z.]+\]/im);
  const to = length < 0 ? text.length : from + length;
  const keys = text.slice(from, to);
  const changed = keys.match(PROMPTS) ? keys.replace(PROMPTS, () => line) : `${keys.trimEnd()}\n${line}\n`;
  return text.slice(0, from) + changed + text.slice(to);
}

/** The lines under the textarea, which has no way to number or colour its own. @param {string} text @param {number} wrong */
function numberedLines(text, wrong) {
  const lines = text.split("\n").map((line, place) => {
    const [, code, comment] = line.match(/^((?:[^#"]|"[^"]*")*)(#.*)$/) ?? ["", line, ""];
    const coloured = h("span", { class: /^\s*\[/.test(code) && "heading" }, code);
    return h("div", { class: place + 1 === wrong && "wrong" }, coloured, h("span.comment", comment), "\u200b");
  });
  return h("div.lines", { "aria-hidden": true }, lines);
}

/** @param {Trial} trial */
function verdict({ examples, failures }) {
  if (failures.length) return `The game plays, but an example does not hold. ${failures[0]}`;
  return examples ? "No mistakes. Its examples hold." : "No mistakes.";
}

const sourceBox = () => /** @type {HTMLTextAreaElement} */ (document.querySelector(".source textarea"));

/** @param {string} text @param {number} line */
function goToLine(text, line) {
  const end = text.split("\n", line).join("\n").length;
  sourceBox().focus({ preventScroll: true });
  sourceBox().setSelectionRange(end, end);
  document.querySelector(".source .wrong")?.scrollIntoView({ block: "center" });
}

/** @param {Draft} draft @param {() => void} back */
export function editorDialog({ text, replacing, key = `${DRAFT} ${Date.now()} ${newRequestId()}` }, back) {
  const tried = { move: "", cards: "", gm: "", numbers: /** @type {Record<string, string | number>} */ ({}) };
  /** @type {Trial} */
  let trial = {
    mistake: "",
    notes: [],
    failures: [],
    examples: 0,
    rewritten: "",
    moves: [],
    move: "",
    fields: [],
    refusal: "",
    result: null,
  };
  let [table, timer, asked, ownCards] = ["", 0, 0, false];

  /** Cards that Upcard dealt are dealt anew when they no longer fit the move. Typed ones stay. */
  const check = async (deal = false) => {
    const number = ++asked;
    const reply = await call("/api/games/try", { text, ...tried, deal });
    if (!reply || number !== asked) return;
    if (reply.refusal && !deal && !ownCards) return void check(true);
    // While there is a mistake, the box stays as it last was, so that the page does not jump at each key.
    trial = reply.mistake ? { ...trial, mistake: reply.mistake } : reply;
    if (deal) [tried.cards, tried.gm, ownCards] = [reply.cards, reply.gm, false];
    redraw();
  };
  const checkSoon = () => {
    asked++;
    trial.rewritten = "";
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE_MS);
    redraw();
  };
  const write = (/** @type {string} */ changed) => {
    text = changed;
    checkSoon();
    try {
      localStorage.setItem(key, JSON.stringify({ text, replacing }));
    } catch {
      toast("This browser has no room to keep the draft. Save it, or discard others.");
    }
  };
  const addPrompts = async (/** @type {Blob} */ csv) => {
    const reply = await call("/api/games/prompts", csv);
    if (!reply) return;
    table = "";
    write(withPrompts(text, sourceBox().selectionStart, reply.line));
  };
  const save = async () => {
    const sent = text;
    const saved = await call(`/api/games?replacing=${encodeURIComponent(replacing)}`, new Blob([sent]));
    if (!saved) return;
    replacing = saved.name;
    if (text === sent) discard(key);
    else write(text);
    back();
  };

  const cardsBox = (/** @type {"cards" | "gm"} */ side, /** @type {string} */ label) => {
    const oninput = (/** @type {Typed} */ { target }) => {
      [tried[side], ownCards] = [target.value, true];
      checkSoon();
    };
    return field(label, h("input", { value: tried[side], placeholder: "ks 7h", spellcheck: "false", oninput }));
  };
  const numberBox = (/** @type {Asked} */ { name, label, kind, value, choices }) => {
    const oninput = (/** @type {Typed} */ { target }) => {
      tried.numbers[name] = /^-?\d{1,4}$/.test(target.value) ? Number(target.value) : target.value;
      checkSoon();
    };
    const now = tried.numbers[name] ?? value ?? "";
    const box =
      kind === "choice" ? select(choices, now, { oninput }) : h("input", { type: "number", value: now, oninput });
    return h("div", { key: name }, field(label, box));
  };
  const moveBox = () => {
    const oninput = (/** @type {Typed} */ { target }) => {
      tried.move = target.value;
      check(true);
    };
    const choices = trial.moves.map((name) => [name, name]);
    return choices.length > 1 && h("div", { key: "the move" }, field("Move", select(choices, trial.move, { oninput })));
  };
  const paste = (/** @type {Typed} */ { target }) => {
    table = target.value;
    redraw();
  };

  const body = () => {
    const line = Number((trial.mistake || trial.failures[0] || "").match(/^Line (\d+)/)?.[1] ?? 0);
    const oninput = (/** @type {Typed} */ { target }) => write(target.value);
    const source = {
      "aria-label": "The game's file",
      spellcheck: "false",
      autocapitalize: "off",
      value: text,
      oninput,
    };
    return h(
      "div.game-editor",
      h(
        "div.stack",
        h("div.source", h("div", numberedLines(text, line), h("textarea", source))),
        h(
          "div.status",
          { class: trial.mistake || trial.notes.length || trial.failures.length ? "notice" : "sound" },
          h("p", { role: "status" }, trial.mistake || (trial.move && [verdict(trial), ...trial.notes].join(" "))),
          !trial.mistake && trial.rewritten && button("Rewrite as format 2", () => write(trial.rewritten)),
          line > 0 && button("Show me", () => goToLine(text, line)),
        ),
      ),
      h(
        "div.stack",
        h("h3", "Try these cards"),
        h("div.try-numbers", moveBox(), trial.fields.map(numberBox)),
        h(
          "div.try-cards",
          cardsBox("cards", "Cards to try"),
          trial.opposed && cardsBox("gm", "The GM's cards"),
          button("Deal some", () => check(true), { repeats: true }),
        ),
        h(
          "div.box.trial",
          { key: "trial" },
          trial.mistake && h("p.hint", "Mend the mistake to see a result."),
          !trial.mistake && (trial.result ? resultStage(trial.result) : h("p.hint", trial.refusal)),
        ),
        h("h3", "Prompts from a spreadsheet"),
        actions(
          filePicker("Upload a CSV", ".csv,.tsv,.txt", addPrompts),
          h("textarea", {
            "aria-label": "A table of prompts",
            placeholder: "Or paste its cells",
            value: table,
            oninput: paste,
          }),
          table && button("Put it in", () => addPrompts(new Blob([table]))),
        ),
        actions(primary("Save", save), button("Back to the list", back)),
      ),
    );
  };
  check(true);
  return { title: "Edit a game", wide: true, body };
}
