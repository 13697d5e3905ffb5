// Cards, drawn as cards.

import { h } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = {
  S: { name: "spades", sign: "♠", path: "M10 0C7 5 0 8 0 13c0 5 6 6 9 2 0 3-1 4-3 6h8c-2-2-3-3-3-6 3 4 9 3 9-2 0-5-7-8-10-13z" },
  H: { name: "hearts", sign: "♥", path: "M10 21C7 15 0 12 0 6c0-7 9-7 10-1 1-6 10-6 10 1 0 6-7 9-10 15z" },
  D: { name: "diamonds", sign: "♦", path: "M10 0q4 6 9 10.5Q14 15 10 21 6 15 1 10.5 6 6 10 0z" },
  C: { name: "clubs", sign: "♣", path: "M7 8.5a4.7 4.7 0 1 1 6 0 4.7 4.7 0 1 1-2 6.5c0 3 1 4 3 6H6c2-2 3-3 3-6a4.7 4.7 0 1 1-2-6.5z" },
};
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
const OTHERS = { JOKER: "joker", "RED JOKER": "red joker", "BLACK JOKER": "black joker", back: "face-down card", none: "no card" };
const STAR = "M25 14l4.5 11 12 1-9 8 3 12L25 39.5 14.5 46l3-12-9-8 12-1z";

export function cardName(code) {
  if (!code) return "unread card";
  const rank = code.slice(0, -1);
  return OTHERS[code] || `${RANK_NAMES[rank] || rank} of ${SUITS[code.slice(-1)].name}`;
}

export const cardText = (code) => OTHERS[code] || `${code.slice(0, -1)}${SUITS[code.slice(-1)].sign}\ufe0e`;
export const isRed = (code) => /^RED|[HD]$/.test(code || "");

function face(code) {
  if (code === "back") {
    return [h("rect.pattern", { x: 4, y: 4, width: 42, height: 62, rx: 2 }), h("path.emblem", { d: "M25 14l14 21-14 21-14-21zm0 10l-7 11 7 11 7-11z" })];
  }
  if (/JOKER/.test(code)) return [h("path", { d: STAR }), h("text.word", { x: 25, y: 61 }, code.split(" ")[0])];
  if (!code || code === "none") return h("text", { x: 25, y: 46 }, code ? "×" : "?");
  return [h("text", { x: 25, y: 31 }, code.slice(0, -1)), h("path", { d: SUITS[code.slice(-1)].path, transform: "translate(12 37) scale(1.3)" })];
}

/** `code` is a card's code, "back", or null for one that is in doubt. */
export function card(code, props = {}) {
  const label = { role: "img", "aria-label": cardName(code), "data-card": code };
  return h("svg.card", { viewBox: "0 0 50 70", class: isRed(code) && "red", ...label, ...props }, h("rect.paper", { width: 50, height: 70, rx: 4 }), face(code));
}
