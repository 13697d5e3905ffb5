// @ts-check
// The result or the task in hand, as every page shows it. It keeps to the syntax of Chromium 79, for the TV.

import { card, cardName, fullCard } from "../cards/cards.js";
import { h } from "./dom.js";
import { region } from "./fit.js";
import { shortenable } from "./names.js";
import { coloured } from "./party.js";

/** @import { Alternative, Board, Gauge, Member, Result, Side, Task, Turn, View } from "../net/types.js" */

/** @type {Record<string, string>} */
const MARKS = { best: "★", good: "✓", "close-good": "✓", "close-bad": "✗", bad: "✗", worst: "✗✗", wild: "✦" };
/** With more cards than this on the stage they are small, and so are drawn in large print. */
const MOST_WITH_PIPS = 12;
/** A story of more letters than this stands beside its cards. */
const LONG_STORY = 200;

export const signed = (/** @type {number} */ number) => `${number < 0 ? "−" : "+"}${Math.abs(number)}`;
export const latest = (/** @type {View} */ view) => view.results[view.results.length - 1];
/** Without those that are shown again from earlier results. */
export const ownSides = (/** @type {Result} */ result) => result.sides.filter(({ earlier }) => !earlier);
export const cardsOf = (/** @type {Result} */ result) => ownSides(result).flatMap((each) => each.cards);
export const mark = (/** @type {string} */ tone) => MARKS[tone] && h("span.mark", { "aria-hidden": true }, MARKS[tone]);
export const stakes = (/** @type {string} */ text) => text && h("div.stakes", {}, h("span", {}, "At stake "), text);

const houseRule = (/** @type {boolean} */ is) => is && h("span.house-rule", {}, "house rule");
const shownCards = (/** @type {Side} */ { cards, backs, passed }) => [
  ...cards,
  ...Array(backs).fill("back"),
  ...passed,
];
/** Such a card has no corner by which to know it. @param {string | null} code */
const isNamed = (code) => String(code).includes(":");
/** @param {(string | null)[]} cards */
export const fanned = (cards, drawn = fullCard) =>
  h(
    "span.fan",
    { "--cards": Math.max(cards.length, 1), class: cards.length <= 3 && cards.some(isNamed) && "apart" },
    cards.length
      ? cards.map((code, place) => drawn(code, { key: `${place} ${code}`, "--place": place }))
      : h("span.vacant", {}),
  );

/** @param {Side} each */
const hasSomething = (each) => shownCards(each).length + each.dice.length > 0;

/**
 * The frame of every stage. The headline is the last thing to go: see fit.js.
 * @param {string} kind @param {Record<string, unknown>} props @param {number} cards How many it shows.
 * @param {{ heading: unknown, table: unknown, verdict: unknown }} parts
 */
function scene(kind, props, cards, { heading, table, verdict }) {
  const folds = {
    early: "extras names",
    late: "window tight pages meanings stakes list table words bare",
    card: Math.max(1.5, Math.min(3.4, 7.5 / Math.sqrt(cards))),
  };
  const content = h("div.scene", {}, h("div.heading", {}, heading), table, verdict);
  return region(`section.stage.${kind}`, { ...folds, ...props }, content);
}

/** @param {[number, number]} rolled */
const die = ([faces, shown]) =>
  h(
    "svg.die",
    { viewBox: "0 0 40 40", role: "img", "aria-label": `${shown} on a d${faces}` },
    faces === 6 ? h("rect", { width: 40, height: 40, rx: 7 }) : h("path", { d: "M20 0l18 10v20L20 40 2 30V10z" }),
    h("text", { x: 20, y: 29 }, shown),
  );

/** @param {Side[]} list */
const cardsIn = (list) => list.reduce((sum, each) => sum + shownCards(each).length + each.dice.length, 0);

