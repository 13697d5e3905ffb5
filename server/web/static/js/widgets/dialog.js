// The one modal dialog. Its content is a function of the view, so it stays live while it is open.

import { button } from "./controls.js";
import { h, redraw } from "./dom.js";

let current = null;
let shown = null;

/** `content` has a title, a body(view), and perhaps `wide` and `onclose`. */
export function open(content) {
  const earlier = current;
  current = content;
  earlier?.onclose?.();
  redraw();
}

export const close = () => open(null);

export function dialog(view) {
  const cancel = (event) => {
    event.preventDefault();
    close();
  };
  return h(
    "dialog",
    { "aria-labelledby": "dialog-title", class: current?.wide && "wide", oncancel: cancel, onclose: ({ target }) => current && !target.open && close() },
    current && [
      h("div.dialog-head", h("h2", { id: "dialog-title" }, current.title), button(current.closeLabel ?? "Close", close)),
      h("div.stack", { key: current }, current.body(view)),
    ],
  );
}

export function showDialog() {
  const element = document.querySelector("dialog");
  if (current && !element.open) element.showModal();
  if (!current && element.open) element.close();
  // A browser places the focus only as it opens a dialog, and not when one gives way to another.
  if (current && shown && current !== shown) (element.querySelector("[autofocus]") ?? element.querySelector("button")).focus();
  shown = current;
}
