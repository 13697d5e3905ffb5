// @ts-check
// The zones on the live picture: drawing and dragging them, and laying them out as a mat.

import { call } from "../../net/live.js";
import { actions, button, chip, row } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { region } from "../../widgets/fit.js";
import { shortened } from "../../widgets/names.js";

/** @import { GmView } from "../../net/types.js" */
/** @typedef {number[]} Point As fractions of the picture's width and height. */
/** @typedef {Record<string, Point[]>} Outlines */
/** @typedef {(name: string, point: Point) => boolean} Moves Picks the corners that a drag takes along. */

/** @type {Record<string, Point>} */
const KEY_STEPS = { ArrowLeft: [-0.02, 0], ArrowRight: [0.02, 0], ArrowUp: [0, -0.02], ArrowDown: [0, 0.02] };
/** @type {Record<number, string[]>} */
const FACINGS = { 0: ["↑", "bottom"], 90: ["→", "left"], 180: ["↓", "top"], 270: ["←", "right"] };
const NEAR = 0.004;
/** Stands for the mat among the outlines. No zone can have this name. */
const MAT = "";
/** @type {Outlines | null} What is being dragged, until the server's view has it. */
let draft = null;

const saveZones = (/** @type {Outlines | null} */ zones) => call("/api/camera/zones", zones);
const lineUp = (/** @type {Point[]} */ corners) => call("/api/camera/mat", { corners });
const layOut = (/** @type {string[]} */ places) => call("/api/camera/layout", { places });

/** With the picked corners shifted as far as the picture allows. @param {Outlines} outlines @param {Moves} moves @param {Point} delta */
function shifted(outlines, moves, delta) {
  const entries = Object.entries(outlines);
  const moving = entries.flatMap(([name, outline]) => outline.filter((point) => moves(name, point)));
  const step = delta.map((wanted, axis) =>
    moving.reduce((most, point) => Math.max(-point[axis], Math.min(1 - point[axis], most)), wanted),
  );
  const shift = (/** @type {Point} */ point) => point.map((value, axis) => Number((value + step[axis]).toFixed(4)));
  return Object.fromEntries(
    entries.map(([name, outline]) => [name, outline.map((point) => (moves(name, point) ? shift(point) : point))]),
  );
}

/** @param {Outlines} outlines */
async function save(outlines) {
  await (outlines[MAT] ? lineUp(outlines[MAT]) : saveZones(outlines));
  setTimeout(() => {
    if (draft === outlines) draft = null;
    redraw();
  }, 300);
}

/** @param {Outlines} outlines @param {() => Moves} pick */
function draggable(outlines, pick) {
  const onpointerdown = (/** @type {PointerEvent} */ start) => {
    const box = /** @type {Element} */ (
      /** @type {SVGElement} */ (start.target).ownerSVGElement
    ).getBoundingClientRect();
    const [drag, moves] = [new AbortController(), pick()];
    const move = (/** @type {PointerEvent} */ event) => {
      const delta = [(event.clientX - start.clientX) / box.width, (event.clientY - start.clientY) / box.height];
      draft = shifted(outlines, moves, delta);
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
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    draft = shifted(outlines, pick(), KEY_STEPS[event.key]);
    save(draft);
    redraw();
  };
  return { onpointerdown, onkeydown };
}

const edgesOf = (/** @type {Point[]} */ outline) =>
  outline.map((from, at) => [from, outline[(at + 1) % outline.length]]);

/** Whether two edges run along each other for some way. @param {Point[]} edge @param {Point[]} other */
function overlap([from, to], other) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const [x, y] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  const along = other.map((point) => (point[0] - from[0]) * x + (point[1] - from[1]) * y);
  const inLine = other.every((point) => Math.abs((point[0] - from[0]) * y - (point[1] - from[1]) * x) < NEAR);
  return inLine && Math.min(length, Math.max(...along)) - Math.max(0, Math.min(...along)) > NEAR;
}

/** An edge takes its neighbours' with it, so that no gap opens between zones. @param {Outlines} zones @param {Point[]} edge @returns {Moves} */
function withNeighbours(zones, edge) {
  const [edges, line] = [Object.values(zones).flatMap(edgesOf), new Set([edge])];
  for (const known of line) for (const other of edges) if (overlap(known, other)) line.add(other);
  const points = [...line].flat();
  return (_, point) => points.includes(point);
}

const shownZones = (/** @type {GmView} */ view) => (draft && !draft[MAT] ? draft : view.zones);
const shownMat = (/** @type {GmView} */ view) => draft?.[MAT] ?? view.mat ?? [];
/** What colours a zone and its name. @param {GmView["places"][number]} place */
const marked = ({ id, side, keeps }) => ({
  key: id,
  "data-zone": id,
  "data-kind": keeps ? "keeps" : id === side ? "side" : "place",
});

/** "Rou… 10" for "Test: Routine 10", and "root" for "The root". @param {string} name */
function brief(name) {
  const words = name.replace(/^(.*: |the |a )/i, "").split(" ");
  const kept = words.length > 2 ? [words[0], words[words.length - 1]] : words;
  return kept.map((word) => word.replace(/^(.{3}).{2,}$/u, "$1…")).join(" ");
}

