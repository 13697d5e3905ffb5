import { keepAwake } from "./awake.js";
import { cardText } from "./cards.js";
import { h } from "./dom.js";
import { follow, toast } from "./live.js";
import { announce, cardsOf, deckLevel, mark, readerState, stage, tableState, warnings } from "./stage.js";

const EARLIER_RESULTS = 3;
const LONGEST_LINE = 15;

function earlier(result) {
  const outcome = result.headline || cardsOf(result).map(cardText).join(" ");
  const brief = result.line && result.line.length <= LONGEST_LINE;
  const label = brief ? [result.name, result.line].filter(Boolean).join(" · ") : result.title;
  return h("li", { key: result.id, "data-tone": result.tone }, h("span", label), h("strong", mark(result.tone), outcome));
}

function page(view) {
  const past = view.results.slice(0, view.stage === "result" ? -1 : undefined).slice(-EARLIER_RESULTS).reverse();
  return [
    h("header", h("h1", view.demo ? `${view.game_title} · demo` : view.campaign), readerState(view.reader)),
    h("main", stage(view), warnings(view), tableState(view.task)),
    h("footer", h("ol.earlier", { "aria-label": "Earlier results" }, past.map(earlier)), h("div.decks", view.decks.map(deckLevel))),
  ];
}

function speak(view) {
  const words = announce(view);
  if (!words || !view.speak || !window.speechSynthesis) return;
  const speech = new SpeechSynthesisUtterance(words);
  speech.lang = "en";
  speech.onerror = ({ error }) => error === "not-allowed" && toast("Click this page once, so that it may speak.");
  speechSynthesis.cancel();
  speechSynthesis.speak(speech);
}

follow("tv", page, speak);
keepAwake();
