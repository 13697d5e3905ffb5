// @ts-check
// The GM's top bar: what is used in play, and a menu for the rest.

import { call } from "../../net/live.js";
import { button, shortcut } from "../../widgets/controls.js";
import { open } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { historyButton } from "../../widgets/history.js";
import { readerState } from "../../widgets/table-state.js";
import { cameraDialog } from "./camera.js";
import { campaignsDialog } from "./campaigns.js";
import { gamesDialog } from "./games.js";
import { tvLink } from "./keys.js";
import { phonesDialog } from "./phones.js";
import { quit } from "./remote.js";
import { seatRequests } from "./seats.js";
import { charactersDialog, settingsDialog } from "./settings.js";
import { shortcutsDialog } from "./shortcuts.js";

/** @import { GmView } from "../../net/types.js" */

let menuIsOpen = false;

/** @param {boolean} isOpen */
function setMenu(isOpen) {
  if (menuIsOpen === isOpen) return;
  menuIsOpen = isOpen;
  redraw();
}

/** The focus goes back to the menu's button first, so that a dialog returns it there. @param {() => unknown} action */
const fromMenu = (action) => () => {
  if (menuIsOpen) document.getElementById("menu")?.focus();
  action();
};

/** @param {string} label @param {() => object} content @param {string} [key] */
const opens = (label, content, key) =>
  button(
    label,
    fromMenu(() => open(content())),
    key ? shortcut(key, label) : {},
  );

/** @param {GmView} view */
function menu(view) {
  const toggle = button("Menu", () => setMenu(!menuIsOpen), { id: "menu", "aria-expanded": menuIsOpen, repeats: true });
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    if (key !== "Escape") return;
    setMenu(false);
    document.getElementById("menu")?.focus();
  };
  return h(
    "div.menu",
    { onkeydown },
    toggle,
    h(
      "div.items",
      { hidden: !menuIsOpen },
      opens("Characters", charactersDialog, "c"),
      opens("Camera", cameraDialog, "v"),
      h("hr", {}),
      tvLink(view),
      button(
        "Recap on the TV",
        fromMenu(() => call("/api/screen", { show: "recap" })),
        shortcut("e", "End the evening with a recap on the TV"),
      ),
      h("a.button", { href: "/log", target: "upcard-log", ...shortcut("l", "Log and recap") }, "Log and exports"),
      h("hr", {}),
      opens("Settings", settingsDialog),
      opens("Campaigns", campaignsDialog),
      opens("Games", gamesDialog),
      opens("Keys", shortcutsDialog, "?"),
      h("hr", {}),
      button("Quit Upcard", fromMenu(quit)),
    ),
  );
}

addEventListener("click", (event) => /** @type {Element} */ (event.target).id === "menu" || setMenu(false));

/** @param {GmView} view */
export function topBar(view) {
  const joined = view.party.filter((each) => each.joined).length;
  return h(
    "header",
    {},
    h("h1", {}, view.campaign),
    button(readerState(view.reader), () => open(cameraDialog()), {
      class: "quiet reader-button",
      title: "Choose a camera",
    }),
    view.demo && button("Leave the demo", () => call("/api/camera/source", { source: view.camera.usual })),
    h(
      "nav.chips",
      { "aria-label": "Tools" },
      historyButton(view, "undo", "Undo", "u"),
      historyButton(view, "redo", "Redo", "r"),
      button(view.phones ? `Phones: ${joined || "on"}` : "Phones", () => open(phonesDialog()), shortcut("p", "Phones")),
      menu(view),
    ),
    seatRequests(view),
  );
}
