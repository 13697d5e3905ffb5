// @ts-check
// Makes the content of each region fit the room that the page gives it. It keeps to the syntax of Chromium 79.
//
// A region shrinks its text, never below the page's `--least`, and folds what matters least. A fold is a word in
// `data-folded`, to which a style sheet gives a meaning. Three are worked out here: "window" keeps the items of a
// `data-list` that are nearest to its current one, "pages" lets a `data-pages` scroll, and "beside" is tried on the
// stage at every step. If all that is not enough, the whole region scrolls.

import { afterEachDraw, h } from "./dom.js";

/** Down to this share of its full size, text shrinks before anything is folded. */
const COMFORTABLE = 0.8;
/** In em. */
const [SMALL_CARD, WIDEST_CARD] = [2.2, 6.2];
/** More than these on one side are better in two rows than small. */
const CARDS_IN_A_ROW = 5;
const FEWEST_LINES = 3;
const PAGE_MS = 12000;

/**
 * @param {string} tag
 * @param {{ early?: string, late?: string, card?: number } & Record<string, unknown>} props The folds, in the order
 * in which they are made: `early` ones to keep the text comfortable, and `late` ones once it can shrink no more.
 * Cards are at least `card` em wide, and take the room that the text leaves.
 * @param {unknown} content One element.
 */
export function region(tag, { early = "", late = "", card, ...props }, content) {
  return h(`${tag}.region`, { ...props, "data-early": early, "data-late": late, "data-least-card": card }, content);
}

/** Sets the largest whole number that fits, or else the lowest. @param {number} low @param {number} high @param {(number: number) => boolean} fitsAt */
function largest(low, high, fitsAt) {
  if (high > low && fitsAt(high)) return;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fitsAt(middle)) low = middle;
    else high = middle;
  }
  fitsAt(low);
}

/** Those after the current item come first, since they have yet to act. @param {Element} list @param {number} count */
function showOnly(list, count) {
  const items = [...list.children];
  const current = items.findIndex((item) => item.getAttribute("aria-current") === "true");
  const first = Math.max(0, Math.min(current, items.length - count));
  const after = items.length - first - count;
  for (const [place, item] of items.entries())
    item.toggleAttribute("data-away", place < first || place >= first + count);
  list.setAttribute("data-before", first > 0 ? `${first} before` : "");
  list.setAttribute("data-after", after > 0 ? `and ${after} more` : "");
}

/** @param {Element} element @param {boolean} scrolls */
function letScroll(element, scrolls) {
  element.toggleAttribute("data-turning", scrolls);
  if (scrolls) element.setAttribute("tabindex", "0");
  else element.removeAttribute("tabindex");
}

