// @ts-check
// The sheets that a game keeps for the GM, such as its kinds of monsters: a list to search, and a form for one of them.

import { actionGroup, groupsAt } from "../../widgets/actions.js";
import { chooser } from "../../widgets/chooser.js";
import { button } from "../../widgets/controls.js";
import { open } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";

/** @import { GmView, Group } from "../../net/types.js" */

/** After one is saved, the next can be typed. */
const done = () => document.querySelector("dialog")?.querySelector("input")?.focus();

/** @param {string} title */
function sheetsDialog(title) {
  let chosen = "";
  /** @param {GmView} view */
  const body = (view) => {
    const groups = groupsAt(view, "sheets").filter(({ tab }) => tab === title);
    const shown = groups.find(({ label }) => label === chosen) ?? groups[0];
    const choice = (/** @type {Group} */ group) => ({
      label: group.label,
      words: group.label,
      props: { class: "chip", "aria-pressed": group === shown },
      stays: group === groups[0],
      choose() {
        chosen = group.label;
        redraw();
      },
    });
    return [
      groups.length > 1 && chooser(title, groups.map(choice)),
      shown?.text && h("p.hint", {}, shown.text),
      shown && h("div", { key: shown.label }, actionGroup(shown, { stacked: true, bare: true, done })),
    ];
  };
  return { title, body };
}

/** @param {GmView} view */
export function sheetButtons(view) {
  const titles = new Set(groupsAt(view, "sheets").map(({ tab }) => tab));
  return [...titles].map((title) => button(`${title}…`, () => open(sheetsDialog(title)), { key: title }));
}
