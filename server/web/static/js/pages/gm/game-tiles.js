// @ts-check
// Choosing a game. A group knows the name of the game that it plays, and not what Upcard calls its rules.

import { matching } from "../../widgets/chooser.js";
import { button, form, input } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";

/** @import { GameChoice, GmView } from "../../net/types.js" */

/** @param {GameChoice} game */
export const suitsLine = ({ suits }) => suits.length > 0 && h("span.suits-games", {}, `For ${suits.join(", ")}`);

/** It stands out where most games need something else. @param {GmView} view @param {GameChoice} game */
export function needsLine({ games }, { needs }) {
  const isUsual = games.filter((other) => other.needs === needs).length > games.length / 2;
  return h("small.needs", { class: !isUsual && "unusual" }, `Needs ${needs}.`);
}

/** The tiles and their search, as a function of the view. @param {(game: GameChoice) => void} choose */
export function gameTiles(choose) {
  let typed = "";
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    typed = target.value;
    redraw();
  };
  return (/** @type {GmView} */ view) => {
    const found = matching(view.games, typed, ({ title, suits, summary, needs }) =>
      [title, ...suits, summary, needs].join(" "),
    );
    const tile = (/** @type {GameChoice} */ game) => {
      const words = [h("strong", {}, game.title), suitsLine(game), h("small", {}, game.summary), needsLine(view, game)];
      return button(words, () => choose(game), { key: game.name, class: "tile" });
    };
    const box = input("game", "Find your game", {
      placeholder: "Search: the game that you play",
      value: typed,
      oninput,
      autofocus: true,
    });
    return [
      form("Find a game", () => typed.trim() && found[0] && choose(found[0]), box, {
        class: "inline find",
        keep: true,
      }),
      h("div.tiles.game-tiles", {}, found.map(tile)),
      !found.length &&
        h(
          "p",
          { role: "status" },
          `No game here names “${typed.trim()}”. Clear the search and take the nearest, or write your own under Menu and Games.`,
        ),
    ];
  };
}
