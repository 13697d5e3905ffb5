// @ts-check
// The GM's view of the table: the picture, the cards that lie there, and the ways to enter others.

import { card, cardName } from "../../cards/cards.js";
import { send } from "../../net/live.js";
import { actionGroup, groupsAt } from "../../widgets/actions.js";
import { actions, button, photoPicker, primary, row } from "../../widgets/controls.js";
import { addCardDialog, cardDialog } from "../../widgets/corrections.js";
import { open } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { menu } from "../../widgets/menu.js";
import { ownCameraFault } from "./browser-camera.js";
import { cameraDialog } from "./camera.js";
import { holdingControls } from "./holding.js";
import { picture } from "./picture.js";

/** @import { GmView, TableCard } from "../../net/types.js" */

/** With a camera, the decks to tap take the picture's place for as long as the GM wants them. */
let tapping = false;
/** A camera that gave no picture and is tried again gets no room until it gives one. */
let failedSource = "";

const isBlind = (/** @type {GmView} */ view) => ["no camera", "starting"].includes(view.reader.state);

/** Whether there is a picture, or one is expected. @param {GmView} view */
export function hasCamera({ reader, camera }) {
  if (reader.state !== "starting") failedSource = reader.state === "no camera" ? camera.source : "";
  return reader.lost || camera.source === "browser" || ![failedSource, "none"].includes(camera.source);
}

const isTapping = (/** @type {GmView} */ view) => tapping || !hasCamera(view);

/** One ordinary deck to tap fits where the picture would be. More, or another pack, take the page's height. @param {GmView} view */
export function needsAColumn(view) {
  const decks = groupsAt(view, "typing")[0]?.actions[0].fields.filter(({ kind }) => kind === "deck") ?? [];
  const isOrdinary = view.packs.every(({ name }) => name === "french");
  return isTapping(view) && decks.length > (isOrdinary ? 1 : 0);
}

/** @param {boolean} on */
function setTapping(on) {
  tapping = on;
  redraw();
}

/** @param {GmView} view */
function noPicture(view) {
  const starting = view.reader.state === "starting";
  return h(
    "div.no-camera",
    {},
    h("h2", {}, starting ? "Starting the camera…" : view.reader.lost ? "The camera is lost" : "No picture yet"),
    h("p", { role: "status" }, ownCameraFault() || view.camera.message),
    actions(primary("Choose a camera", () => open(cameraDialog()))),
  );
}

/** @param {GmView} view */
export function cameraView(view) {
  if (!hasCamera(view)) return null;
  const advice = isBlind(view) ? [] : [view.camera.message, ...view.reader.advice].filter(Boolean);
  return [
    !tapping && h("div.screen", { key: "screen" }, isBlind(view) ? noPicture(view) : picture(view)),
    advice.map((text) => h("p.notice", {}, text)),
    holdingControls(view),
  ];
}

/** @param {TableCard} spot */
function lying(spot) {
  const note = { doubt: "?", spent: "spent", pile: "pile", removed: "removed", fresh: "", counted: "" }[spot.status];
  const label = `Correct ${cardName(spot.card)}${note ? ` (${spot.status})` : ""}`;
  const props = { key: spot.id, class: "card-button", "data-status": spot.status, "aria-label": label };
  return button([card(spot.card), note && h("small", {}, note)], () => open(cardDialog(spot.id)), props);
}

/** After Enter in any box, the first is ready for the next task. */
function backToFirstBox() {
  if (document.activeElement?.matches(".typed input"))
    /** @type {HTMLElement} */ (document.querySelector("[data-key=t]")).focus();
}

/** Null where every deck is virtual and no card lies there. @param {GmView} view */
export function realCards(view) {
  const [typing] = groupsAt(view, "typing");
  if (!typing && !view.cards.length) return null;
  const sides = Object.entries(view.sides);
  const pickers = isTapping(view);
  // With none of its cards under the camera, a task would be resolved at the first card that made it complete.
  const underCamera = view.cards.some(
    ({ status, close_up }) => close_up && ["fresh", "doubt", "counted"].includes(status),
  );
  // A side's row has the cards that no other place has.
  const rowOf = (/** @type {TableCard} */ spot) =>
    view.places.some(({ id }) => id === spot.place) ? spot.place : spot.side;
  const side = (/** @type {GmView["places"][0]} */ { id: name, label, side, keeps }) => {
    const spots = view.cards.filter((spot) => rowOf(spot) === name);
    const add = () => (underCamera || pickers || name !== side ? open(addCardDialog(name, label)) : setTapping(true));
    const plus = button("+", add, { key: "add", class: "add-card", "aria-label": `Add a card: ${label}` });
    return (spots.length > 0 || keeps || (name === side && !pickers)) && row(label, spots.map(lying), plus);
  };
  const others = [
    hasCamera(view) && typing && button(tapping ? "Show the picture" : "Tap cards in", () => setTapping(!tapping)),
    typing && sides.length > 1 && sides.map(([name, label]) => photoPicker(`Photo: ${label}`, name)),
    typing && photoPicker(sides.length > 1 ? "Photo: both" : "Photo"),
    view.cards.length > 0 && button("Ignore these cards", () => send("clear_table")),
  ];
  const lyingCards = h("div.lying-cards", { key: "cards" }, view.places.map(side), menu("other-ways", "More", others));
  return h(
    "div.stack.lying",
    { key: "lying", class: pickers && "tapping" },
    !pickers && lyingCards,
    typing && actionGroup(typing, { done: backToFirstBox, pickers, oneTap: true }),
    pickers && lyingCards,
  );
}
