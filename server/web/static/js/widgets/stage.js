// @ts-check
// The result or the task in hand, as every page shows it. It keeps to the syntax of Chromium 79, for the TV.

import { cardName, fullCard } from "../cards/cards.js";
import { h } from "./dom.js";
import { coloured } from "./party.js";

/** @import { Alternative, Board, Gauge, Member, Turn, Result, Side, View } from "../net/types.js" */

/** @type {Record<string, string>} */
const MARKS = { best: "★", good: "✓", "close-good": "✓", "close-bad": "✗", bad: "✗", worst: "✗✗", wild: "✦" };

export const signed = (/** @type {number} */ number) => `${number < 0 ? "−" : "+"}${Math.abs(number)}`;
export const latest = (/** @type {View} */ view) => view.results[view.results.length - 1];
export const cardsOf = (/** @type {Result} */ result) => result.sides.flatMap((each) => each.cards);
export const mark = (/** @type {string} */ tone) => MARKS[tone] && h("span.mark", { "aria-hidden": true }, MARKS[tone]);
export const stakes = (/** @type {string} */ text) => text && h("div.stakes", {}, h("span", {}, "At stake "), text);

const houseRule = (/** @type {boolean} */ is) => is && h("span.house-rule", {}, "house rule");
const shownCards = (/** @type {Side} */ { cards, backs, passed }) => [
  ...cards,
  ...Array(backs).fill("back"),
  ...passed,
];
/** @param {(string | null)[]} cards */
export const fanned = (cards) =>
  h(
    "span.fan",
    { "--cards": Math.max(cards.length, 1) },
    cards.length
      ? cards.map((code, place) => fullCard(code, { key: `${place} ${code}`, "--place": place }))
      : h("span.vacant", {}),
  );

/** @param {number} count */
function grid(count) {
  const rows = count > 24 ? 3 : count > 5 ? 2 : 1;
  return { rows, columns: Math.max(1, Math.ceil(count / rows)) };
}

/** @param {Side} each */
function side(each) {
  const cards = shownCards(each).map((code, place) =>
    fullCard(code, {
      key: `${place} ${code}`,
      "--place": place,
      "data-passed": place >= each.cards.length + each.backs,
    }),
  );
  return h(
    "div.side",
    { key: each.side, "data-side": each.side, "--columns": grid(cards.length).columns, ...coloured(each.label) },
    each.label && h("div.side-name", {}, each.label),
    h("div.side-cards", {}, cards.length ? cards : h("div.vacant", {})),
    each.label && h("div.total", {}, each.total === null ? "\u00a0" : each.total),
  );
}

/** The fullest side sets the size of every card. @param {Side[]} list */
function sides(list) {
  const grids = list.map((each) => grid(shownCards(each).length));
  const most = (/** @type {"rows" | "columns"} */ key) => Math.max(1, ...grids.map((each) => each[key]));
  return h(
    "div.sides",
    { "--sides": list.length, "--most-rows": most("rows"), "--most-columns": most("columns") },
    list.map(side),
  );
}

/** @param {Gauge} gauge */
function gauge({ margin, clear, wild }) {
  const reach = wild * 1.5;
  const x = (/** @type {number} */ value) => 300 + (Math.max(-reach, Math.min(reach, value)) / reach) * 270;
  const edges = [-reach, 0.5 - wild, 0.5 - clear, -0.5, clear - 0.5, wild - 0.5, reach].map(x);
  const bands = ["worst", "bad", "close-bad", "close-good", "good", "best"].map((tone, band) =>
    h("rect", {
      "data-tone": tone,
      x: edges[band] + 1,
      y: 34,
      width: Math.max(0, edges[band + 1] - edges[band] - 2),
      height: 10,
      rx: 3,
    }),
  );
  const needle = h(
    "g.needle",
    { "--x": `${x(margin)}px` },
    h("text", { y: 19 }, margin && signed(margin)),
    h("path", { d: "M-7 24h14L0 36z" }),
  );
  return h(
    "svg.gauge",
    { viewBox: "0 0 600 46", role: "img", "aria-label": `Margin ${signed(margin)}` },
    bands,
    needle,
  );
}

/** @param {Alternative} meaning */
function meaning({ label, text, tone, chosen }) {
  return h(
    "li",
    { "data-tone": tone, class: chosen && "chosen" },
    h("span", {}, label, chosen && " (counts)"),
    h("strong", {}, text),
  );
}

/** @param {Result} result */
export function resultStage(result, { meanings = true, announcement = "", next = "" } = {}) {
  const title = !result.sides.some(({ label }) => label === result.title) && result.title;
  return h(
    "section.stage.result",
    { key: result.id, "data-tone": result.tone, "aria-label": "Result", ...coloured(result.character) },
    h(
      "div.heading",
      {},
      h("div.title", {}, title, result.secret && " · secret", houseRule(result.house_rule)),
      result.question && h("div.question", {}, `“${result.question}”`),
      stakes(result.stakes),
    ),
    sides(result.sides.filter((each) => each.label || each.cards.length)),
    h(
      "div.verdict",
      { key: result.headline },
      result.line && h("div.line", {}, result.line),
      result.headline && h("div.headline", {}, mark(result.tone), result.headline),
      result.text && h("div.story", { class: result.text.length > 240 && "long" }, result.text),
      result.gauge && gauge(result.gauge),
      meanings && result.meanings.length > 0 && h("ul.meanings", {}, result.meanings.map(meaning)),
      [result.advice, announcement, next].map((text) => text && h("div.prompt", {}, text)),
    ),
  );
}

