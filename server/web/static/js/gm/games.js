// @ts-check
// The list of games.

import { actions, button, filePicker, primary } from "../controls.js";
import { h, redraw } from "../dom.js";
import { call, toast } from "../live.js";
import { close, open } from "./dialog.js";
import { editorDialog, unsavedGame } from "./game-editor.js";
import { guideDialog } from "./guide.js";

/** @import { GmView } from "../types.js" */
/** @typedef {{ name: string, title: string, summary: string, file: string | null, own: boolean, problem: string }} Listed */

/** @type {[string, (game: Listed) => unknown][]} */
const SHELVES = [
  ["Your games", ({ own }) => own],
  ["Ready to play, or to copy and change", ({ own, file }) => file && !own],
  ["Built in", ({ file }) => !file],
];
const pathOf = (/** @type {string} */ name) => `/api/games/${encodeURIComponent(name)}`;

/** @param {{ text: string } | null} file @param {string} replacing */
function edit(file, replacing = "") {
  if (file) open(editorDialog(file.text, replacing, () => open(gamesDialog())));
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
  const entry = (view, { name, title, summary, file, own, problem }) => {
    const named = (/** @type {string} */ verb) => ({ "aria-label": `${verb} ${title}` });
    const play = () => open(guideDialog({ campaignOnly: true, game: view.games.find((each) => each.name === name) }));
    const remove = () =>
      confirm(`Delete “${title}”? Its campaigns keep their own copies.`) &&
      call("/api/games/remove", { name }).then(list);
    return h(
      "li.game",
      { key: name },
      h("h4", title, "game" in view && name === view.game && h("small", " · in play")),
      h("p", { class: problem ? "notice" : "hint" }, problem || summary),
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
  const bringUp = async () => (await call("/api/campaigns/rules", {})) && close();
  const body = (/** @type {GmView} */ view) => {
    const unsaved = unsavedGame();
    const shelves = SHELVES.map(([title, holds]) => ({ title, held: games.filter(holds) }));
    return [
      actions(
        view.rules_edited && primary("Bring this campaign up to the edited game", bringUp),
        unsaved && primary("Go on with the unsaved game", () => edit(unsaved, unsaved.replacing)),
        button("Write a new game", async () => edit(await call("/api/games/text", new Blob()))),
        filePicker("Import a game", ".toml,.txt", bringIn),
      ),
      shelves.map(({ title, held }) => {
        const entries = held.map((game) => entry(view, game));
        return held.length > 0 && h("section.shelf", { key: title }, h("h3", title), h("ul", entries));
      }),
    ];
  };
  list();
  return { title: "Games", wide: true, body };
}
