// @ts-check
// Links to the exports.

import { fetchOrSay } from "../net/live.js";
import { row } from "./controls.js";
import { h } from "./dom.js";

/** A refusal is said on the page, where a plain link would show its JSON. @param {string} ending @param {string} label */
function exportLink(ending, label) {
  const href = `/api/export.${ending}`;
  const onclick = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const response = await fetchOrSay(href);
    if (!response) return;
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

export const backupLink = () => exportLink("json", "Export a whole backup, with secrets");

export const exportLinks = () =>
  h(
    "div.stack.exports",
    {},
    row("To share", exportLink("md", "Markdown"), exportLink("csv", "CSV")),
    row(
      "GM only",
      exportLink("md?secrets=1", "Markdown with secrets"),
      exportLink("csv?secrets=1", "CSV with secrets"),
      backupLink(),
    ),
  );