/** They lie over the drawing and not in it, so that they keep their size in a small picture. @param {GmView} view @param {boolean} editing */
export function zoneNames(view, editing) {
  const zones = shownZones(view);
  const name = (/** @type {GmView["places"][number]} */ place) => {
    const [from, to] = edgesOf(zones[place.id]).reduce((top, edge) =>
      edge[0][1] + edge[1][1] < top[0][1] + top[1][1] ? edge : top,
    );
    const [top, bottom] = [(from[1] + to[1]) / 2, Math.max(...zones[place.id].map(([, y]) => y))];
    const box = {
      "--x": Math.min(from[0], to[0]),
      "--y": top,
      "--width": Math.abs(to[0] - from[0]),
      "--height": bottom - top,
    };
    const label = shortened(place.label);
    return region(
      "div.zone.zone-name",
      { ...marked(place), ...box, late: "brief none" },
      h(
        "div",
        {},
        h("span.in-full", {}, place.facing !== null && `${FACINGS[place.facing][0]} `, label),
        h("span.brief", { "aria-hidden": true }, brief(label)),
      ),
    );
  };
  return [
    view.places.filter(({ id }) => id in zones).map(name),
    editing && shownMat(view).map(([x, y], at) => h("span.label.mat-corner", { "--x": x, "--y": y }, "ABCD"[at])),
  ];
}

/** The zones and the mat, for an SVG of this size. @param {GmView} view @param {number} width @param {number} height @param {boolean} editing */
export function drawnZones(view, width, height, editing) {
  const zones = shownZones(view);
  const points = (/** @type {Point[]} */ outline) => outline.map(([x, y]) => `${x * width},${y * height}`).join(" ");

  /** @param {Outlines} outlines @param {Point} point @param {number} r @param {string} name */
  const corner = (outlines, point, r, name) => {
    const keyboard = editing && { tabindex: 0, role: "button", "aria-label": `${name}. Arrow keys move it.` };
    const drag = draggable(outlines, () => (_, other) => other === point);
    return h("circle.corner", { cx: point[0] * width, cy: point[1] * height, r, ...keyboard, ...drag });
  };

  const zone = (/** @type {[string, Point[]]} */ [name, outline]) => {
    const place = view.places.find(({ id }) => id === name);
    if (!place) return null;
    const movable = editing && { class: "movable", ...draggable(zones, () => (other) => other === name) };
    return h(
      "g.zone",
      marked(place),
      h("polygon", { points: points(outline), ...movable }, h("title", {}, place.label)),
      // A mat's many handles would hide the cards, and a slip would take a zone off its printed lines.
      (editing || !view.mat) && [
        edgesOf(outline).map((edge) =>
          h("polyline.edge", { points: points(edge), ...draggable(zones, () => withNeighbours(zones, edge)) }),
        ),
        outline.map((point, at) => corner(zones, point, view.mat ? 4 : 9, `${place.label}, corner ${at + 1}`)),
      ],
    );
  };

  const mat = (/** @type {Point[]} */ corners) =>
    h(
      "g.mat-outline",
      { key: "the mat" },
      h("polygon", { points: points(corners) }),
      corners.map((point, at) => corner({ [MAT]: corners }, point, 13, `The mat, corner ${"ABCD"[at]}`)),
    );

  return [Object.entries(zones).map(zone), editing && view.mat && mat(shownMat(view))];
}

/** A zone for one place, among others like it along the bottom of the picture. @param {GmView} view @param {string} id */
function firstOutline(view, id) {
  const alike = view.places.filter((place) => place.id !== place.side || place.id === id);
  const at = alike.findIndex((place) => place.id === id);
  const [left, right] = [at / alike.length + 0.01, (at + 1) / alike.length - 0.01];
  return [
    [left, 0.58],
    [right, 0.58],
    [right, 0.97],
    [left, 0.97],
  ];
}

/** @param {GmView} view */
export function zoneControls(view) {
  const { zones, mat } = view;
  const offered = view.places.filter(({ id, proposed }) => proposed || id in zones);
  const inUse = offered.filter(({ id }) => id in zones);
  const toggle = (/** @type {string} */ id) => {
    const { [id]: existing, ...others } = zones;
    if (mat) return layOut(existing ? Object.keys(others) : [...Object.keys(others), id]);
    return saveZones(existing ? others : { ...others, [id]: firstOutline(view, id) });
  };
  const swap = () => saveZones({ ...zones, gm: zones.player, player: zones.gm });
  const facings = inUse.flatMap(({ id, label, facing }) => {
    if (facing === null) return [];
    const [arrow, edge] = FACINGS[facing];
    const title = `${label}: cards are upright for someone at the ${edge} of the picture. Tap to turn.`;
    const turn = () => call("/api/camera/facing", { zone: id, facing: (facing + 90) % 360 });
    return button(`${arrow} ${shortened(label)}`, turn, {
      key: id,
      class: "chip",
      title,
      "aria-label": title,
      repeats: true,
    });
  });
  return [
    actions(
      offered.length > 1 && button("Lay out the places", () => layOut([])),
      mat && h("a.button", { href: "/mat", target: "_blank" }, "Print the mat"),
      mat && button("Turn the mat", () => lineUp([...mat.slice(1), mat[0]]), { repeats: true }),
      !mat && zones.gm && zones.player && button(`Swap ${view.sides.gm} and players`, swap),
      button("Reset zones", () => saveZones(null)),
    ),
    offered.length > 1 &&
      row(
        "Places",
        offered.map(({ id, label }) =>
          chip(shortened(label), id in zones, () => toggle(id), {
            key: id,
            disabled: id in zones && inUse.length === 1,
          }),
        ),
      ),
    facings.length > 0 && row("Upright", facings),
  ];
}
