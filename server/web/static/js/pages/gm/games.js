// @ts-check
// The list of games.

import { call, toast } from "../../net/live.js";
import { actions, button, filePicker, primary } from "../../widgets/controls.js";
import { close, open } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { discard, editorDialog, unsavedGames } from "./game-editor.js";
import { needsLine, suitsLine } from "./game-tiles.js";
import { guideDialog } from "./guide.js";

/** @import { GmView } from "../../net/types.js" */
/** @import { Draft } from "./game-editor.js" */
/** @typedef {{ name: string, title: string, summary: string, file: string | null, own: boolean, problem: string, notes: string[] }} Listed */

/** @type {[string, (game: Listed) => unknown][]} */
const SHELVES = [
  ["Your games", ({ own }) => own],
  ["Ready to play, or to copy and change", ({ own, file }) => file && !own],
  ["Built in", ({ file }) => !file],
];
const pathOf = (/** @type {string} */ name) => `/api/games/${encodeURIComponent(name)}`;

/** @param {{ text: string, key?: string } | null} file @param {string} replacing */
function edit(file, replacing = "") {
  if (file) open(editorDialog({ ...file, replacing }, () => open(gamesDialog())));
}

export function gamesDialog() {
  /** @type {Listed[]} */
  let games = [];
  const list = async () => {
    games = (await call("/api/games"))?.games ?? games;
    redraw();
  };
  // A file with a mistake opens in the editor, which says where it is.
  const bringIn = async (/** @type {File} */ file) => {
    if (await call("/api/games", file)) return list().then(() => toast("The game is in the list."));
    edit(await call("/api/games/text", file));
  };
  /** @param {GmView} view @param {Listed} game */
  const entry = (view, { name, title, summary, file, own, problem, notes }) => {
    const named = (/** @type {string} */ verb) => ({ "aria-label": `${verb} ${title}` });
    const game = view.games.find((each) => each.name === name);
    const play = () => open(guideDialog({ campaignOnly: true, game }));
    const remove = () =>
      confirm(`Delete “${title}”? Its campaigns keep their own copies.`) &&
      call("/api/games/remove", { name }).then(list);
    return h(
      "li.game",
      { key: name },
      h("h4", title, name === view.game && h("small", " · in play")),
      h(
        "div.about",
        {},
        game && suitsLine(game),
        h("p", { class: problem || notes.length ? "notice" : "hint" }, problem || notes.join(" ") || summary),
        game && needsLine(view, game),
      ),
      actions(
        !problem && button("Play", play, { class: "play", ...named("Play") }),
        own && button("Edit", async () => edit(await call(pathOf(name)), name), named("Edit")),
        file &&
          !problem && [
            button("Copy", async () => edit(await call(`${pathOf(name)}?copy`)), named("Copy")),
            h("a.button", { href: `${pathOf(name)}/export`, ...named("Export") }, "Export"),
          ],
        own && button("Delete", remove, named("Delete")),
      ),
    );
  };
  const draftEntry = (/** @type {Required<Draft>} */ draft) => {
    const title = draft.text.match(/^\s*title\s*=\s*(["'])(.{1,80}?)\1/im)?.[2] ?? "No title";
    const named = (/** @type {string} */ verb) => ({ "aria-label": `${verb} the unsaved game ${title}` });
    // The draft of a game that has since been deleted is saved as a new one.
    const saved = games.find(({ name, own }) => own && name === draft.replacing);
    const drop = () => {
      if (confirm(`Discard the draft of “${title}”?`)) discard(draft.key);
      redraw();
    };
    return h(
      "li.game",
      { key: draft.key },
      h("h4", title),
      h("p.hint", saved ? `Changes to “${saved.title}”` : "A new game"),
      actions(
        button("Go on", () => edit(draft, saved?.name), { class: "play", ...named("Go on with") }),
        button("Discard", drop, named("Discard")),
      ),
    );
  };
  const bringUp = async () => (await call("/api/campaigns/rules", {})) && close();
  const body = (/** @type {GmView} */ view) => {
    const shelves = [
      { title: "Not saved yet", entries: games.length ? unsavedGames().map(draftEntry) : [] },
      ...SHELVES.map(([title, holds]) => ({ title, entries: games.filter(holds).map((game) => entry(view, game)) })),
    ];
    return [
      actions(
        view.rules_edited && primary("Bring this campaign up to the edited game", bringUp),
        button("Write a new game", async () => edit(await call("/api/games/text", new Blob()))),
        filePicker("Import a game", ".toml,.txt", bringIn),
      ),
      shelves.map(
        ({ title, entries }) =>
          entries.length > 0 && h("section.shelf", { key: title }, h("h3", title), h("ul", entries)),
      ),
    ];
  };
  list();
  return { title: "Games", wide: true, body };
}
