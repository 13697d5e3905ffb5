// The GM's left column: the picture, the cards that lie there, and the ways to enter others.

import { actionGroup, groupsAt } from "../actions.js";
import { card, cardName } from "../cards.js";
import { actions, button, photoPicker, primary, row } from "../controls.js";
import { h } from "../dom.js";
import { call, send } from "../live.js";
import { ownCameraFault } from "./browser-camera.js";
import { cameraDialog } from "./camera.js";
import { addCardDialog, cardDialog } from "./corrections.js";
import { open } from "./dialog.js";
import { holdingControls } from "./holding.js";
import { picture } from "./picture.js";

const focusTyping = () => document.querySelector("[data-key=t]").focus();

function noCamera(view) {
  const starting = view.reader.state === "starting";
  return h(
    "div.no-camera",
    h("h2", starting ? "Starting the camera…" : view.reader.lost ? "The camera is lost" : "No camera"),
    h("p", { role: "status" }, ownCameraFault() || view.camera.message),
    h("p.hint", "Type the cards below, send a photo of them, or watch the demo."),
    actions(
      primary("Choose a camera", () => open(cameraDialog())),
      button("Play the demo", () => call("/api/camera/source", { source: "demo" })),
      button("Type cards", focusTyping),
      photoPicker("Use a photo"),
    ),
  );
}

function lying(spot) {
  const note = { doubt: "?", spent: "spent", pile: "pile", removed: "removed" }[spot.status];
  const props = { key: spot.id, class: "card-button", "data-status": spot.status, "aria-label": `Correct ${cardName(spot.card)}${note ? ` (${spot.status})` : ""}` };
  return button([card(spot.card), note && h("small", note)], () => open(cardDialog(spot.id)), props);
}

export function tabletop(view) {
  const sides = Object.entries(view.sides);
  const blind = ["no camera", "starting"].includes(view.reader.state);
  const side = ([name, label]) =>
    row(
      label,
      view.cards.filter((spot) => spot.side === name).map(lying),
      button("+", () => open(addCardDialog(name, label)), { key: "add", class: "add-card", "aria-label": `Add a card: ${label}` }),
    );
  return h(
    "section.column",
    { "aria-label": "The table" },
    h("div.screen", blind ? noCamera(view) : picture(view)),
    !blind && [view.camera.message, ...view.reader.advice].filter(Boolean).map((text) => h("p.notice", text)),
    holdingControls(view),
    h(
      "div.box.stack.lying",
      { key: "lying" },
      sides.map(side),
      groupsAt(view, "typing").map((group) => actionGroup(group, { done: focusTyping })),
      actions(
        sides.length > 1 && sides.map(([name, label]) => photoPicker(`Photo: ${label}`, name)),
        photoPicker(sides.length > 1 ? "Photo: both" : "Photo"),
        button("Ignore these cards", () => send("clear_table"), { disabled: !view.cards.length }),
      ),
    ),
  );
}
