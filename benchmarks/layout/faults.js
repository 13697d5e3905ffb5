// @ts-check
// Runs in a page before its own scripts. It hands the page recorded views, and measures what the page makes of them.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/** @typedef {{ box: Box, x: boolean, y: boolean }} Frame */
/**
 * @typedef {object} Demands
 * @property {number} smallest The least height of text, in pixels.
 * @property {boolean} touched Somebody can scroll it.
 * @property {string} needed Selects what must be in view without scrolling.
 * @property {string} thumbed Selects what a thumb must reach.
 */

const SLACK = 2;
const LONGEST_WORD = 11;
const FINGERTIP = 32;
/** @type {Set<StandInStream>} */
const streams = new Set();
let fetching = 0;

class StandInStream extends EventTarget {
  /** @type {((event: Event) => void) | null} */
  onmessage = null;
  beat = setInterval(() => this.dispatchEvent(new Event("heartbeat")), 500);

  constructor() {
    super();
    this.addEventListener("message", (event) => this.onmessage?.(event));
    streams.add(this);
  }

  close() {
    clearInterval(this.beat);
    streams.delete(this);
  }
}

const realFetch = fetch;
/** @type {typeof fetch} */
async function countedFetch(...request) {
  fetching++;
  try {
    const response = await realFetch(...request);
    return new Response(await response.blob(), response);
  } finally {
    // The page has yet to read the reply.
    setTimeout(() => fetching--, 20);
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, 4));

/** A page whose scripts fail never does. */
async function listening() {
  for (let tries = 0; !streams.size && tries < 5000; tries++) await pause();
}

async function settled() {
  do await pause();
  while (fetching || [...document.images].some((image) => !image.complete && image.loading !== "lazy"));
}

