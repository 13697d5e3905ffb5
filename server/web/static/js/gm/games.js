// @ts-check
// The list of games, and the editor for one's own.

import { actions, button, field, filePicker, input, primary, select } from "../controls.js";
import { h, redraw } from "../dom.js";
import { call, toast } from "../live.js";
import { resultStage } from "../stage.js";
import { close, open } from "./dialog.js";
import { guideDialog } from "./guide.js";

/** @import { GmView, Result } from "../types.js" */
/** @typedef {{ name: string, title: string, summary: string, file: string | null, own: boolean, problem: string }} Listed */
/** @typedef {{ mistake: string, moves: { name: string, opposed: boolean }[], refusal: string, result: Result | null }} Trial */

const PAUSE_MS = 250;
const PROMPTS = /^[ \t]*prompts[ \t]*=[ \t]*(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*")/gm;
const pathOf = (/** @type {string} */ name) => `/api/games/${encodeURIComponent(name)}`;

/** An editor that was closed with changes unsaved, so that they can be taken up again. @type {object | null} */
let unsaved = null;

/** Puts the line into the move that the cursor is in, or the first. @param {string} text @param {number} cursor @param {string} line */
function withPrompts(text, cursor, line) {
  const starts = [...text.matchAll(/^[ \t]*\[\[moves\]\].*\n?/gm)];
  const move = starts.findLast(({ index }) => index <= cursor) ?? starts[0];
  if (!move) return `${text}\n[[moves]]\n${line}\n`;
  const from = move.index + move[0].length;
  const to = starts.find(({ index }) => index > move.index)?.index ?? text.length;
  const keys = text.slice(from, to);
  const changed = keys.match(PROMPTS) ? keys.replace(PROMPTS, () => line) : `${line}\n${keys}`;
  return text.slice(0, from) + changed + text.slice(to);
}

/** @param {string} text @param {string} replacing The own game that it is saved over, if any. */
function editor(text, replacing) {
  const tried = { move: "", cards: "", gm: "", numbers: "" };
  /** @type {Trial} */
  let trial = { mistake: "", moves: [], refusal: "", result: null };
  let [saved, table, timer, asked] = [text, "", 0, 0];
  const check = async () => {
    const number = ++asked;
    const reply = await call("/api/games/try", { text, ...tried });
    if (reply && number === asked) trial = reply;
    redraw();
  };
  const typed =
    (/** @type {(value: string) => unknown} */ keep) => (/** @type {{ target: HTMLInputElement }} */ event) => {
      keep(event.target.value);
      clearTimeout(timer);
      timer = setTimeout(check, PAUSE_MS);
      redraw();
    };
  const box = (/** @type {keyof typeof tried} */ key) => ({
    value: tried[key],
    oninput: typed((value) => Object.assign(tried, { [key]: value })),
  });
  const addPrompts = async (/** @type {Blob} */ csv) => {
    const reply = await call("/api/games/prompts", csv);
    if (!reply) return;
    [text, table] = [
      withPrompts(text, document.querySelector(".editor")?.querySelector("textarea")?.selectionStart ?? 0, reply.line),
      "",
    ];
    check();
  };
  const save = async () => {
    if (!(await call(`/api/games?replacing=${encodeURIComponent(replacing)}`, new Blob([text])))) return;
    saved = text;
    open(gamesDialog());
  };
  const body = () => {
    const move = trial.moves.find(({ name }) => name === tried.move) ?? trial.moves[0];
    const source = { "aria-label": "The game's file", spellcheck: "false", wrap: "off", value: text };
    const pasted = {
      "aria-label": "A table of prompts",
      placeholder: "Or paste one: Card, Prompt",
      rows: 1,
      value: table,
    };
    return h(
      "div.editor",
      h("textarea.source", {
        ...source,
        oninput: typed((value) => {
          text = value;
        }),
      }),
      h(
        "div.stack",
        h("p", { role: "status", class: trial.mistake ? "notice" : "hint" }, trial.mistake || (move && "No mistakes.")),
        h("h3", "Try these cards"),
        trial.moves.length > 1 &&
          field(
            "Move",
            select(
              trial.moves.map(({ name }) => [name, name]),
              move.name,
              box("move"),
            ),
          ),
        input("cards", "Cards to try", { placeholder: "Cards: ks 7h", ...box("cards") }),
        move?.opposed && input("gm", "The GM's cards", box("gm")),
        input("numbers", "Numbers", { placeholder: "Numbers: against 12, Wits 3", ...box("numbers") }),
        h("div.box.tried", { key: "tried" }, trial.result ? resultStage(trial.result) : h("p.hint", trial.refusal)),
        h("h3", "Prompts from a spreadsheet"),
        actions(
          filePicker("Upload a CSV", ".csv,.tsv,.txt", addPrompts),
          h("textarea", {
            ...pasted,
            oninput: typed((value) => {
              table = value;
            }),
          }),
          table && button("Put it in", () => addPrompts(new Blob([table]))),
        ),
        actions(
          primary("Save", save),
          button("Back to the list", () => open(gamesDialog())),
        ),
      ),
    );
  };
  check();
  const content = {
    title: "Edit a game",
    wide: true,
    body,
    onclose: () => {
      unsaved = text === saved ? null : content;
    },
  };
  return content;
}

export function gamesDialog() {
  /** @type {Listed[]} */
  let games = [];
  const list = async () => {
    games = (await call("/api/games"))?.games ?? games;
    redraw();
  };
  const edit = async (/** @type {string} */ name, /** @type {boolean} */ copy) => {
    const reply = await call(`${pathOf(name)}${copy ? "?copy" : ""}`);
    if (reply) open(editor(reply.text, copy ? "" : name));
  };
  // A file with a mistake opens in the editor, which says where it is.
  const bringIn = async (/** @type {File} */ file) => {
    if (await call("/api/games", file)) return list().then(() => toast("The game is in the list."));
    if (file.size < 1e6) open(editor(await file.text(), ""));
  };
  /** @param {GmView} view @param {Listed} game */
  const entry = (view, { name, title, summary, file, own, problem }) => {
    const named = (/** @type {string} */ verb) => ({ "aria-label": `${verb} ${title}` });
    const remove = () =>
      confirm(`Delete “${title}”? Its campaigns keep their own copies.`) &&
      call("/api/games/remove", { name }).then(list);
    return h(
      "li.entry",
      { key: name },
      h("div", h("strong", title), h("small", problem || summary)),
      actions(
        !problem &&
          button(
            "Play",
            () => open(guideDialog({ campaignOnly: true, game: view.games.find((each) => each.name === name) })),
            named("Play"),
          ),
        own && button("Edit", () => edit(name, false), named("Edit")),
        file &&
          !problem && [
            button("Copy", () => edit(name, true), named("Copy")),
            h("a.button", { href: `${pathOf(name)}/export`, ...named("Export") }, "Export"),
          ],
        own && button("Delete", remove, named("Delete")),
      ),
    );
  };
  const body = (/** @type {GmView} */ view) => [
    actions(
      filePicker("Import a game", ".toml,.txt", bringIn),
      unsaved && button("Go on with the unsaved game", () => open(unsaved)),
      view.rules_edited &&
        primary("Bring this campaign up to the edited game", () =>
          call("/api/campaigns/rules", {}).then((/** @type {unknown} */ reply) => reply && close()),
        ),
    ),
    h(
      "ul.games",
      [...games].sort((a, b) => Number(b.own) - Number(a.own)).map((game) => entry(view, game)),
    ),
  ];
  list();
  return { title: "Games", wide: true, body };
}
