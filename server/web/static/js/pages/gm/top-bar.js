// @ts-check
// The GM's top bar: what is used in play, and a menu for the rest.

import { call } from "../../net/live.js";
import { searchAll } from "../../widgets/chooser.js";
import { button, shortcut } from "../../widgets/controls.js";
import { open } from "../../widgets/dialog.js";
import { h } from "../../widgets/dom.js";
import { historyButton } from "../../widgets/history.js";
import { menu } from "../../widgets/menu.js";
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

/** @param {string} label @param {() => object} content @param {string} [key] */
const opens = (label, content, key) => button(label, () => open(content()), key ? shortcut(key, label) : {});

/** @param {GmView} view */
const mainMenu = (view) =>
  menu(
    "menu",
    "Menu",
    opens("Characters", charactersDialog, "c"),
    opens("Camera", cameraDialog, "v"),
    h("hr", {}),
    tvLink(view),
    button(
      "Recap on the TV",
      () => call("/api/screen", { show: "recap" }),
      shortcut("e", "End the evening with a recap on the TV"),
    ),
    h("a.button", { href: "/log", target: "upcard-log", ...shortcut("l", "Log and recap") }, "Log and exports"),
    h("hr", {}),
    opens("Settings", settingsDialog),
    opens("Campaigns", campaignsDialog),
    opens("Games", gamesDialog),
    h("a.button", { href: "/decks", target: "upcard-decks" }, "Decks"),
    !view.journal &&
      button(
        "Find a choice",
        () => searchAll("the task's choices", ".controls"),
        shortcut("/", "Find any of the task's choices by its name"),
      ),
    opens("Keys", shortcutsDialog, "?"),
    h("hr", {}),
    button("Quit Upcard", quit),
  );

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
      mainMenu(view),
    ),
    seatRequests(view),
  );
}
