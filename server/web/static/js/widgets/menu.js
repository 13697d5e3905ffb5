// @ts-check
// A button that drops a list of further buttons. One menu is open at a time.

import { button } from "./controls.js";
import { h, redraw } from "./dom.js";

let openMenu = "";

/** @param {string} id */
function show(id) {
  if (openMenu === id) return;
  openMenu = id;
  redraw();
}

/** @param {string} id @param {string} label @param {unknown[]} items */
export function menu(id, label, ...items) {
  const isOpen = openMenu === id;
  const toggle = button(label, () => show(isOpen ? "" : id), { id, "aria-expanded": isOpen, repeats: true });
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    if (key !== "Escape") return;
    show("");
    document.getElementById(id)?.focus();
  };
  return h("div.menu", { key: id, onkeydown }, toggle, h("div.items", { hidden: !isOpen }, items));
}

const clicked = (/** @type {Event} */ { target }) => /** @type {Element} */ (target);

// The focus goes back to the menu's button before an item acts, so that a dialog returns it there.
addEventListener(
  "click",
  (event) => clicked(event).closest(".items") && document.getElementById(openMenu)?.focus(),
  true,
);
addEventListener("click", (event) => clicked(event).id === openMenu || show(""));
