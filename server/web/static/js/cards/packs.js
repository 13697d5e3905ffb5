// @ts-check
// Codes, and the packs of the game in play. A view only names its packs: their faces are fetched once, when first
// needed. Chromium 79 runs this.

import { view } from "../net/live.js";
import { redraw } from "../widgets/dom.js";

/** @import { Face, Pack } from "../net/types.js" */

export const FRENCH = "french";
const RETRY_MS = 3000;

export const upright = (/** @type {string} */ code) => code.replace(/^~/, "");
export const reversed = (/** @type {string} */ code) => `~${upright(code)}`;
export const isReversed = (/** @type {string} */ code) => code.startsWith("~");
export const packName = (/** @type {string} */ code) => (code.includes(":") ? upright(code).split(":")[0] : FRENCH);
export const faceName = (/** @type {string} */ code) => code.slice(code.indexOf(":") + 1);

/** None on a page that follows no game. @returns {Pack[]} */
export const packsInPlay = () => Object(view).packs || [];
export const packCalled = (/** @type {string} */ name) => packsInPlay().find((pack) => pack.name === name);

/** By the pack's name. @type {Map<string, { version: string, faces: Map<string, Face> }>} */
const fetched = new Map();

/** @param {Pack} pack */
async function fetchFaces({ name, version }) {
  const entry = { version, faces: new Map() };
  fetched.set(name, entry);
  try {
    const response = await fetch(`/api/faces?${new URLSearchParams({ pack: name })}`);
    for (const face of (await response.json()).faces) entry.faces.set(face.code, face);
  } catch {
    // The stream says that Upcard cannot be reached, so this only tries again.
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    if (fetched.get(name) === entry) fetched.delete(name);
  }
  redraw();
}

/** Those that the game is played with, by code. Empty until they have come. @param {Pack} pack */
export function facesOf(pack) {
  const known = fetched.get(pack.name);
  if (known && known.version === pack.version) return known.faces;
  fetchFaces(pack);
  return /** @type {Map<string, Face>} */ (new Map());
}

/** @param {string} code */
export function faceOf(code) {
  const pack = packCalled(packName(code));
  return pack && facesOf(pack).get(upright(code));
}

/** @param {Pack} pack @param {string} face Empty for the back. */
const pictureUrl = (pack, face) =>
  `/api/packs/picture?${new URLSearchParams({ pack: pack.name, face, v: pack.pictures })}`;

/** The address of the picture that a card was taught from, if it was. @param {string} code */
export function pictureOf(code) {
  const pack = packCalled(packName(code));
  const face = pack && pack.pictures ? faceOf(code) : undefined;
  return pack && face && face.pictured ? pictureUrl(pack, faceName(code)) : "";
}

/** @param {string} name */
export function backOf(name) {
  const pack = packCalled(name);
  return pack && pack.back ? pictureUrl(pack, "") : "";
}
