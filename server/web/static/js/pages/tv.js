// @ts-check
// The TV's page. It and all that it loads keep to the syntax of Chromium 79.

import { cardsText } from "../cards/cards.js";
import { follow, toast } from "../net/live.js";
import { keepAwake, mayDoze } from "../widgets/awake.js";
import { h, redraw } from "../widgets/dom.js";
import { region, turnPages } from "../widgets/fit.js";
import { shortenable } from "../widgets/names.js";
import { coloured } from "../widgets/party.js";
import { luckTable, moment } from "../widgets/recap.js";
import { announce, cardsOf, latest, mark, stage } from "../widgets/stage.js";
import { counters, deckLevel, hands, readerState, turnOrder, warnings } from "../widgets/table-state.js";
import { isMuffled, playReveal } from "./sound.js";

/** @import { Invitation, Recap, Result, View } from "../net/types.js" */

const EARLIER_RESULTS = 3;
const LONGEST_LINE = 15;
const MOST_IN_A_RECAP = 10;

/** @param {Result} result */
function earlier(result) {
  const outcome = result.headline || cardsText(cardsOf(result));
  const brief = result.line && result.line.length <= LONGEST_LINE;
  const label = brief ? [result.name, result.line].filter(Boolean).join(" · ") : result.title;
  return h(
    "li",
    { key: result.id, "data-tone": result.tone },
    h("span.who", coloured(result.character), shortenable(label)),
    h("strong", {}, mark(result.tone), shortenable(outcome)),
  );
}

/** @param {View} view @param {Invitation} invitation */
function invitation(view, { link, code }) {
  const seat = (/** @type {View["party"][number]} */ { id, name, joined }) =>
    h(
      "li",
      { key: `${id} ${joined}`, class: joined && "joined", ...coloured(id) },
      joined && "✓ ",
      shortenable(name),
      h("span.unseen", {}, joined ? " has joined" : " has not joined"),
    );
  const joined = view.party.filter((each) => each.joined).length;
  const content = h(
    "div.lobby",
    {},
    h("img", { src: `/api/screen/qr?${encodeURIComponent(link)}`, alt: "QR code for joining" }),
    h(
      "div",
      {},
      h("h2", {}, "Join on your phone"),
      h("p", {}, "Scan the code, or open"),
      h("p.address", {}, link.split("?")[0].replace("http://", "")),
      h("p", {}, "and type"),
      h(
        "p.letters",
        {},
        [...code].map((letter) => h("span", {}, letter)),
      ),
    ),
    h(
      "div.seats",
      {},
      h("p", { role: "status" }, joined ? `${joined} of ${view.party.length} have joined` : "Nobody has joined yet"),
      h("ul", {}, view.party.map(seat)),
    ),
  );
  return h("main", {}, turnOrder(view, false), region("div.whole", { key: "lobby", early: "names" }, content));
}

/** Where there are too many, monsters give way to characters. @param {View} view @param {Recap} recap */
function recap(view, { moments, characters }) {
  const isOthers = (/** @type {{ name: string }} */ { name }) => Number(!view.party.some((each) => each.name === name));
  const shown = [...characters].sort((a, b) => isOthers(a) - isOthers(b)).slice(0, MOST_IN_A_RECAP);
  const content = h(
    "div.evening",
    { class: shown.every(({ luck }) => luck === null) && "luckless" },
    h("h2", {}, "The evening in cards"),
    h("div.moments", {}, moments.map(moment)),
    luckTable(shown),
  );
  const folds = { early: "names stakes", late: "tight story table" };
  return h("main", {}, region("div.whole", { key: "recap", ...folds }, content));
}

/** @param {View} view */
function game(view) {
  const past = view.results
    .slice(0, view.stage === "result" ? -1 : undefined)
    .slice(-EARLIER_RESULTS)
    .reverse();
  const notices = warnings(view);
  return [
    h(
      "main",
      {},
      turnOrder(view),
      h(
        "div.middle",
        { key: "middle" },
        stage(view),
        notices.length > 0 && region("div.notices", { key: "notices" }, h("div", {}, notices)),
      ),
      counters(view.task),
    ),
    hands(view.task),
    h(
      "footer",
      {},
      region(
        "div.earlier",
        { early: "names window", late: "all" },
        h("ol", { "aria-label": "Earlier results", "data-list": true }, past.map(earlier)),
      ),
      region("div.decks", { early: "names", late: "tall" }, h("div", {}, view.decks.map(deckLevel))),
    ),
  ];
}

/** @param {View} view */
function page(view) {
  const { screen, reader } = view;
  return [
    h(
      "header",
      {},
      h("h1", {}, view.demo ? `${view.game_title} · demo` : view.campaign),
      view.sound && isMuffled(redraw)
        ? h("span.hint", {}, "Click once for sound")
        : mayDoze() && h("span.hint", {}, "Tap once to keep the screen on"),
      (reader.state !== "no camera" || reader.lost) && readerState(reader),
    ),
    !screen ? game(view) : screen.show === "recap" ? recap(view, screen) : invitation(view, screen),
  ];
}

/** @param {string} words */
function speak(words) {
  const speech = new SpeechSynthesisUtterance(words);
  speech.lang = "en";
  speech.onerror = ({ error }) => error === "not-allowed" && toast("Click this page once, so that it may speak.");
  speechSynthesis.cancel();
  speechSynthesis.speak(speech);
}

follow("tv", page, (/** @type {View} */ view) => {
  const words = announce(view);
  const board = view.task.board;
  if (words && view.sound)
    playReveal(cardsOf(latest(view)).length, board && board.over ? board.tone : latest(view).tone);
  if (words && view.speak && window.speechSynthesis) speak(words);
});
keepAwake(redraw);
turnPages();
