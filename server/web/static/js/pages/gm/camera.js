// Choosing the camera, setting its zones, and testing it.

import { card } from "../../cards/cards.js";
import { chooser } from "../../widgets/chooser.js";
import { actions, button, captioned, chip, form, input, primary, submit, toggle } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { call } from "../../net/live.js";
import { browserSetUp, browserTiles } from "./browser-camera.js";
import { open } from "../../widgets/dialog.js";
import { holdingSwitch } from "./holding.js";
import { picture } from "./picture.js";
import { lessonsDialog, practise, teachingDialog } from "./teaching.js";
import { zoneControls } from "./zones.js";

let cameras = null;
const use = (source, game) => call("/api/camera/source", { source, game });
const prefer = (changes) => call("/api/preferences", changes);
const isBlind = (view) => ["no camera", "starting"].includes(view.reader.state);

export async function findCameras() {
  cameras = (await call("/api/camera/list"))?.cameras.map((camera) => ({ ...camera, listed: Date.now() })) ?? [];
  redraw();
}

export function cameraChoice(view) {
  const { source: chosen, device, message, certificate } = view.camera;
  const option = ({ source, name, listed }) => {
    const twins = cameras.filter((each) => each.name === name).length > 1;
    const inUse = device && !twins ? device === name : chosen === source;
    return button([h("img", { src: `/api/camera/preview/${source}?${listed}`, alt: "" }), name], () => use(source), { key: source, class: "tile", "aria-pressed": inUse });
  };
  const stream = chosen.includes("://") && button([h("img.live", { alt: "" }), "The stream"], () => {}, { key: "stream", class: "tile", "aria-pressed": true });
  return [
    h("div.tiles", cameras?.map(option), stream, browserTiles(view)),
    !cameras?.length && !stream && chosen !== "browser" && h("p", cameras ? "No camera was found on this computer." : "Looking for cameras…"),
    browserSetUp(view),
    actions(
      button("Look again", findCameras),
      chip("No camera", chosen === "none", () => use("none")),
      form("Stream", ({ url }) => use(url), [input("url", "A camera app's stream: http://…", { size: 28 }), submit("Use the stream")], { keep: true }),
    ),
    message && h("p.notice", message),
    certificate && actions(primary("Trust this stream", () => call("/api/camera/trust", { certificate }))),
  ];
}

export function zoneSetUp(view) {
  if (isBlind(view)) return h("p", "Zones can be set once there is a picture.");
  const { rotate, mirror } = view.camera;
  return [
    h("div.screen", picture(view, { editing: true })),
    h("p.hint", view.holding ? "Fan the cards so that each corner shows, and hold them still for a moment." : `${view.mat ? "Drag A to D onto the corners of the mat, or of the space that you play in." : "Drag a zone, an edge or a corner."} Keep draw piles, discards and open hands outside the zones.`),
    !view.holding && zoneControls(view),
    !view.demo && holdingSwitch(view),
    actions(
      button("Rotate", () => prefer({ rotate: (rotate + 90) % 360 }), { repeats: true }),
      chip("Mirror", mirror, () => prefer({ mirror: !mirror })),
    ),
  ];
}

export function cameraTest(view) {
  if (isBlind(view)) return h("p", "There is no picture to test. You can play with typed cards, photos or virtual decks.");
  const faces = view.cards.filter(({ outline, card: code }) => outline && code !== "back");
  const sure = faces.filter((spot) => spot.sure).length;
  const verdict =
    faces.length < 3 ? `${view.holding ? "Hold up any three cards" : "Lay any three cards face up in the zones"}. Cards seen: ${faces.length}.`
    : sure < faces.length ? `${sure} of ${faces.length} cards are surely read. More light or a closer camera will help, and so will teaching it your deck.`
    : "Every card is surely read. If these are your cards, you are ready.";
  return [
    h("div.screen", picture(view)),
    h("div.beside", h("div.hand", faces.map((spot) => card(spot.sure ? spot.card : null))), h("p", { role: "status" }, verdict)),
    view.reader.advice.map((text) => h("p.notice", text)),
  ];
}

function testDialog() {
  return { title: "Test the camera", wide: true, body: cameraTest, onclose: () => practise("") };
}

const demo = (view) => ({ name, title }) => ({ label: title, words: title, props: { class: "chip", "aria-pressed": view.demo && view.game === name }, choose: () => use("demo", name) });

export function cameraDialog() {
  findCameras();
  const tools = (view) => [
    actions(
      button("Test it", () => (open(testDialog()), practise("test")), { disabled: isBlind(view) }),
      button("Teach it my deck", () => open(teachingDialog(view)), { disabled: isBlind(view) }),
      view.taught > 0 && button(`What was taught (${view.taught} cards)`, () => open(lessonsDialog())),
      toggle("Dutch deck (V is a queen)", view.camera.dutch, (dutch) => prefer({ dutch })),
    ),
    captioned("Demo", chooser("Demo", view.games.map(demo(view)))),
  ];
  const body = (view) => h("div.camera-set-up", h("div.stack", cameraChoice(view)), h("div.stack.zones", zoneSetUp(view)), h("div.stack", tools(view)));
  return { title: "Camera", wide: true, body };
}
