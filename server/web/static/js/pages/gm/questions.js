// @ts-check
// Whatever needs a word from the GM.

import { cardChoice } from "../../cards/picker.js";
import { call, send } from "../../net/live.js";
import { actionPanel } from "../../widgets/actions.js";
import { actions, button, primary, shortcut } from "../../widgets/controls.js";
import { cardDialog, closeUp, correctionDialog } from "../../widgets/corrections.js";
import { open } from "../../widgets/dialog.js";
import { h } from "../../widgets/dom.js";
import { cameraDialog } from "./camera.js";
import { campaignsDialog } from "./campaigns.js";
import { hasCamera } from "./tabletop.js";

/** @import { GmView, TableCard } from "../../net/types.js" */

/** @param {string} key @param {string} text @param {unknown[]} answers */
const question = (key, text, ...answers) => h("div.notice.ask", { key }, h("p", text), actions(answers));

/** @param {TableCard} spot @param {number} more */
function doubt(spot, more) {
  const fix = (/** @type {string | null} */ card) => send("fix", { id: spot.id, card });
  const guesses = spot.guesses.map((code, place) =>
    cardChoice(code, fix, place ? {} : shortcut("y", "Take the best guess")),
  );
  return h(
    "div.notice.ask.doubt",
    { key: spot.id },
    spot.close_up && closeUp(spot),
    h(
      "div.stack",
      h("p", spot.question, more > 0 && ` (${more} more to check)`),
      actions(
        spot.left_over
          ? [button("New: count it", () => fix(spot.card)), button("Left from before", () => fix("aside"))]
          : guesses,
      ),
      actions(
        button("Another…", () => open(cardDialog(spot.id))),
        !spot.left_over && [button("No card", () => fix("none")), button("Not in play", () => fix("aside"))],
      ),
    ),
  );
}

/** @param {GmView} view @param {NonNullable<GmView["repeat"]>} repeat */
function repeated(view, { result, cards, text }) {
  const answer = (/** @type {string} */ given) => () => send("answer_repeat", { result, answer: given });
  const misread = () => {
    const spot = view.cards.find(({ card, status }) => status === "counted" && cards.includes(card ?? ""));
    open(spot ? cardDialog(spot.id) : correctionDialog(result));
  };
  return question(
    "repeat",
    text,
    button("Misread", misread),
    button("We reshuffled", answer("reshuffled")),
    button("Count it anyway", answer("anyway")),
  );
}

/** @param {GmView} view */
export function questions(view) {
  const doubts = view.cards.filter(({ status }) => status === "doubt");
  const dismiss = button("Dismiss", () => call("/api/notices/dismiss", {}));
  return [
    view.trouble && h("p.notice", { role: "alert" }, view.trouble),
    view.notices.length > 0 &&
      question(
        "notices",
        view.notices.join(" "),
        button("Campaigns", () => open(campaignsDialog())),
        dismiss,
      ),
    view.discord.trouble && question("discord", view.discord.trouble, dismiss),
    view.screen &&
      question(
        "screen",
        `The TV shows the ${view.screen.show}, until play goes on.`,
        button("Back to the game", () => call("/api/screen", { show: "game" })),
      ),
    !hasCamera(view) &&
      view.camera.source !== "none" &&
      question(
        "camera",
        view.camera.message || "The camera gives no picture.",
        button("Choose a camera", () => open(cameraDialog())),
        button("Play without one", () => call("/api/camera/source", { source: "none" })),
      ),
    view.practice &&
      question(
        "practice",
        "Cards are not counted while the set-up is open.",
        primary("Resume play", () => call("/api/camera/practice", { step: "" })),
      ),
    doubts.length > 0 && doubt(doubts[0], doubts.length - 1),
    view.task.warnings.map((text) => h("p.notice", text)),
    view.repeat && repeated(view, view.repeat),
    actionPanel(view, "question", "deck question"),
  ];
}
