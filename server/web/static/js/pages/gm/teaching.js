// @ts-check
// Teach it my deck: a suit at a time, then the jokers and a back.

import { cardText } from "../../cards/cards.js";
import { call, toast } from "../../net/live.js";
import { actions, button, primary, select, toggle } from "../../widgets/controls.js";
import { closeUp } from "../../widgets/corrections.js";
import { close } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { picture } from "./picture.js";

/** @import { Lesson, Proposal, GmView } from "../../net/types.js" */

/** @type {Record<string, string>} */
const INSTRUCTIONS = { jokers: "Lay out the jokers alone, face up.", back: "Lay one card alone, face down." };
/** @type {Record<string, string>} */
const OTHER_LABELS = { back: "a back", none: "no card" };

/** @param {string} step */
export const practise = (step) => call("/api/camera/practice", { step });

/** @param {string} label */
const labelText = (label) => OTHER_LABELS[label] ?? cardText(label);

/** @param {GmView} start */
export function teachingDialog(start) {
  /** The names that the GM chose in place of the proposed ones. @type {Map<string, string>} */
  const chosen = new Map();
  /** The contradictions that the GM has overruled. Any new one must be overruled again. */
  let overruled = "";

  /** @param {GmView} view @param {Lesson} lesson */
  function step(view, lesson) {
    const { practice, lesson_steps: steps } = view;
    const following = steps[steps.indexOf(practice) + 1];
    const next = () => (following ? practise(following) : close());
    const choices = [["", "Leave out"], ...lesson.expected.map((code) => [code, labelText(code)])];
    const nameOf = (/** @type {Proposal} */ { id, card }) => chosen.get(`${practice} ${id}`) ?? card;
    const named = lesson.cards.filter(nameOf);
    const contradicted = named.filter((card) => card.read && card.read !== nameOf(card));
    const contradictions = contradicted.map((card) => `${card.id} ${nameOf(card)}`).join();

    /** @param {Proposal} card */
    const proposal = (card) => {
      const key = `${practice} ${card.id}`;
      const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
        chosen.set(key, target.value);
        redraw();
      };
      return h(
        "label.proposal",
        { key },
        closeUp(card),
        select(choices, nameOf(card), { "aria-label": "This card is", onchange }),
        contradicted.includes(card) && h("small", {}, `⚠ read: ${labelText(card.read ?? "")}`),
      );
    };
    const overrule = (/** @type {boolean} */ right) => {
      overruled = right ? contradictions : "";
      redraw();
    };
    const confirm = async () => {
      if (!(await call("/api/camera/teach", Object.fromEntries(named.map((card) => [card.id, nameOf(card)]))))) return;
      if (!following) toast("Your deck is learned.");
      next();
    };
    const instruction =
      INSTRUCTIONS[practice] ??
      `Lay out the ${practice} from ace to king, apart, in rows from left to right. Check each name.`;
    const leftOver = lesson.left_over > 1 ? `${lesson.left_over} cards` : "card";
    const warning = `Upcard is sure that it reads ${contradicted.length} of these cards otherwise.`;
    const blocked = !named.length || (contradicted.length > 0 && overruled !== contradictions);
    return [
      h("p", {}, h("strong", {}, `Step ${steps.indexOf(practice) + 1} of ${steps.length}. `), instruction),
      practice === steps[0] &&
        h("p.hint", {}, "Tarot, or a deck with no indices, is taught under ", h("a", { href: "/decks" }, "Decks"), "."),
      h("div.screen.small", {}, picture(view)),
      lesson.left_over > 0 && h("p", { role: "status" }, `Take away the ${leftOver} of the last lesson.`),
      contradicted.length > 0 && [
        h("p.notice", { role: "status" }, `${warning} Are they really the ${practice}?`),
        toggle("The names are right, and Upcard misreads them", overruled === contradictions, overrule),
      ],
      h("div.proposals", { key: "proposals" }, lesson.cards.map(proposal)),
      actions(primary(`Confirm ${named.length}`, confirm, { disabled: blocked }), button("Skip this step", next)),
    ];
  }

  practise(start.lesson_steps[0]);
  const body = (/** @type {GmView} */ view) => view.lesson && step(view, view.lesson);
  return { title: "Teach it my deck", wide: true, body, onclose: () => practise("") };
}

export function lessonsDialog() {
  /** @param {GmView["lessons"][number]} taught */
  const forget = ({ lesson, cards }) =>
    button(`Forget ${cards.map(labelText).join(" ")}`, () => call("/api/camera/forget", { lesson }), { key: lesson });
  const forgetAll = () => confirm("Forget everything that was taught?") && call("/api/camera/forget", {});
  /** @param {GmView} view */
  const body = ({ lessons }) =>
    lessons.length
      ? [
          h("p", {}, "Each lesson and each correction, the newest first."),
          h("div.stack", {}, lessons.map(forget).reverse()),
          actions(button("Forget all of it", forgetAll)),
        ]
      : h("p", {}, "Nothing is taught.");
  return { title: "What was taught", body };
}