/** Where cards are held up, it says whose are next, and nothing of laying or turning them. @param {View} view */
export function prompt({ task, holding }) {
  const lines = holding ? [!holding.alone && task.prompt, holding.prompt] : [task.prompt];
  return lines.map((text) => text && h("div.prompt", {}, text));
}

export const hasCards = (/** @type {Turn[]} */ order) => order.some(({ cards }) => cards);

/** Everyone's cards, in the order in which they act. Those who still wait come last. @param {Turn[]} order */
function wholeRound(order) {
  const rows = Math.ceil(order.length / (order.length > 14 ? 10 : 7));
  const columns = Math.ceil(order.length / rows);
  const widest = Math.max(1, ...order.map(({ cards }) => (cards || []).length));
  const place = (/** @type {Turn} */ { id, name, value, current, cards }) =>
    h(
      "li",
      { key: id, "aria-current": current, ...coloured(id) },
      fanned(cards || []),
      h("span.side-name", {}, current && "▶ ", name),
      value && h("small", {}, value),
    );
  const size = Math.min([4.2, 3.3, 1.7][rows - 1] || 1.1, 28 / columns / (1 + (widest - 1) * 0.4));
  return h("ol.round", { "aria-label": "This round", "--columns": columns, "--size": `${size}em` }, order.map(place));
}

/** @param {View} view @param {Member} member */
function member(view, { id, name, status, passed, result: resultId, cards, current }) {
  const result = view.results.find((each) => each.id === resultId);
  const tone = passed === null ? "neutral" : passed ? "good" : "bad";
  return h(
    "li",
    { key: id, "data-tone": tone, "aria-current": current, ...coloured(id) },
    h("span.side-name", {}, name),
    fanned(result ? result.sides[0].cards : cards),
    h("strong", { key: status }, mark(tone), status),
    h(
      "small",
      {},
      result
        ? [result.sides[0].total || result.total, passed !== null && result.headline.toLowerCase()]
            .filter(Boolean)
            .join(" · ")
        : "\u00a0",
    ),
  );
}

/** Who has passed a group's task, and who has yet to play. @param {View} view @param {Board} board */
function boardStage(view, { title, headline, tone, members, over, against, house_rule }) {
  const laid = against && shownCards(against).length > 0 && against;
  const rows = members.length > 6 ? 2 : 1;
  const layout = { "--columns": Math.ceil(members.length / rows), "--size": `${(laid ? 2.9 : 4) / rows ** 0.7}em` };
  return h(
    "section.stage.group",
    { key: "group", "data-tone": tone, class: over && "result", "aria-label": "The group" },
    h(
      "div.heading",
      {},
      h("div.title", {}, title, houseRule(house_rule)),
      stakes(over ? latest(view).stakes : view.task.stakes),
    ),
    h(
      "div.facing",
      layout,
      laid &&
        h(
          "div.against",
          {},
          h("span.side-name", {}, laid.label),
          fanned(shownCards(laid)),
          h("span.total", {}, laid.total),
        ),
      h(
        "ul.members",
        { class: rows > 1 && "crowd" },
        members.map((each) => member(view, each)),
      ),
    ),
    h("div.verdict", { key: headline }, headline && h("div.headline", {}, mark(tone), headline), !over && prompt(view)),
  );
}

/** @param {View} view */
function taskStage(view) {
  const { task, announcement } = view;
  const laid = task.sides.some((each) => each.cards.length || each.backs);
  const headline = task.headline || announcement;
  const idle = h(
    "div.idle",
    { "aria-hidden": true },
    ["back", "back", "back"].map((code) => fullCard(code)),
  );
  return h(
    "section.stage.task",
    { key: "task", "aria-label": "Task", ...coloured(task.character, task.title) },
    h(
      "div.heading",
      {},
      h("div.title", {}, !(laid && task.title === task.sides[0].label) && task.title, houseRule(task.house_rule)),
      stakes(task.stakes),
    ),
    hasCards(task.order) ? wholeRound(task.order) : laid ? sides(task.sides) : idle,
    h("div.verdict", {}, headline && h("div.headline", { class: !task.headline && "quiet" }, headline), prompt(view)),
  );
}

/** @param {View} view @param {{ meanings?: boolean }} [options] */
export function stage(view, options) {
  if (view.task.board) return boardStage(view, view.task.board);
  if (view.stage !== "result") return taskStage(view);
  return resultStage(latest(view), { announcement: view.announcement, next: view.task.next, ...options });
}

/** @type {string | undefined} */
let announced;

/** Tells screen readers of each new or changed result, and returns its words. The result on loading is not new. @param {View} view */
export function announce(view) {
  const [result, board] = [latest(view), view.task.board];
  const outcome = result && (result.headline || cardsOf(result).map(cardName).join(", "));
  const words = result ? [result.name, result.line, outcome, result.text].filter(Boolean).join(". ") : "";
  const earlier = announced;
  announced = `${result && result.id} ${words}`;
  if (earlier === undefined || earlier === announced || !words) return "";
  const spoken = board && board.headline ? `${words}. ${board.headline}` : words;
  /** @type {HTMLElement} */ (document.getElementById("announcer")).textContent = spoken;
  return spoken;
}
