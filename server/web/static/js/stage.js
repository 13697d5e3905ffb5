// The result or the task in hand, as every page shows it.

import { card, cardName } from "./cards.js";
import { h } from "./dom.js";

const MARKS = { best: "★", good: "✓", "close-good": "✓", "close-bad": "✗", bad: "✗", worst: "✗✗", wild: "✦" };
const READER_STATES = {
  waiting: "Waiting for cards",
  "hand in view": "Hand in view",
  reading: "Reading",
  settled: "Settled",
  starting: "Starting the camera",
  "no camera": "No camera",
};

export const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number)}`;
export const latest = (view) => view.results[view.results.length - 1];
export const cardsOf = (result) => result.sides.flatMap((each) => each.cards);
export const mark = (tone) => MARKS[tone] && h("span.mark", { "aria-hidden": true }, MARKS[tone]);

export function readerState({ state, paused, lost }) {
  return h("span.reader", { "data-state": state }, paused ? "Paused for set-up" : lost ? "Camera lost" : READER_STATES[state]);
}

const shownCards = ({ cards, backs, passed }) => [...cards, ...Array(backs).fill("back"), ...passed];

function grid(count) {
  const rows = count > 24 ? 3 : count > 5 ? 2 : 1;
  return { rows, columns: Math.max(1, Math.ceil(count / rows)) };
}

function side(each) {
  const cards = shownCards(each).map((code, place) => card(code, { key: `${place} ${code}`, "--place": place, "data-passed": place >= each.cards.length + each.backs }));
  return h(
    "div.side",
    { key: each.side, "data-side": each.side, "--columns": grid(cards.length).columns },
    each.label && h("div.side-name", each.label),
    h("div.side-cards", cards.length ? cards : h("div.vacant")),
    each.label && h("div.total", each.total === null ? "\u00a0" : each.total),
  );
}

/** The fullest side sets the size of every card. */
function sides(list) {
  const grids = list.map((each) => grid(shownCards(each).length));
  const most = (key) => Math.max(1, ...grids.map((each) => each[key]));
  return h("div.sides", { "--sides": list.length, "--most-rows": most("rows"), "--most-columns": most("columns") }, list.map(side));
}

function gauge({ margin, clear, wild }) {
  const reach = wild * 1.5;
  const x = (value) => 300 + (Math.max(-reach, Math.min(reach, value)) / reach) * 270;
  const edges = [-reach, 0.5 - wild, 0.5 - clear, -0.5, clear - 0.5, wild - 0.5, reach];
  const bands = ["worst", "bad", "close-bad", "close-good", "good", "best"].map((tone, band) =>
    h("rect", { "data-tone": tone, x: x(edges[band]) + 1, y: 34, width: Math.max(0, x(edges[band + 1]) - x(edges[band]) - 2), height: 10, rx: 3 }),
  );
  const needle = h("g.needle", { "--x": `${x(margin)}px` }, h("text", { y: 19 }, margin && signed(margin)), h("path", { d: "M-7 24h14L0 36z" }));
  return h("svg.gauge", { viewBox: "0 0 600 46", role: "img", "aria-label": `Margin ${signed(margin)}` }, bands, needle);
}

function meaning({ label, text, tone, chosen }) {
  return h("li", { "data-tone": tone, class: chosen && "chosen" }, h("span", label, chosen && " (counts)"), h("strong", text));
}

export function resultStage(result, { meanings = true, announcement = "", next = "" } = {}) {
  return h(
    "section.stage.result",
    { key: result.id, "data-tone": result.tone, "aria-label": "Result" },
    h("div.title", !result.sides.some(({ label }) => label === result.title) && result.title, result.secret && " · secret"),
    result.question && h("div.question", `“${result.question}”`),
    sides(result.sides.filter((each) => each.label || each.cards.length)),
    h(
      "div.verdict",
      { key: result.headline },
      result.line && h("div.line", result.line),
      result.headline && h("div.headline", mark(result.tone), result.headline),
      result.text && h("div.story", { class: result.text.length > 240 && "long" }, result.text),
      result.gauge && gauge(result.gauge),
      meanings && result.meanings.length > 0 && h("ul.meanings", result.meanings.map(meaning)),
      [result.advice, announcement, next].map((text) => text && h("div.prompt", text)),
    ),
  );
}

/** Where cards are held up, it says whose are next, and nothing of laying or turning them. */
function prompt({ task, holding }) {
  if (!holding) return h("div.prompt", task.prompt);
  return [!holding.alone && task.prompt, holding.prompt].map((text) => text && h("div.prompt", text));
}

const hasCards = (order) => order.some(({ cards }) => cards);

/** Everyone's cards, in the order in which they act. Those who still wait come last. */
function wholeRound(order) {
  const rows = Math.ceil(order.length / (order.length > 14 ? 10 : 7));
  const widest = Math.max(...order.map(({ cards }) => cards.length));
  const place = ({ id, name, value, current, cards }) =>
    h(
      "li",
      { key: id, "aria-current": current },
      h("span.held", cards.length ? cards.map((code, number) => card(code, { key: `${number} ${code}` })) : h("span.vacant")),
      h("span.side-name", current && "▶ ", name),
      value && h("small", value),
    );
  const size = Math.min([4.2, 2.9, 1.7][rows - 1] || 1.1, 28 / Math.ceil(order.length / rows) / Math.max(widest, 1));
  return h("ol.round", { "aria-label": "This round", "--columns": Math.ceil(order.length / rows), "--size": `${size}em` }, order.map(place));
}

function taskStage(view) {
  const { task, announcement } = view;
  const laid = task.sides.some((each) => each.cards.length || each.backs);
  const headline = task.headline || announcement;
  return h(
    "section.stage.task",
    { key: "task", "aria-label": "Task" },
    h("div.title", !(laid && task.title === task.sides[0].label) && task.title),
    hasCards(task.order) ? wholeRound(task.order) : laid ? sides(task.sides) : h("div.idle", { "aria-hidden": true }, ["back", "back", "back"].map((code) => card(code))),
    h("div.verdict", headline && h("div.headline", { class: !task.headline && "quiet" }, headline), prompt(view)),
  );
}

export const stage = (view, options) => (view.stage === "result" ? resultStage(latest(view), { announcement: view.announcement, next: view.task.next, ...options }) : taskStage(view));

export function warnings(view) {
  const doubt = view.doubts > 0 && "A card is in doubt. The GM is asked to check it.";
  const lost = view.reader.lost && "The camera is lost. The table is shown as it was last seen.";
  return [lost, doubt, ...view.task.warnings].filter(Boolean).map((text) => h("p.notice", text));
}

export function deckLevel({ name, count, size, seen, exhausted, low }) {
  const level = exhausted ? "exhausted" : count === null ? `${seen} seen` : `${count}${low ? " · low" : ""}`;
  return h(
    "div.deck",
    { class: (low || exhausted) && "low" },
    h("span.deck-name", name),
    h("strong", level),
    count !== null && h("span.level", { "--share": exhausted ? 0 : count / size }),
  );
}

/** The counters, the order of turns, and the hands of all but `mySeat`. */
export function tableState({ order, round, seats, counters }, mySeat) {
  const turn = ({ name, value, current }) => h("li", { "aria-current": current }, current && "▶ ", name, " ", h("strong", value === null ? "…" : value));
  const held = ({ name, hand, count }) => h("li", h("span", name), h("span.held", (hand || Array(count).fill("back")).map((code) => card(code))));
  const hands = seats.filter(({ seat, count }) => count !== null && seat !== mySeat);
  return [
    counters.length > 0 && h("ul.initiative", { "aria-label": "Counters" }, counters.map(({ name, value }) => h("li", name, " ", h("strong", value)))),
    order.length > 0 && !hasCards(order) && h("ol.initiative", { "aria-label": "Initiative" }, round > 0 && h("li", `Round ${round}`), order.map(turn)),
    hands.length > 0 && h("ul.hands", { "aria-label": "Hands" }, hands.map(held)),
  ];
}

let announced;

/** Tells screen readers of each new or changed result, and returns its words. The result on loading is not new. */
export function announce(view) {
  const result = latest(view);
  const outcome = result && (result.headline || cardsOf(result).map(cardName).join(", "));
  const words = result ? [result.name, result.line, outcome, result.text].filter(Boolean).join(". ") : "";
  const earlier = announced;
  announced = `${result && result.id} ${words}`;
  if (earlier === undefined || earlier === announced || !words) return "";
  document.getElementById("announcer").textContent = words;
  return words;
}
