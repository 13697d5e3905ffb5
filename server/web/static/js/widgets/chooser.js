// @ts-check
// A row of choices that keeps to its room. When they do not all fit, the chosen and the recent ones stay, in their
// usual order, and the rest are behind a search. CSS gives a row its room, as `--lines`.

import { button } from "./controls.js";
import { afterEachDraw, h, render } from "./dom.js";
import { shortened } from "./names.js";

/**
 * @typedef {object} Choice
 * @property {string} label What it is searched and remembered by.
 * @property {unknown} words
 * @property {Record<string, unknown>} props
 * @property {() => unknown} choose
 * @property {boolean} [stays] It is folded away last, like a chosen one.
 */

/** @typedef {{ name: string, choices: Choice[] }} Row */

/** A row that is within both of these is never folded. */
const FEW = { choices: 5, letters: 60 };
export const UNNAMED = "Choices";
const MOST_IN_A_ROW = 24;
const MOST_WHEN_FOLDED = 9;
const MOST_REMEMBERED = 12;

/** Newest first. @param {string} name @returns {string[]} */
const recent = (name) => (localStorage.getItem(`upcard recent ${name}`) ?? "").split("\n");

/** @param {string} name @param {Choice} choice */
function take(name, { label, choose }) {
  const labels = [label, ...recent(name).filter((other) => other !== label)];
  localStorage.setItem(`upcard recent ${name}`, labels.slice(0, MOST_REMEMBERED).join("\n"));
  choose();
}

const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Those that have every word that was typed, whatever its case or accents. The ones that begin so come first.
 * @template T @param {T[]} items @param {string} typed @param {(item: T) => string} textOf
 */
export function matching(items, typed, textOf) {
  const words = plain(typed).split(/\s+/).filter(Boolean);
  const rank = (/** @type {T} */ item) => {
    const [text, wanted] = [`${plain(textOf(item))} `, words.join(" ")];
    return [text === `${wanted} `, text.startsWith(`${wanted} `), text.startsWith(wanted), true].indexOf(true);
  };
  const found = items.filter((item) => words.every((word) => plain(textOf(item)).includes(word)));
  return found.sort((a, b) => rank(a) - rank(b));
}

/** The search has a dialog of its own, since its row may itself be in one. */
const sheet = Object.assign(document.createElement("dialog"), { className: "search" });
/** @type {{ title: string, ids: string[], typed: string } | null} */
let search = null;
/** The rows on the page by their ids, and those of the draw that is under way. @type {Map<string, Row>[]} */
let [drawn, drawing] = [new Map(), new Map()];

/** @param {string} title @param {string[]} ids */
function beginSearch(title, ids) {
  search = { title, ids, typed: "" };
  document.body.append(sheet);
  drawSearch();
  if (search) sheet.showModal();
}

/** One search through all the rows in a part of the page. @param {string} title @param {string} selector */
export function searchAll(title, selector) {
  const rows = [...document.querySelectorAll(`${selector} .chooser`)];
  beginSearch(
    title,
    rows.map((row) => row.getAttribute("data-row") ?? ""),
  );
}

function endSearch() {
  search = null;
  sheet.close();
  sheet.remove();
  render(sheet, []);
}

function drawSearch() {
  if (!search) return;
  const current = search;
  const { title, ids, typed } = current;
  const rows = ids.flatMap((id) => drawn.get(id) ?? []);
  // Its row has gone from the page, as when a player has played meanwhile.
  if (!rows.length) return endSearch();
  const choices = rows.flatMap(({ name, choices }) => choices.map((choice) => ({ ...choice, name })));
  const rowOf = (/** @type {{ name: string }} */ { name }) => (rows.length > 1 && name !== UNNAMED ? name : "");
  const found = matching(choices, typed, (choice) => `${choice.label} ${rowOf(choice)}`.trim());
  const first = typed.trim() ? found.find(({ props }) => !props.disabled) : undefined;
  const pick = (/** @type {(typeof choices)[number]} */ choice) => {
    endSearch();
    take(choice.name, choice);
  };
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    current.typed = target.value;
    drawSearch();
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    // A second tap on a chosen one takes it off, but whoever types its name wants it.
    if (first) first.props["aria-pressed"] ? endSearch() : pick(first);
  };
  const item = (/** @type {(typeof choices)[number]} */ choice) =>
    button([choice.words, rowOf(choice) && h("small.whence", {}, " ", rowOf(choice))], () => pick(choice), {
      ...choice.props,
      class: choice === first ? "chip first" : "chip",
      "data-key": null,
    });
  // On a touch screen, the keyboard would cover the list.
  const types = !matchMedia("(pointer: coarse)").matches;
  const box = { "aria-label": "Search", placeholder: `Search: ${title}`, autocomplete: "off", autofocus: types };
  sheet.ariaLabel = title;
  render(sheet, [
    h("form.inline", { onsubmit }, h("input", { ...box, oninput }), button("Close", endSearch, { autofocus: !types })),
    h("div.found", {}, found.map(item)),
    !found.length && h("p.hint", { role: "status" }, `Nothing is called “${typed.trim()}”.`),
  ]);
}

