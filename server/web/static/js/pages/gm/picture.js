// The live picture, with its readings and its draggable zones.

import { cardName, cardText } from "../../cards/cards.js";
import { h, redraw } from "../../widgets/dom.js";
import { cardDialog } from "../../widgets/corrections.js";
import { open } from "../../widgets/dialog.js";
import { drawnZones, zoneNames } from "./zones.js";

const WIDTH = 640;
const POLL_MS = 200;
let height = 360;

/** Polled, because a stream would take one of the browser's six connections. */
export async function pollPicture() {
  const images = [...document.querySelectorAll("img.live")];
  if (images.length && !document.hidden) {
    const next = new Image();
    next.src = `/api/camera/picture?${Date.now()}`;
    if (await next.decode().then(() => true, () => false)) {
      images.forEach((image) => (image.src = next.src));
      const earlier = height;
      height = (WIDTH * next.naturalHeight) / next.naturalWidth;
      if (height !== earlier) redraw();
    }
  }
  setTimeout(pollPicture, POLL_MS);
}

const points = (outline) => outline.map(([x, y]) => `${x * WIDTH},${y * height}`).join(" ");

/** Cards that are laid out for a test count for nothing, but their names are what the GM wants to see. */
const inPractice = (spot) => (spot.status === "removed" ? spot : { ...spot, status: spot.sure ? "fresh" : "doubt" });

function reading(spot) {
  return h(
    "g.reading",
    { key: spot.id, "data-status": spot.status, onclick: () => open(cardDialog(spot.id)) },
    h("title", cardName(spot.card)),
    h("polygon", { points: points(spot.outline) }),
  );
}

function readingName(spot) {
  const [x, y] = [0, 1].map((axis) => spot.outline.reduce((sum, point) => sum + point[axis] / 4, 0));
  const name = spot.card === "back" ? "back" : `${spot.card ? cardText(spot.card) : ""}${spot.sure ? "" : "?"}`;
  const props = { key: spot.id, "data-status": spot.status, "--x": x, "--y": y };
  return h("span.label.reading-name", props, ["pile", "spent", "removed"].includes(spot.status) ? spot.status : name);
}

export function picture(view, { editing = false } = {}) {
  const seen = editing ? [] : view.cards.filter(({ outline }) => outline);
  const spots = view.practice ? seen.map(inPractice) : seen;
  return h(
    "div.picture",
    { "--aspect": WIDTH / height },
    h("img.live", { alt: "The table, live" }),
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": "Zones and readings" },
      drawnZones(view, WIDTH, height, editing),
      spots.map(reading),
    ),
    h("div.labels", zoneNames(view, editing), spots.map(readingName)),
  );
}
