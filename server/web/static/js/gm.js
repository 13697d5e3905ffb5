import { actionPanel, sendLateText } from "./actions.js";
import { keepAwake } from "./awake.js";
import { actions, button, shortcut } from "./controls.js";
import { h } from "./dom.js";
import { followSource } from "./gm/browser-camera.js";
import { cameraDialog } from "./gm/camera.js";
import { dialog, open, showDialog } from "./gm/dialog.js";
import { guideDialog } from "./gm/guide.js";
import { historyButton } from "./gm/history.js";
import { ledger } from "./gm/ledger.js";
import { phonesDialog } from "./gm/phones.js";
import { pollPicture } from "./gm/picture.js";
import { questions } from "./gm/questions.js";
import { campaignsDialog, charactersDialog, settingsDialog } from "./gm/settings.js";
import { listenForShortcuts, shortcutsDialog } from "./gm/shortcuts.js";
import { tabletop } from "./gm/tabletop.js";
import { call, follow, send } from "./live.js";
import { announce, readerState, stage } from "./stage.js";

let guideOffered = false;

function header(view) {
  const opens = (label, content, key) => button(label, () => open(content()), key ? shortcut(key, label) : {});
  return h(
    "header",
    h("h1", view.campaign),
    readerState(view.reader),
    view.demo && button("Leave the demo", () => call("/api/camera/source", { source: view.camera.usual })),
    h(
      "nav",
      { "aria-label": "Tools" },
      actions(
        historyButton(view, "undo", "Undo", "u"),
        historyButton(view, "redo", "Redo", "r"),
        opens("Characters", charactersDialog, "c"),
        opens("Camera", cameraDialog, "v"),
        opens(view.phones ? "Phones: on" : "Phones", phonesDialog, "p"),
        opens("Settings", settingsDialog),
        opens("Campaigns", campaignsDialog),
        h("a.button", { href: "/log", target: "upcard-log", ...shortcut("l", "Log and recap") }, "Log"),
        h("a.button", { href: "/", target: "upcard-tv" }, "TV"),
        opens("Keys", shortcutsDialog, "?"),
      ),
    ),
  );
}

function page(view) {
  const confirm = button("Next task", () => send("confirm"), { class: "confirm", disabled: !view.results.at(-1)?.open, ...shortcut("n", "Confirm, and go to the next task") });
  return [
    header(view),
    h(
      "main",
      tabletop(view),
      h(
        "section.column",
        { "aria-label": "Play" },
        h("div.box.now", { key: "now" }, stage(view, { meanings: false }), confirm),
        h("div.stack.scrolls", { key: "controls" }, questions(view), h("div.box.stack", { key: "panel" }, actionPanel(view, "panel"))),
      ),
      ledger(view),
    ),
    dialog(view),
  ];
}

follow("gm", page, (view) => {
  announce(view);
  sendLateText(view);
  showDialog();
  followSource(view);
  if (view.guide && !guideOffered) {
    guideOffered = true;
    open(guideDialog());
  }
});
listenForShortcuts();
pollPicture();
keepAwake();
