// @ts-check
// Cards of any pack, in words and drawn as cards. The TV's page loads this, so it keeps to the syntax of Chromium 79.

import { h } from "../widgets/dom.js";
import { frenchFace, frenchName, frenchText, isRed } from "./french.js";
import { DRAWN, namedFace, RIBBON, suited, turned } from "./named.js";
import { backOf, FRENCH, faceName, isReversed, packCalled, packName, packsInPlay, pictureOf } from "./packs.js";

const POKER_SHAPE = 5 / 7;
const NO_FACES = new Map([
  ["back", "face-down card"],
  ["none", "no card"],
]);
const LATTICE =
  "M5 20L20 5M5 35L35 5M5 50L45 10M5 65L45 25M20 65l25-25M35 65l10-10M30 5l15 15M15 5l30 30M5 10l40 40M5 25l40 40M5 40l25 25M5 55l10 10";

/** A card whose face is not known is taken to be of the game's first pack. @param {string | null} code */
function packOf(code) {
  const [first] = packsInPlay();
  return code && !NO_FACES.has(code) ? packName(code) : first ? first.name : FRENCH;
}

/** Its width over its height. @param {string | null} code */
export function cardShape(code) {
  const name = packOf(code);
  const pack = name !== FRENCH && (DRAWN.get(name) || packCalled(name));
  return pack ? pack.shape : POKER_SHAPE;
}

/** @param {string} code @param {(code: string) => string} french */
function inWords(code, french) {
  if (packName(code) === FRENCH) return NO_FACES.get(code) || french(code);
  return faceName(code) + (isReversed(code) ? " reversed" : "");
}

/** As it is spoken. @param {string | null} code */
export const cardName = (code) => (code ? inWords(code, frenchName) : "unread card");

/** As it is written. @param {string | null} code */
export const cardText = (code) => (code ? inWords(code, frenchText) : "?");

/** "K♠ 7♥", or "The Fool, The Tower reversed". @param {(string | null)[]} codes */
export function cardsText(codes) {
  const names = codes.map(cardText);
  if (codes.every((code) => !code || packName(code) === FRENCH)) return names.join(" ");
  return names.join(names.some((name) => name.includes(",")) ? "; " : ", ");
}

/** @param {number} height */
const paper = (height) => h("rect.paper", { width: 50, height, rx: 4 });

/** The rim sets a card with a dark border off from the page. @param {string} href @param {number} height */
const photo = (href, height) => [
  h("image", { href, width: 50, height, preserveAspectRatio: "none" }),
  h("rect.rim", { x: 0.3, y: 0.3, width: 49.4, height: height - 0.6, rx: 3.7 }),
];

/** A reversed one is made smaller, so that the ribbon covers none of it. @param {string} code @param {string} href @param {number} height */
function taughtFace(code, href, height) {
  if (!isReversed(code)) return photo(href, height);
  const scale = 1 - RIBBON / height;
  const transform = `translate(${25 * (1 - scale)}) scale(${scale})`;
  return [paper(height), h("g", { transform }, turned(code, height / 2, photo(href, height)))];
}

/** @param {string} pack @param {number} height */
function back(pack, height) {
  if (backOf(pack)) return photo(backOf(pack), height);
  return h(
    "g",
    { transform: `scale(1 ${height / 70})` },
    h("rect.pattern", { x: 3, y: 3, width: 44, height: 64, rx: 2.5 }),
    h("path.lattice", { d: `${LATTICE}M5 5h40v60H5z` }),
    h("path.pattern", { d: "M25 17l13 18-13 18-13-18z" }),
    h("path.emblem", { d: "M25 20l11 15-11 15-11-15zm0 7l-6 8 6 8 6-8z" }),
  );
}

/** @param {number} height */
const ribbon = (height) =>
  h(
    "g.ribbon",
    { transform: `translate(0 ${height - RIBBON})` },
    h("path", { d: `M0 0h50v${RIBBON - 4}q0 4-4 4H4q-4 0-4-4z` }),
    h("text", { x: 25, y: RIBBON - 2.3 }, "Reversed"),
  );

/** @param {string | null} code @param {number} height @param {boolean} full */
function face(code, height, full) {
  if (code === "back") return back(packOf(code), height);
  if (!code || code === "none") return h("text.large", { x: 25, y: height / 2 + 11 }, code ? "×" : "?");
  const isFrench = packName(code) === FRENCH;
  // On a small card, a large index is easier to read than a picture.
  const picture = (full || !(isFrench || suited(code))) && pictureOf(code);
  return [
    isFrench ? frenchFace(code, full) : namedFace(code, height, full),
    picture && taughtFace(code, picture, height),
    isReversed(code) && ribbon(height),
  ];
}

/** @param {string | null} code @param {object} props @param {boolean} full */
function drawing(code, props, full) {
  const shape = cardShape(code);
  const height = +(50 / shape).toFixed(1);
  const label = { role: "img", "aria-label": cardName(code), "data-card": code };
  return h(
    "svg.card",
    { viewBox: `0 0 50 ${height}`, class: isRed(code || "") && "red", "--shape": shape, ...label, ...props },
    h(
      "g.print",
      {},
      paper(height),
      face(code, height, full),
      full && code !== "back" && h("g.cover", {}, paper(height), back(packOf(code), height)),
    ),
  );
}

/** A small card, in large print. `code` is a card's, "back", or null for one in doubt. @param {string | null} code */
export const card = (code, props = {}) => drawing(code, props, false);

/** A card with its pips, and with a back that shows for a moment as it is turned. @param {string | null} code */
export const fullCard = (code, props = {}) => drawing(code, props, true);