/** @param {HTMLElement} box */
function fit(box) {
  const content = /** @type {HTMLElement} */ (box.firstElementChild);
  const [list, paged] = [box.querySelector("[data-list]"), [...box.querySelectorAll("[data-pages]")]];
  let leastCard = Number(box.dataset.leastCard || 0);
  const set = (/** @type {string} */ name, /** @type {number | string} */ value) =>
    box.style.setProperty(name, String(value));
  // Offsets, unlike scroll sizes, are not thrown by the animations of the reveal.
  const fits = () => content.offsetHeight <= box.clientHeight + 1 && content.offsetWidth <= box.clientWidth + 1;
  const fontSize = () => parseFloat(getComputedStyle(content).fontSize);

  let percent = 0;
  /** @type {string[]} */
  let folds = [];
  const fold = (/** @type {string[]} */ wanted) => {
    folds = wanted;
    box.dataset.folded = folds.join(" ");
    if (list) showOnly(list, folds.includes("window") ? 1 : list.children.length);
  };
  const foldTo = (/** @type {string[]} */ wanted) => {
    fold(wanted);
    return fits();
  };
  const scaleTo = (/** @type {number} */ wanted) => {
    percent = wanted;
    set("--scale", percent / 100);
    if (leastCard) set("--card", `${leastCard * fontSize()}px`);
    return fits();
  };
  const fitsEitherWay = (/** @type {string[]} */ wanted) =>
    foldTo(wanted) || (box.matches(".stage") && foldTo([...wanted, "beside"])) || foldTo(wanted);
  const foldUntilItFits = (names = "") =>
    fitsEitherWay(folds) || names.split(" ").some((name) => fitsEitherWay([...folds, name]));

  letScroll(box, false);
  set("--page-lines", FEWEST_LINES);
  fold([]);
  if (!scaleTo(100)) {
    scaleTo(COMFORTABLE * 100);
    let settled = 0;
    if (!foldUntilItFits(box.dataset.early)) {
      settled = folds.length;
      leastCard = Math.min(leastCard, SMALL_CARD);
      scaleTo(20);
      if (!foldUntilItFits(box.dataset.late)) letScroll(box, true);
    }
    const isWindowed = list && folds.includes("window");
    const isPaged = paged.length > 0 && folds.includes("pages");
    if (isWindowed)
      largest(1, list.children.length, (count) => {
        showOnly(list, count);
        return fits();
      });
    if (isPaged)
      largest(FEWEST_LINES, 40, (lines) => {
        set("--page-lines", lines);
        return fits();
      });
    // A later fold may have made room for what an earlier one took.
    for (const name of isWindowed || isPaged || !fits() ? [] : folds.slice(settled, -1).reverse()) {
      const before = folds;
      if (!foldTo(folds.filter((other) => other !== name))) foldTo(before);
    }
    largest(percent / 2, 50, (half) => scaleTo(half * 2));
  }
  if (leastCard) {
    const em = fontSize();
    // Larger cards are not worth a row more.
    const items = /** @type {HTMLElement[]} */ (list ? [...list.children] : []);
    const hands = [...box.querySelectorAll(".side-cards")].filter(
      (hand) => hand.children.length <= CARDS_IN_A_ROW && !hand.querySelector(".die"),
    );
    const rowsOf = (/** @type {Element} */ hand) =>
      Math.floor(hand.clientHeight / (hand.children[0].clientHeight || Infinity));
    const rows = () =>
      hands.reduce((sum, hand) => sum + rowsOf(hand), new Set(items.map((item) => item.offsetTop)).size);
    const rowsBefore = rows();
    largest(Math.floor(leastCard * 10), WIDEST_CARD * 10, (tenths) => {
      set("--card", `${(tenths / 10) * em}px`);
      return fits() && rows() <= rowsBefore;
    });
  }
  for (const each of paged) letScroll(each, folds.includes("pages") && each.scrollHeight > each.clientHeight + 2);
}

/** What each region held, and in what room, when it was last fitted. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/** @param {Element} box */
function circumstances(box) {
  const current = box.querySelector('[aria-current="true"]');
  const held = [box.getElementsByTagName("*").length, box.textContent, current && current.textContent];
  return [innerWidth, innerHeight, box.clientWidth, box.clientHeight, ...held].join();
}

const watching = new ResizeObserver(() => requestAnimationFrame(fitAll));

/** One region's size changes the room of another, so it goes round until all are at rest. The stage gives way last. */
function fitAll() {
  const boxes = /** @type {HTMLElement[]} */ ([
    ...document.querySelectorAll(".region:not(.stage)"),
    ...document.querySelectorAll(".region.stage"),
  ]);
  for (let round = 0, changed = true; changed && round < 3; round++) {
    changed = false;
    for (const box of boxes) {
      if (fitted.get(box) === circumstances(box)) continue;
      if (!fitted.has(box)) watching.observe(box);
      fit(box);
      fitted.set(box, circumstances(box));
      changed = true;
    }
  }
}

/** For a screen that nobody touches: whatever scrolls shows its next page now and then, and then its first again. */
export function turnPages() {
  /** @type {WeakMap<Element, { text: string | null, since: number }>} */
  const shown = new WeakMap();
  setInterval(() => {
    for (const element of document.querySelectorAll("[data-turning]")) {
      const { scrollTop, scrollHeight, clientHeight, textContent: text } = element;
      const last = shown.get(element);
      const isSame = last && last.text === text;
      if (isSame && Date.now() - last.since < PAGE_MS) continue;
      // The last line of one page is the first of the next.
      const step = Math.max(clientHeight / 2, clientHeight - parseFloat(getComputedStyle(element).lineHeight));
      element.scrollTop = isSame && scrollTop + clientHeight < scrollHeight - 2 ? scrollTop + step : 0;
      shown.set(element, { text, since: Date.now() });
    }
  }, 1000);
}

afterEachDraw(fitAll);
