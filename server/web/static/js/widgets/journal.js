// @ts-check
// A game that is played by writing: paragraphs, with the draws standing where they fell.

import { actionPanel } from "./actions.js";
import { button } from "./controls.js";
import { h, redraw } from "./dom.js";
import { coloured } from "./party.js";
import { cardsOf, fanned, latest, mark, prompt } from "./stage.js";
import { storyOf, writingBox } from "./story.js";

/** @import { Note, Result, View } from "../net/types.js" */

/** On a narrow screen, the controls for drawing fold away once a card is drawn, and while one writes. */
let drawerIsOpen = false;
/** @type {string | undefined} */
let lastDraw;

/** @param {boolean} open */
function setDrawer(open) {
  drawerIsOpen = open;
  redraw();
}

/** @param {Result} result @param {boolean} isLatest */
function draw(result, isLatest) {
  const cards = cardsOf(result);
  return [
    cards.length > 0 && fanned(cards),
    h(
      "div",
      {},
      result.question && h("div.question", {}, `“${result.question}”`),
      h("div.headline", {}, mark(result.tone), result.headline || "Undecided"),
      result.text && h("div.story", {}, result.text),
      h("small", {}, [result.title, result.line, isLatest && result.advice].filter(Boolean).join(" · ")),
    ),
  ];
}

/** @param {View} view */
function nextDraw(view) {
  const { active, headline, sides } = view.task;
  if (!active || view.stage === "result") return null;
  const cards = fanned(sides.flatMap((side) => side.cards));
  return h("div.draw.next", { key: "next" }, cards, h("div", {}, prompt(view), h("small", {}, headline)));
}

/** @param {View} view @param {(entry: Result | Note) => unknown} editButton */
export function journal(view, editButton) {
  const { entries, earlier } = storyOf(view);
  const last = latest(view);
  if (last?.id !== lastDraw) [lastDraw, drawerIsOpen] = [last?.id, false];
  const item = (/** @type {Result | Note} */ entry) => {
    if (!("sides" in entry))
      return h("li.paragraph", { key: entry.id, "data-type": entry.type }, h("p", {}, entry.text), editButton(entry));
    const props = { key: entry.id, "data-tone": entry.tone, ...coloured(entry.character) };
    return [
      h("li.draw", props, draw(entry, entry.id === last?.id), editButton(entry)),
      entry.id === last?.id && h("li.lacking", { key: "lacking" }, actionPanel(view, "result")),
    ];
  };
  const placeholder = entries.length
    ? "What happens next?"
    : "Where does the story begin? Write here, and draw when you need to know.";
  return h(
    "section.journal",
    { key: "journal", "aria-label": "Journal", tabindex: 0 },
    h(
      "div.leaf",
      {},
      earlier,
      h("ol", {}, entries.map(item)),
      nextDraw(view),
      writingBox(view, "Write the story", { placeholder, rows: 2, onfocus: () => setDrawer(false) }),
    ),
  );
}

/** `main` stays in sight when the rest is folded away. @param {unknown} rest @param {unknown} main */
export function drawer(rest, main) {
  const toggle = button(drawerIsOpen ? "▾ Fold away" : "▴ Ask the cards", () => setDrawer(!drawerIsOpen), {
    class: "fold",
    "aria-expanded": drawerIsOpen,
  });
  return h(
    "section.box.drawer",
    { key: "drawer", "aria-label": "Drawing", class: drawerIsOpen && "open" },
    h("div.stack.folding", {}, rest),
    h("div.handle", {}, toggle, main),
  );
}
