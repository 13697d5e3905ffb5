// @ts-check
// The links for screens, and making a new code or secret.

import { call, reconnect, toast } from "../../net/live.js";
import { actions, button } from "../../widgets/controls.js";
import { h } from "../../widgets/dom.js";

/** @import { GmView } from "../../net/types.js" */

/** With the code in it, the link also works in another browser. @param {GmView} view */
export const tvLink = (view) => h("a.button", { href: `/?code=${view.code}`, target: "upcard-tv" }, "Open the TV page");

/** @param {string} label @param {string} link */
export function linkBox(label, link) {
  const onfocus = (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select();
  return h("label.field.link", {}, h("span", {}, label), h("input", { readonly: true, value: link, onfocus }));
}

async function newCode() {
  const question = "Make a new code? Phones keep their seats. Other screens, and the overlay, need the new one.";
  if (confirm(question)) await call("/api/access/code", {});
}

async function newSecret() {
  const question = "Make a new secret? Other browsers, scripts and a camera phone then need their links again.";
  if (!confirm(question) || !(await call("/api/access/secret", {}))) return;
  reconnect();
  toast("Only this browser is signed in now. The command “upcard link” prints the new link.");
}

/** @param {GmView} view */
export const keys = (view) => [
  h("h3", {}, "Screens"),
  h("p", {}, "A TV or a phone needs the code ", h("strong.code", {}, view.code)),
  linkBox("The overlay, for OBS", `${location.origin}/overlay?code=${view.code}`),
  actions(button("New code", newCode), button("New GM's secret", newSecret)),
];
