// Whatever needs a word from the GM.

import { actions, button, primary, shortcut } from "../controls.js";
import { h } from "../dom.js";
import { call, send } from "../live.js";
import { cardChoice, cardDialog, closeUp, correctionDialog } from "./corrections.js";
import { open } from "./dialog.js";

const question = (key, text, ...answers) => h("div.notice.ask", { key }, h("p", text), actions(answers));

function doubt(spot, more) {
  const fix = (card) => send("fix", { id: spot.id, card });
  return h(
    "div.notice.ask.doubt",
    { key: spot.id },
    spot.close_up && closeUp(spot),
    h(
      "div.stack",
      h("p", `Which card is this?${more ? ` (${more} more to check)` : ""}`),
      actions(spot.guesses.map((code, place) => cardChoice(code, fix, place ? {} : shortcut("y", "Take the best guess")))),
      actions(button("Another…", () => open(cardDialog(spot.id))), button("No card", () => fix("none")), button("Not in play", () => fix("aside"))),
    ),
  );
}

function repeat(view) {
  const answer = (given) => () => send("answer_repeat", { result: view.repeat.result, answer: given });
  const misread = () => {
    const spot = view.cards.find(({ card, status }) => status === "counted" && view.repeat.cards.includes(card));
    open(spot ? cardDialog(spot.id) : correctionDialog(view.results.at(-1)));
  };
  return question("repeat", view.repeat.text, button("Misread", misread), button("We reshuffled", answer("reshuffled")), button("Count it anyway", answer("anyway")));
}

export function questions(view) {
  const doubts = view.cards.filter(({ status }) => status === "doubt");
  const resume = (shuffled) => () => send("resume", { shuffled });
  return [
    view.trouble && h("p.notice", { role: "alert" }, view.trouble),
    view.practice && question("practice", "Cards are not counted while the set-up is open.", primary("Resume play", () => call("/api/camera/practice", { step: "" }))),
    view.was_left && question("resume", "Welcome back. Are the real decks as you left them?", button("As they were left", resume(false)), button("They were shuffled", resume(true))),
    doubts.length > 0 && doubt(doubts[0], doubts.length - 1),
    view.task.warnings.map((text) => h("p.notice", text)),
    view.task.waits_for_backs && question("waiting", view.task.waits_for_backs, button("Resolve without them", () => send("resolve_now"))),
    view.repeat && repeat(view),
    view.task.proposals.map(({ text, label, command: { type, ...fields } }) => question(text, text, button(label, () => send(type, fields)))),
  ];
}