sheet.oncancel = endSearch;
sheet.onclick = (event) => event.target === sheet && endSearch();
sheet.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = /** @type {HTMLElement[]} */ ([...sheet.querySelectorAll("input, .found :enabled")]);
  stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
};

/**
 * @param {string} name What is being chosen. Recent choices are kept under it.
 * @param {(Choice | object | false | null)[]} items Choices, and among them any other elements, which always stay.
 * @param {string} id Tells it from other rows of that name.
 * @param {boolean} isWhole It is never folded.
 */
export function chooser(name, items, id = name, isWhole = false) {
  const choices = /** @type {Choice[]} */ (items.filter((item) => item && "choose" in item));
  const lately = recent(name);
  const order = (/** @type {Choice} */ { label, props, stays }) =>
    stays ? -2 : props["aria-pressed"] ? -1 : [...lately, label].indexOf(label);
  // Of a row's chosen ones, the first matters more than anything that only stays.
  const chosen = choices.find(({ props }) => props["aria-pressed"]);
  const ranked = [...choices].sort((a, b) => Number(b === chosen) - Number(a === chosen) || order(a) - order(b));
  const inRow = (/** @type {(typeof items)[number]} */ item) => {
    const rank = ranked.indexOf(/** @type {Choice} */ (item));
    if (rank < 0) return item;
    const { words, props } = ranked[rank];
    // One that has a shortcut is there to be pressed by it, even while it is folded away.
    const isThere = rank < MOST_WHEN_FOLDED || choices.length <= MOST_IN_A_ROW || props["data-key"];
    return isThere && button(words, () => take(name, ranked[rank]), { ...props, "data-rank": rank });
  };
  const letters = shortened(choices.map(({ label }) => label).join("")).length;
  const isFew = isWhole || (choices.length <= FEW.choices && letters <= FEW.letters);
  drawing.set(id, { name, choices });
  const more = {
    key: "more",
    class: "more",
    "aria-haspopup": "dialog",
    "aria-label": `All ${choices.length}: ${name}`,
  };
  return h(
    "div.chips.chooser",
    { key: "chooser", "data-row": id, "data-choices": choices.length },
    items.map(inRow),
    !isFew && choices.length > 1 && button(`All ${choices.length}`, () => beginSearch(name, [id]), more),
  );
}

/** @param {HTMLElement} row */
function linesOf(row) {
  let [lines, bottom] = [0, -Infinity];
  for (const box of [...row.children].map((child) => child.getBoundingClientRect())) {
    if (box.height && box.top >= bottom - 1) [lines, bottom] = [lines + 1, box.bottom];
  }
  return lines;
}

/** First characters' names are shortened, and then as few choices go as will do. @param {HTMLElement} row @param {number} lines */
function fold(row, lines) {
  const all = Number(row.dataset.choices);
  const show = (/** @type {number} */ count) => {
    for (const child of /** @type {HTMLElement[]} */ ([...row.children]))
      child.hidden = child.matches(".more") ? count >= all : Number(child.dataset.rank) >= count;
    return linesOf(row) <= lines;
  };
  for (const isTight of [false, true]) {
    row.toggleAttribute("data-tight", isTight);
    if (all <= MOST_IN_A_ROW && show(all)) return;
  }
  if (!row.querySelector(".more")) return;
  let [fits, overflows] = [1, Math.min(all, MOST_WHEN_FOLDED + 1)];
  while (overflows - fits > 1) {
    const count = (fits + overflows) >> 1;
    if (show(count)) fits = count;
    else overflows = count;
  }
  show(fits);
}

/** What each box held when its rows were folded. @type {WeakMap<Element, unknown[]>} */
const folded = new WeakMap();

/**
 * A box with `data-folds` that overflows is marked `data-crowded`, and then its rows give up lines until it fits.
 * If that is not enough, the mark is "full".
 */
function foldRows() {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".chooser")]);
  const boxOf = (/** @type {HTMLElement} */ row) => row.closest("[data-folds]") ?? row;
  for (const box of new Set(rows.map(boxOf))) {
    const own = rows.filter((row) => boxOf(row) === box);
    const choices = own.flatMap((row) =>
      [...row.children].flatMap((each) => [each, each.getAttribute("data-rank"), each.ariaPressed]),
    );
    const held = () => [innerWidth, innerHeight, box.clientWidth, box.clientHeight, box.textContent, ...choices];
    const before = folded.get(box);
    if (before?.length === held().length && held().every((each, place) => each === before[place])) continue;
    const room = own.map((row) => Number(getComputedStyle(row).getPropertyValue("--lines")) || 2);
    const usual = Math.max(...room);
    box.removeAttribute("data-crowded");
    for (let most = usual + 1; most >= 0; most -= 1) {
      if (most <= usual) box.setAttribute("data-crowded", most ? "" : "full");
      for (const [place, row] of own.entries()) fold(row, Math.min(most || 1, room[place]));
      if (box === own[0] || box.scrollHeight <= box.clientHeight + 1) break;
    }
    folded.set(box, held());
  }
}

afterEachDraw(() => {
  [drawn, drawing] = [drawing, new Map()];
  drawSearch();
  foldRows();
});
