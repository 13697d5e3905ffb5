// @ts-check
// The French pack's names and faces, on a card of 50 by 70. Chromium 79 runs this.

import { h } from "../widgets/dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
/** Each path fills a box of 20 by 21. @type {Record<string, { name: string, sign: string, path: string }>} */
export const SUITS = {
  S: {
    name: "spades",
    sign: "♠",
    path: "M10 0C7 5 0 8 0 13c0 5 6 6 9 2 0 3-1 4-3 6h8c-2-2-3-3-3-6 3 4 9 3 9-2 0-5-7-8-10-13z",
  },
  H: { name: "hearts", sign: "♥", path: "M10 21C7 15 0 12 0 6c0-7 9-7 10-1 1-6 10-6 10 1 0 6-7 9-10 15z" },
  D: { name: "diamonds", sign: "♦", path: "M10 0q4 6 9 10.5Q14 15 10 21 6 15 1 10.5 6 6 10 0z" },
  C: {
    name: "clubs",
    sign: "♣",
    path: "M7 8.5a4.7 4.7 0 1 1 6 0 4.7 4.7 0 1 1-2 6.5c0 3 1 4 3 6H6c2-2 3-3 3-6a4.7 4.7 0 1 1-2-6.5z",
  },
};
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
/** For each number, the heights of its pairs of pips and of its pips down the middle. @type {Record<string, number[][]>} */
const PIPS = {
  2: [[], [15, 55]],
  3: [[], [15, 35, 55]],
  4: [[15, 55], []],
  5: [[15, 55], [35]],
  6: [[15, 35, 55], []],
  7: [[15, 35, 55], [25]],
  8: [
    [15, 35, 55],
    [25, 45],
  ],
  9: [[11, 27, 43, 59], [35]],
  10: [
    [11, 27, 43, 59],
    [19, 51],
  ],
};
/** @type {Record<string, string>} */
const HEADWEAR = {
  J: "M20.5 17c0-4 3-5.5 6-5l4.5-3.5c.5 2-.5 4-2 5 1 1 1.5 2 1.5 3.5z",
  Q: "M20.5 17l-.8-4.5 3 1.5L25 9.5l2.3 4.5 3-1.5-.8 4.5z",
  K: "M20 17l-1-7.5 3.3 3L25 8l2.7 4.5 3.3-3-1 7.5z",
};
const JESTERS_CAP = "M15 42c0-6-2-10-7-8 1-8 9-9 13-3 0-7 2-12 4-15 2 3 4 8 4 15 4-6 12-5 13 3-5-2-7 2-7 8z";
/** In a joker's corner, by which it is known in a fan. */
const STAR = "M8.5 3l1.5 4.3h4.4l-3.5 2.8 1.3 4.4-3.7-2.6-3.7 2.6 1.3-4.4-3.5-2.8H7z";
const UPSIDE_DOWN = "rotate(180 25 35)";

export const isJoker = (/** @type {string} */ code) => code.endsWith("JOKER");
export const isRed = (/** @type {string} */ code) => /^(RED JOKER|(\w\w?)?[HD])$/.test(code);

/** @param {string} code */
function rankAndSuit(code) {
  const [, rank, suit] = /^(.*)(.)$/.exec(code) || [];
  return { rank, suit };
}

/** "king of spades". @param {string} code */
export function frenchName(code) {
  const { rank, suit } = rankAndSuit(code);
  return isJoker(code) ? code.toLowerCase() : `${RANK_NAMES[rank] || rank} of ${SUITS[suit].name}`;
}

/** "K♠". @param {string} code */
export function frenchText(code) {
  const { rank, suit } = rankAndSuit(code);
  return isJoker(code) ? code.toLowerCase() : `${rank}${SUITS[suit].sign}\ufe0e`;
}

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
function pip(suit, x, y, size, upright = true) {
  const transform = `translate(${x} ${y}) scale(${((upright ? 1 : -1) * size) / 20}) translate(-10 -10.5)`;
  return h("path", { d: SUITS[suit].path, transform });
}

const bothWaysUp = (/** @type {unknown} */ half) => [half, h("g", { transform: UPSIDE_DOWN }, half)];
/** A ten is squeezed into `width`. @param {string} rank @param {number} width */
const narrowed = (rank, width) => rank === "10" && { textLength: width, lengthAdjust: "spacingAndGlyphs" };

/** @param {string} code */
const joker = (code) => [
  h("path", { d: STAR }),
  h("path", { d: JESTERS_CAP }),
  [
    [8, 35],
    [25, 15],
    [42, 35],
  ].map(([cx, cy]) => h("circle.gilt", { cx, cy, r: 2.8 })),
  h("rect.gilt", { x: 14, y: 42, width: 22, height: 4, rx: 1.5 }),
  h("text.word", { x: 25, y: 61 }, code.split(" ")[0]),
];

/** @param {string} rank @param {string} suit */
function court(rank, suit) {
  const figure = [
    h("path", { d: "M15 35v-3c0-5 5-7 10-7s10 2 10 7v3z" }),
    h("circle.skin", { cx: 25, cy: 20, r: 4.4 }),
    h("path.gilt", { d: HEADWEAR[rank] }),
    h("g.paper", {}, pip(suit, 25, 30.5, 5)),
  ];
  return [
    h("rect.frame", { x: 14.5, y: 6, width: 21, height: 58, rx: 1.5 }),
    bothWaysUp(figure),
    h("path.gilt", { d: "M15 34.4h20v1.2H15z" }),
  ];
}

/** @param {string} rank @param {string} suit */
function withPips(rank, suit) {
  const index = bothWaysUp([h("text", { x: 7.4, y: 13.8, ...narrowed(rank, 11) }, rank), pip(suit, 7.4, 20.4, 7.2)]);
  if (rank === "A") return [index, pip(suit, 25, 35, 22)];
  if (HEADWEAR[rank]) return [index, court(rank, suit)];
  const [pairs, singles] = PIPS[rank];
  const size = pairs.length > 3 ? 7.8 : pairs.length ? 8.8 : 12;
  return [
    index,
    pairs.map((y) => [18.2, 31.8].map((x) => pip(suit, x, y, size, y <= 35))),
    singles.map((y) => pip(suit, 25, y, size, y <= 35)),
  ];
}

/** @param {string} rank @param {string} suit */
const largePrint = (rank, suit) => [
  h("text.large", { x: rank === "10" ? 18 : 15.5, y: 29, ...narrowed(rank, 29) }, rank),
  pip(suit, 41, 12, 11),
  pip(suit, 29, 50, 28),
];

/** @param {string} code @param {boolean} full With its pips, and not in large print. */
export function frenchFace(code, full) {
  const { rank, suit } = rankAndSuit(code);
  return isJoker(code) ? joker(code) : (full ? withPips : largePrint)(rank, suit);
}
