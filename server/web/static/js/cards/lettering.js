// @ts-check
// Fits a name into a box on a card, since SVG does not wrap text. Chromium 79 runs this.

import { h } from "../widgets/dom.js";

const LEADING = 1.08;
const SMALLEST = 3;
/** A word is broken only where keeping it whole would take letters smaller than this. */
const SMALLEST_FOR_WHOLE_WORDS = 5;
/** Chinese and Japanese have no spaces, and break after any character. */
const WORDS = /[\u3040-\u9fff][\s-]*|[^\s\u3040-\u9fff-]*[\s-]*/g;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, { size: number, lines: string[] }>} */
const fitted = new Map();

/** @param {string} text @param {number} room In ems. @param {boolean} breakWords */
function wrapped(text, room, breakWords) {
  const fits = (/** @type {string} */ line) => ruler.measureText(line.trim()).width <= room * 100;
  const words = text.match(WORDS) || [];
  const lines = [""];
  for (const piece of words.flatMap((word) => (breakWords && !fits(word) ? word.match(/\P{M}\p{M}*/gu) || [] : word))) {
    if (!lines[lines.length - 1] || fits(lines[lines.length - 1] + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.every(fits) ? lines.map((line) => line.trim()).filter(Boolean) : null;
}

/** @param {string} text @param {number} width @param {number} height @param {number} largest */
function fit(text, width, height, largest) {
  ruler.font = `700 100px ${getComputedStyle(document.documentElement).getPropertyValue("--serif")}`;
  for (let size = largest; ; size *= 0.94) {
    const lines = wrapped(text, width / size, size < SMALLEST_FOR_WHOLE_WORDS);
    const most = Math.max(1, Math.floor(height / size / LEADING));
    if (lines && lines.length <= most) return { size, lines };
    if (size < SMALLEST) return { size, lines: [...(lines || []).slice(0, most - 1), "…"] };
  }
}

/**
 * @param {string} text
 * @param {{ x?: number, y: number, width: number, height: number, largest: number }} box `x` and `y` are its middle.
 */
export function lettering(text, { x = 25, y, width, height, largest }) {
  const key = [width, height, largest, text].join();
  const { size, lines } = fitted.get(key) || fit(text, width, height, largest);
  fitted.set(key, { size, lines });
  const first = y + size * (0.34 - ((lines.length - 1) * LEADING) / 2);
  return lines.map((line, row) => h("text.name", { x, y: first + row * size * LEADING, "font-size": size }, line));
}