/** @param {Side[]} list */
function sides(list) {
  const drawn = cardsIn(list) > MOST_WITH_PIPS ? card : fullCard;
  const hasTotals = list.some(({ label, total }) => label && total !== null);
  const isSpread = list.length > 3 || list.some(({ text, earlier }) => text || earlier);
  const side = (/** @type {Side} */ each) => {
    const cards = shownCards(each).map((code, place) =>
      drawn(code, {
        key: `${place} ${code}`,
        "--place": place,
        "data-passed": place >= each.cards.length + each.backs,
      }),
    );
    return h(
      "div.side",
      {
        key: each.side,
        "data-side": each.side,
        class: each.earlier && "drawn-earlier",
        "--share": Math.max(cardsIn([each]), 1),
        ...coloured(each.label),
      },
      each.label && h("div.side-name", {}, shortenable(each.label)),
      h("div.side-cards", {}, hasSomething(each) ? [cards, each.dice.map(die)] : h("div.vacant", {})),
      hasTotals && h("div.total", {}, each.total === null ? "\u00a0" : each.total),
      each.text && h("div.side-text", {}, each.text),
    );
  };
  const columns = list.length > 5 ? Math.ceil(list.length / 2) : list.length;
  const props = { class: isSpread && "spread", "data-pages": isSpread, "--columns": columns };
  return list.length > 0 && h("div.sides.on-table", props, list.map(side));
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
      y: 44,
      width: Math.max(0, edges[band + 1] - edges[band] - 2),
      height: 10,
      rx: 3,
    }),
  );
  const needle = h(
    "g.needle",
    { "--x": `${x(margin)}px` },
    h("text", { y: 27 }, margin && signed(margin)),
    h("path", { d: "M-8 33h16L0 46z" }),
  );
  return h(
    "svg.gauge",
    { viewBox: "0 0 600 56", role: "img", "aria-label": `Margin ${signed(margin)}` },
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

const aside = (/** @type {string} */ text) => text && h("div.prompt.aside", {}, shortenable(text));

/** @param {Result} result */
export function resultStage(result, { meanings = true, announcement = "", next = "" } = {}) {
  const title = !result.sides.some(({ label }) => label === result.title) && result.title;
  const shown = result.sides.filter((each) => each.label || hasSomething(each));
  const isLong = result.text.length > LONG_STORY;
  const props = { key: result.id, "data-tone": result.tone, "aria-label": "Result", ...coloured(result.character) };
  return scene("result", { ...props, class: isLong && shown.length < 3 && "storied" }, cardsIn(shown), {
    heading: [
      h("div.title", {}, title && shortenable(title), result.secret && " · secret", houseRule(result.house_rule)),
      result.question && h("div.question", { "data-pages": true }, `“${result.question}”`),
      stakes(result.stakes),
    ],
    table: sides(shown),
    verdict: h(
      "div.verdict",
      { key: result.headline },
      result.line && h("div.line", {}, shortenable(result.line)),
      result.headline && h("div.headline", {}, mark(result.tone), shortenable(result.headline)),
      result.text && h("div.story", { class: isLong && "long", "data-pages": true }, result.text),
      result.gauge && gauge(result.gauge),
      meanings && result.meanings.length > 0 && h("ul.meanings", {}, result.meanings.map(meaning)),
      [result.advice, announcement, next].map(aside),
    ),
  });
}

/** Where cards are held up, it says whose are next, and nothing of laying or turning them. @param {View} view */
export function prompt({ task, holding }) {
  const lines = holding ? [!holding.alone && task.prompt, holding.prompt] : [task.prompt];
  return lines.map((text) => text && h("div.prompt", {}, shortenable(text)));
}

/** @param {Task} task */
const isRound = ({ order, headline, board }) => !board && order.some(({ cards }) => cards) && !headline;

/** Whether the stage shows the order of turns, which otherwise stands beside it. @param {View} view */
export const showsRound = (view) => view.stage !== "result" && isRound(view.task);

/** Rows of equal length. @param {number} count @param {number} longest */
const columnsFor = (count, longest) => Math.ceil(count / Math.ceil(count / longest));

/** Everyone's cards, in the order in which they act. Those who still wait come last. @param {Turn[]} order */
function wholeRound(order) {
  const turn = (/** @type {Turn} */ { id, name, value, current, cards, out }) =>
    h(
      "li",
      { key: id, "aria-current": current, class: out && "out", ...coloured(id) },
      fanned(cards || [], order.length > 20 ? card : fullCard),
      h("span.side-name", {}, current && "▶\u00a0", shortenable(name)),
      value && h("small", {}, value),
    );
  const columns = columnsFor(order.length, order.length > 14 ? 10 : 7);
  return h(
    "ol.round.on-table",
    { "aria-label": "This round", "data-list": true, "--columns": columns },
    order.map(turn),
  );
}

/** @param {View} view @param {Member} member */
function member(view, { id, name, status, passed, result: resultId, cards, current }) {
  const result = view.results.find((each) => each.id === resultId);
  const tone = passed === null ? "neutral" : passed ? "good" : "bad";
  return h(
    "li",
    { key: id, "data-tone": tone, "aria-current": current, ...coloured(id) },
    h("span.side-name", {}, shortenable(name)),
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
  const props = { key: "group", "data-tone": tone, class: over && "result", "aria-label": "The group" };
  return scene("group", props, members.length * 2, {
    heading: [h("div.title", {}, title, houseRule(house_rule)), stakes(over ? latest(view).stakes : view.task.stakes)],
    table: h(
      "div.facing.on-table",
      {},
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
        { "--columns": columnsFor(members.length, 6) },
        members.map((each) => member(view, each)),
      ),
    ),
    verdict: h(
      "div.verdict",
      { key: headline },
      headline && h("div.headline", {}, mark(tone), headline),
      !over && prompt(view),
    ),
  });
}

/** @param {View} view */
function taskStage(view) {
  const { task, announcement } = view;
  const [laid, inRound] = [task.sides.some(hasSomething), isRound(task)];
  const idle = h(
    "div.idle.on-table",
    { "aria-hidden": true },
    ["back", "back", "back"].map((code) => fullCard(code)),
  );
  const props = { key: "task", "aria-label": "Task", ...coloured(task.character, task.title) };
  const cards = inRound ? task.order.length : cardsIn(task.sides);
  return scene("task", { ...props, class: inRound && "in-round" }, cards, {
    heading: [
      h(
        "div.title",
        {},
        !(laid && task.title === task.sides[0].label) && shortenable(task.title),
        houseRule(task.house_rule),
      ),
      stakes(task.stakes),
    ],
    table: inRound ? wholeRound(task.order) : laid ? sides(task.sides) : idle,
    verdict: h(
      "div.verdict",
      {},
      task.headline && h("div.headline", {}, shortenable(task.headline)),
      prompt(view),
      aside(announcement),
    ),
  });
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