/** @param {Box} a @param {Box} b @returns {Box} */
const common = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
const hasArea = (/** @type {Box} */ box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;
/** @param {Box} box @param {Box} frame */
const sticksOut = (box, frame) => ({
  x: box.left < frame.left - SLACK || box.right > frame.right + SLACK,
  y: box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK,
});
const isShown = (/** @type {Element} */ element) =>
  element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen");
const named = (/** @type {Element} */ element) =>
  `${element.localName}.${element.classList[0] ?? ""} “${(element.ariaLabel || element.textContent || "").slice(0, 30)}”`;

/** Only a word too long for any line may be broken. @param {Node} text */
function breaksAWord(text) {
  const range = document.createRange();
  return [...(text.textContent ?? "").slice(0, 120).matchAll(/\p{L}+/gu)].some(({ 0: word, index }) => {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const lines = new Set([...range.getClientRects()].filter(({ width }) => width).map(({ top }) => Math.round(top)));
    return word.length <= LONGEST_WORD && lines.size > 1;
  });
}

/** @param {Demands} demands @returns {string[]} */
function layoutFaults({ smallest, touched, needed, thumbed }) {
  const root = /** @type {Element} */ (document.querySelector("dialog[open]") ?? document.getElementById("app"));
  /** @type {Set<string>} */
  const faults = new Set();
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  /** @type {Map<Element | null, Frame[]>} */
  const known = new Map([[null, [{ box: screen, x: false, y: touched }]]]);

  /**
   * What clips an element's content, from the inside out, and whether it scrolls to the rest.
   * @param {Element | null} element @returns {Frame[]}
   */
  function frames(element) {
    let found = known.get(element);
    if (found || !element) return found ?? [];
    const { overflowX, overflowY, position } = getComputedStyle(element);
    const scrolls = (/** @type {string} */ overflow) =>
      /auto|scroll/.test(overflow) && (touched || element.hasAttribute("data-turning"));
    found = frames(position === "fixed" ? null : element.parentElement);
    if (overflowY !== "visible")
      found = [{ box: element.getBoundingClientRect(), x: scrolls(overflowX), y: scrolls(overflowY) }, ...found];
    known.set(element, found);
    return found;
  }

  /** @type {{ box: Box, element: Element, source: Node }[]} */
  const marks = [];
  /** @param {Box} box @param {Element} element @param {Node} source */
  function mark(box, element, source) {
    for (const frame of frames(source === element ? element.parentElement : element)) {
      const out = sticksOut(box, frame.box);
      if ((out.x && !frame.x) || (out.y && !frame.y)) faults.add(`cut off: ${named(element)}`);
      if (frame.box !== screen) box = common(box, frame.box);
      if (!hasArea(box)) return;
    }
    marks.push({ box, element, source });
  }

  const [texts, range] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), document.createRange()];
  const verdict = root.querySelector(".stage.result .headline");
  const verdictSize = verdict && !touched ? parseFloat(getComputedStyle(verdict).fontSize) : Infinity;
  while (texts.nextNode()) {
    const [text, element] = [texts.currentNode, /** @type {Element} */ (texts.currentNode.parentElement)];
    if (!text.textContent?.trim() || element.closest(".card, select, textarea, title") || !isShown(element)) continue;
    const zoom = element instanceof SVGGraphicsElement ? (element.getScreenCTM()?.a ?? 1) : 1;
    const size = parseFloat(getComputedStyle(element).fontSize) * zoom;
    if (size < smallest - 0.1) faults.add(`too small: ${named(element)}`);
    if (size > verdictSize + 0.1) faults.add(`larger than the result: ${named(element)}`);
    range.selectNodeContents(text);
    if (range.getClientRects().length > 1 && breaksAWord(text)) faults.add(`broken word: ${named(element)}`);
    for (const { left, right, top, bottom } of range.getClientRects()) {
      // A line's box is taller than its letters, and may rightly overlap the next.
      const middle = (top + bottom) / 2;
      mark({ left, right, top: middle - size * 0.4, bottom: middle + size * 0.4 }, element, text);
    }
  }
  for (const picture of [...root.querySelectorAll(".card, .lobby img")].filter(isShown)) {
    const box = picture.getBoundingClientRect();
    if (box.width < smallest) faults.add(`too small: ${named(picture)}`);
    mark(box, picture, picture);
  }

  marks.sort((a, b) => a.box.top - b.box.top);
  for (const [place, a] of marks.entries())
    for (let next = place + 1; next < marks.length && marks[next].box.top < a.box.bottom; next++) {
      const b = marks[next];
      const areFanned = a.source === a.element && b.source === b.element;
      if (a.source !== b.source && !areFanned && hasArea(common(a.box, b.box)))
        faults.add(`overlap: ${named(a.element)} and ${named(b.element)}`);
    }

  for (const element of [...root.querySelectorAll(needed)].filter(isShown)) {
    const box = element.getBoundingClientRect();
    const isOut = frames(element.parentElement).some((frame) =>
      Object.values(sticksOut(box, frame.box)).includes(true),
    );
    if (isOut) faults.add(`out of view: ${named(element)}`);
  }
  for (const element of [...root.querySelectorAll(thumbed)].filter(isShown)) {
    const { top, width, height } = element.getBoundingClientRect();
    if (innerHeight > innerWidth && top < innerHeight * 0.4) faults.add(`out of reach: ${named(element)}`);
    if (Math.min(width, height) < FINGERTIP) faults.add(`too small to tap: ${named(element)}`);
  }
  if (document.documentElement.scrollWidth > innerWidth + SLACK)
    faults.add("cut off: the page is wider than the screen");
  return [...faults];
}

/** @param {string} data A view, if the page follows one. @param {Demands} demands @param {[string, string][]} detours What to tap, and the way back. */
async function faultsOf(data, demands, detours) {
  if (data && !streams.size) return ["the page does not listen for its view"];
  // By then the page has heard of a change of size.
  await new Promise(requestAnimationFrame);
  for (const stream of data ? streams : []) stream.dispatchEvent(new MessageEvent("message", { data }));
  await settled();
  const faults = layoutFaults(demands);
  for (const [there, back] of detours) {
    const button = /** @type {HTMLElement | null} */ (document.querySelector(there));
    if (!button || !isShown(button)) continue;
    const name = button.textContent;
    button.click();
    await settled();
    faults.push(...layoutFaults(demands).map((fault) => `${fault}, under ${name}`));
    /** @type {HTMLElement} */ (document.querySelector(back)).click();
  }
  return faults;
}

Object.assign(window, {
  SharedWorker: undefined,
  EventSource: StandInStream,
  fetch: countedFetch,
  listening,
  faultsOf,
});
