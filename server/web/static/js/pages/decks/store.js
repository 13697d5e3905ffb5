// @ts-check
// What the page shows, and the requests that change it.

import { fullCard } from "../../cards/cards.js";
import { FRENCH } from "../../cards/packs.js";
import { call } from "../../net/live.js";
import { h, redraw } from "../../widgets/dom.js";

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {string} title
 * @property {boolean} shipped
 * @property {boolean} own It has a file in the data folder.
 * @property {boolean} needs_teaching
 * @property {boolean} in_play
 * @property {number} shape
 * @property {number} cards
 * @property {number} pictured
 * @property {number} untaught
 * @property {string[]} cover
 * @property {string} stamp
 *
 * @typedef {{ pictures: number, corrections: number }} Counts
 * @typedef {{ name: string, other_names: string[], copies: number, text: string }} Words
 * @typedef {Words & Counts & { traits: Record<string, string | number> }} Face
 * @typedef {Summary & { reversible: boolean, faces: Face[], back: Counts, can_undo: boolean }} Deck
 * @typedef {{ packs: Summary[], removed: string | null }} Shelf
 * @typedef {{ doing: string, done: number, of: number }} Progress
 */

const POLL_MS = 400;

/** @type {{ deck: Deck | null, shelf: Shelf | null, progress: Progress | null }} */
export const shown = { deck: null, shelf: null, progress: null };

/** @param {string} route @param {Record<string, string | number>} query */
export function address(route, query = {}) {
  const given = Object.entries({ pack: shown.deck?.name ?? "", ...query }).map(([key, value]) => [key, `${value}`]);
  return `/api/packs/${route}?${new URLSearchParams(given)}`;
}

/** @param {string} name */
export const linkTo = (name) => `#${new URLSearchParams({ deck: name })}`;

export async function load() {
  const name = new URLSearchParams(location.hash.slice(1)).get("deck");
  shown.deck = name ? await call(address("show", { pack: name })) : null;
  if (!shown.deck) shown.shelf = await call("/api/packs");
  redraw();
}

/**
 * Shows how far `work` has got. The server is asked for that, unless the work counts its own steps.
 * @template Result
 * @param {string} doing @param {(count: (done: number, of: number) => void) => Promise<Result>} work
 */
export async function working(doing, work) {
  let counted = false;
  const own = { doing, done: 0, of: 0 };
  /** @param {Partial<Progress>} news */
  const show = (news) => {
    Object.assign(own, news);
    redraw();
  };
  const timer = setInterval(async () => {
    const progress = !counted && (await call("/api/packs/progress"));
    if (progress?.doing) show(progress);
  }, POLL_MS);
  shown.progress = own;
  redraw();
  try {
    return await work((done, of) => {
      counted = true;
      show({ done, of });
    });
  } finally {
    clearInterval(timer);
    if (shown.progress === own) shown.progress = null;
    redraw();
  }
}

/** Resolves to the changed deck, or to null. @param {string} path @param {object} body */
export async function change(path, body) {
  const deck = await call(path, body);
  if (deck && deck.name === shown.deck?.name) shown.deck = deck;
  redraw();
  return deck;
}

export function progressBar() {
  if (!shown.progress) return null;
  const { doing, done, of } = shown.progress;
  const bar = of > 1 ? h("progress", { key: "counted", max: of, value: done }) : h("progress", { key: "open" });
  return h("label.working", { role: "status" }, `${doing}…`, bar);
}

/** A face's own picture, or else Upcard's drawing of it, or an empty card. The back's name is empty. @param {Summary} deck @param {string} face */
export function cardPicture({ name, shape, stamp, shipped }, face, pictured = true) {
  if (!pictured && shipped && face)
    return fullCard(name === FRENCH ? face : `${name}:${face}`, { "aria-hidden": true });
  if (!pictured) return h("span.picture.empty", { "--shape": shape });
  const src = address("picture", { pack: name, face, v: stamp });
  return h("img.picture", { loading: "lazy", src, alt: "", "--shape": shape });
}

/** @param {number} count @param {string} thing */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/**
 * A button that picks files.
 * @param {string} label @param {(files: File[]) => unknown} take @param {Record<string, unknown>} props
 */
export function picker(label, take, { class: className, ...props } = {}) {
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const files = [...(target.files ?? [])];
    target.value = "";
    if (files.length) take(files);
  };
  const chooser = h("input.unseen", { type: "file", onchange, disabled: Boolean(shown.progress), ...props });
  return h("label.button", { key: label, class: className }, label, chooser);
}
