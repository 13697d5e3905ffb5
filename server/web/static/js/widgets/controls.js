// The controls that the GM's page and the phones share.

import { h } from "./dom.js";
import { shortenable, shortened } from "./names.js";
import { DOUBLE_TAP_MS, sendPhoto, toast } from "../net/live.js";

/** Each new try clears what was said about the last. */
const tryAnew = (action, ...given) => (toast(""), action(...given));

/** The second click of a double click is dropped, because another button may by then be under the pointer. */
export function button(label, action, props = {}) {
  const onclick = (event) => (event.detail !== 2 || props.repeats) && tryAnew(action, event);
  return h("button", { type: "button", onclick, ...props }, label);
}

export const primary = (label, action, props = {}) => button(label, action, { class: "primary", ...props });

export function chip(label, pressed, action, { detail, ...props } = {}) {
  return button([label, (detail || detail === 0) && h("small", " ", detail)], action, { class: "chip", "aria-pressed": Boolean(pressed), ...props });
}

export const captioned = (label, content) => h("div.row", { role: "group", "aria-label": label, key: label }, h("span.caption", shortenable(label)), content);
export const row = (label, ...children) => captioned(label, h("div.chips", children));

export const actions = (...children) => h("div.chips", children);
export const shortcut = (key, does) => ({ "data-key": key, "data-does": does, "aria-keyshortcuts": key, title: `${does} (${key})` });

/** What each form is sending, so that a double tap sends it once. */
const sending = new WeakMap();

/**
 * `submit` gets the fields and the button that was used. The form is emptied only if it succeeds.
 * @param {string} name @param {Function} submit @param {unknown} children
 * @param {Record<string, unknown>} [options] With `keep` it is never emptied. The rest are its attributes.
 */
export function form(name, submit, children, { keep = false, ...props } = {}) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    const given = [Object.fromEntries(new FormData(element)), event.submitter?.value];
    const text = JSON.stringify(given);
    if (sending.get(element) === text) return;
    sending.set(element, text);
    try {
      if ((await tryAnew(submit, ...given)) && !keep) element.reset();
    } finally {
      setTimeout(() => sending.get(element) === text && sending.delete(element), keep ? DOUBLE_TAP_MS : 0);
    }
  };
  return h("form", { key: name, "aria-label": name, class: "inline", onsubmit, ...props }, children);
}

export const submit = (label, props = {}) => h("button", { type: "submit", ...props }, label);

export function input(name, label, props = {}) {
  return h("input", { name, key: name, "aria-label": label, placeholder: label, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...props });
}

export const field = (label, control) => h("label.field", h("span", label), control);

export function toggle(label, checked, change) {
  return h("label.toggle", h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }), label);
}

export function select(choices, value, props = {}) {
  return h("select", { ...props, value: String(value ?? "") }, choices.map(([key, label]) => h("option", { value: String(key) }, shortened(label))));
}

export function filePicker(label, accept, take) {
  const onchange = async ({ target }) => {
    if (target.files[0]) await tryAnew(take, target.files[0]);
    target.value = "";
  };
  return h("label.button", label, h("input.unseen", { type: "file", accept, onchange }));
}

export const photoPicker = (label, side) => filePicker(label, "image/*,.heic", (file) => sendPhoto(file, side));
