// The live picture, with its readings and its draggable zones.

import { cardName, cardText } from "../../cards/cards.js";
import { h, redraw } from "../../widgets/dom.js";
import { call } from "../../net/live.js";
import { cardDialog } from "../../widgets/corrections.js";
import { open } from "../../widgets/dialog.js";

const WIDTH = 640;
const POLL_MS = 200;
const KEY_STEPS = { ArrowLeft: [-0.02, 0], ArrowRight: [0.02, 0], ArrowUp: [0, -0.02], ArrowDown: [0, 0.02] };
let height = 360;
let draft = null;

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
const same = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) < 0.004;

/** The zones, with the corners that `moves` picks shifted as far as the picture allows. */
function shifted(zones, moves, delta) {
  const moving = Object.entries(zones).flatMap(([name, outline]) => outline.filter((point) => moves(name, point)));
  const step = delta.map((wanted, axis) => moving.reduce((most, point) => Math.max(-point[axis], Math.min(1 - point[axis], most)), wanted));
  const shift = (point) => point.map((value, axis) => Number((value + step[axis]).toFixed(4)));
  return Object.fromEntries(Object.entries(zones).map(([name, outline]) => [name, outline.map((point) => (moves(name, point) ? shift(point) : point))]));
}

async function save(zones) {
  await call("/api/camera/zones", zones);
  // The draft stays a moment longer, until the view that holds it has arrived.
  setTimeout(() => {
    if (draft === zones) draft = null;
    redraw();
  }, 300);
}

function draggable(zones, moves) {
  const onpointerdown = (start) => {
    const box = start.target.ownerSVGElement.getBoundingClientRect();
    const drag = new AbortController();
    const move = (event) => {
      draft = shifted(zones, moves, [(event.clientX - start.clientX) / box.width, (event.clientY - start.clientY) / box.height]);
      redraw();
    };
    const drop = () => {
      drag.abort();
      if (draft) save(draft);
    };
    start.preventDefault();
    addEventListener("pointermove", move, drag);
    addEventListener("pointerup", drop, drag);
    addEventListener("pointercancel", drop, drag);
  };
  const onkeydown = (event) => {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    save((draft = shifted(zones, moves, KEY_STEPS[event.key])));
    redraw();
  };
  return { onpointerdown, onkeydown };
}

export function zoneLabel(view, name) {
  return view.sides[name] ?? view.characters.find(({ id }) => name.endsWith(`:${id}`))?.name;
}

function zone(view, zones, name, editing) {
  const outline = zones[name];
  const label = zoneLabel(view, name);
  // An edge takes its neighbour's with it, so that the split line moves as one.
  const edge = (from, place) => {
    const ends = [from, outline[(place + 1) % outline.length]];
    const shared = (other) => ends.every((end) => zones[other].some((point) => same(point, end)));
    return h("polyline.edge", { points: points(ends), ...draggable(zones, (other, point) => shared(other) && ends.some((end) => same(point, end))) });
  };
  const corner = (point, place) => {
    const keyboard = editing && { tabindex: 0, role: "button", "aria-label": `${label}, corner ${place + 1}. Arrow keys move it.` };
    return h("circle.corner", { cx: point[0] * WIDTH, cy: point[1] * height, r: 9, ...keyboard, ...draggable(zones, (_, other) => other === point) });
  };
  return h(
    "g.zone",
    { key: name, "data-zone": name },
    h("polygon", { points: points(outline), class: editing && "movable", ...(editing && draggable(zones, (other) => other === name)) }),
    h("text", { x: outline[0][0] * WIDTH + 14, y: outline[0][1] * height + 26 }, label),
    outline.map(edge),
    outline.map(corner),
  );
}

function reading(seen, practice) {
  // Cards that are laid out for a test count for nothing, but their names are what the GM wants to see.
  const spot = practice && seen.status !== "removed" ? { ...seen, status: seen.sure ? "fresh" : "doubt" } : seen;
  const [x, y] = [0, 1].map((axis) => spot.outline.reduce((sum, point) => sum + point[axis] / 4, 0));
  const name = spot.card === "back" ? "back" : `${spot.card ? cardText(spot.card) : ""}${spot.sure ? "" : "?"}`;
  return h(
    "g.reading",
    { key: spot.id, "data-status": spot.status, onclick: () => open(cardDialog(spot.id)) },
    h("title", cardName(spot.card)),
    h("polygon", { points: points(spot.outline) }),
    h("text", { x: x * WIDTH, y: y * height + 6 }, ["pile", "spent", "removed"].includes(spot.status) ? spot.status : name),
  );
}

export function picture(view, { editing = false } = {}) {
  const zones = draft ?? view.zones;
  return h(
    "div.picture",
    { "--aspect": WIDTH / height },
    h("img.live", { alt: "The table, live" }),
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": "Zones and readings" },
      Object.keys(zones).map((name) => zone(view, zones, name, editing)),
      !editing && view.cards.filter(({ outline }) => outline).map((spot) => reading(spot, view.practice)),
    ),
  );
}
