// @ts-check
// Links to the exports.

import { h } from "../dom.js";
import { toast } from "../live.js";

/** A refusal is said on the page, where a plain link would show its JSON. @param {string} suffix @param {string} label */
export function exportLink(suffix, label) {
  const href = `/api/export.${suffix}`;
  const onclick = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const response = await fetch(href).catch(() => null);
    if (!response?.ok) return toast(response ? (await response.json()).error : "Upcard cannot be reached.");
    const disposition = response.headers.get("Content-Disposition") ?? "";
    const [, encoded] = disposition.match(/filename\*=UTF-8''(.+)/) ?? disposition.match(/filename="?([^";]+)/) ?? [];
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(await response.blob()),
      download: decodeURIComponent(encoded),
    });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
  return h("a.button", { href, onclick }, label);
}
