// A control with data-key has that key as its shortcut, and is listed by that.

import { h } from "../../widgets/dom.js";
import { shortened } from "../../widgets/names.js";

const controls = () => [...document.querySelectorAll("[data-key]")];
const isTextBox = (element) => element.matches("input, textarea, select");

export function listenForShortcuts() {
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (isTextBox(event.target)) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const control = controls().find(({ dataset }) => dataset.key === event.key.toLowerCase());
    if (!control) return;
    event.preventDefault();
    if (isTextBox(control)) control.focus();
    else control.click();
  });
}

export function shortcutsDialog() {
  const keys = [...controls().map(({ dataset }) => [dataset.key, shortened(dataset.does)]), ["Esc", "Leave a text box or a dialog"]];
  return { title: "Keyboard shortcuts", body: () => h("dl.shortcuts", keys.map(([key, does]) => h("div", h("dt", h("kbd", key)), h("dd", does)))) };
}
