// Teach it my deck: a suit at a time, then the jokers and a back.

import { cardText } from "../cards.js";
import { actions, button, primary, select } from "../controls.js";
import { h } from "../dom.js";
import { call, toast } from "../live.js";
import { closeUp } from "./corrections.js";
import { close } from "./dialog.js";
import { picture } from "./picture.js";

const INSTRUCTIONS = { jokers: "Lay out the jokers alone, face up.", back: "Lay one card alone, face down." };

export const practise = (step) => call("/api/camera/practice", { step });

function lesson(view) {
  const { practice: step, lesson_steps: steps } = view;
  const following = steps[steps.indexOf(step) + 1];
  const next = () => (following ? practise(following) : close());
  const choices = [["", "Leave out"], ...view.lesson.expected.map((code) => [code, cardText(code)])];
  const proposal = (spot) => h("label.proposal", { key: `${step} ${spot.id}` }, closeUp(spot), select(choices, spot.card, { name: spot.id, "aria-label": "This card is" }));
  const confirm = async () => {
    const named = [...document.querySelectorAll(".proposal select")].filter(({ value }) => value);
    if (!(await call("/api/camera/teach", Object.fromEntries(named.map(({ name, value }) => [name, value]))))) return;
    if (!following) toast("Your deck is learned.");
    next();
  };
  return [
    h("p", h("strong", `Step ${steps.indexOf(step) + 1} of ${steps.length}. `), INSTRUCTIONS[step] ?? `Lay out the ${step} from ace to king, apart, in rows from left to right. Check each name.`),
    h("div.screen.small", picture(view)),
    h("div.proposals", view.lesson.cards.map(proposal)),
    actions(primary(`Confirm ${view.lesson.cards.length}`, confirm, { disabled: !view.lesson.cards.length }), button("Skip this step", next)),
  ];
}

export function teachingDialog(view) {
  practise(view.lesson_steps[0]);
  return { title: "Teach it my deck", wide: true, body: (now) => now.lesson && lesson(now), onclose: () => practise("") };
}
