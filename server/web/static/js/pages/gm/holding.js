// @ts-check
// The GM's controls for cards that are held up to the camera.

import { cardsText } from "../../cards/cards.js";
import { call } from "../../net/live.js";
import { actions, button, chip, row, toggle } from "../../widgets/controls.js";
import { h } from "../../widgets/dom.js";

/** @import { GmView } from "../../net/types.js" */

/** @param {GmView} view */
export const holdingSwitch = (view) =>
  toggle("We hold our cards up to the camera, one hand at a time", view.camera.hold_up, (/** @type {boolean} */ on) =>
    call("/api/preferences", { hold_up: on }),
  );

/** @param {GmView} view */
export function holdingControls({ holding, hands, sides, reader }) {
  if (!holding || !hands) return [];
  const next = Object.entries(sides).map(([side, label]) =>
    chip(label, side === holding.next, () => call("/api/camera/hands/next", { side })),
  );
  const takeBack = hands.kept.map((side) =>
    button(`Take back: ${sides[side]}`, () => call("/api/camera/hands/take-back", { side }), { key: side }),
  );
  const raised = `Held up: ${cardsText(hands.raised)}${hands.counted ? ". Kept." : ""}`;
  return h(
    "div.box.stack",
    { key: "holding", role: "group", "aria-label": "Hands that are held up" },
    h("p", { role: "status" }, hands.raised.length && reader.state !== "no camera" ? raised : holding.prompt),
    next.length > 1 ? row("Next", next, takeBack) : actions(takeBack),
    hands.repeated.length > 0 &&
      h(
        "div.notice.ask",
        {},
        h("p", {}, `${cardsText(hands.repeated)} was just shown, and is not counted twice.`),
        actions(button("Count it again", () => call("/api/camera/hands/again", {}))),
      ),
  );
}
