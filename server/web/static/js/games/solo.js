import { actions, button, chip, field, form, input, percent, primary, row, select, shortcut, submit } from "../controls.js";
import { h } from "../dom.js";
import { send } from "../live.js";

function controls(view, character) {
  const { task } = view;
  const latest = view.results.at(-1);
  const questionBox = () => document.querySelector("input[name=question]");
  const aim = async (type, fields) => {
    const question = questionBox().value.trim();
    if (await send(type, { character, ...fields, ...(question && { question }) })) questionBox().value = "";
  };
  const choose = (name) => () => aim("aim", { aim: task.aim === name && !latest?.open ? "" : name });
  const stat = ({ aim: name, die, chance }, place) => chip(`${name} d${die}`, task.aim === name, choose(name), { detail: percent(chance), class: "chip tall", ...shortcut(`${place + 1}`, name) });
  const oracle = ({ aim: name, chance }, place) => chip(name, task.aim === name, choose(name), { detail: `yes ${percent(chance)}`, class: "chip tall", ...shortcut(`${place + 5}`, `Oracle ${name}`) });
  return [
    row("Test", task.stats.map(stat)),
    form("Question", () => aim("aim"), [input("question", "A question, or what you try", { autocapitalize: "sentences", ...shortcut("q", "Type a question") }), submit("Ask")], { keep: true }),
    row("Oracle", task.oracle.map(oracle)),
    h("p.hint", `A d4 is likely and a d10 unlikely. A joker's chance is ${percent(task.joker)}.`),
    task.virtual && actions(primary("Draw", () => aim("draw"), shortcut("d", "Draw a card"))),
  ];
}

function afterwards(view, character) {
  const latest = view.results.at(-1);
  if (view.stage !== "result" || !latest.meanings.length || (character && (latest.character ?? character) !== character)) return null;
  const pick = ({ aim, label, text, tone }) => button([label, h("strong", " ", text)], () => send("pick", { aim }), { class: "chip tall", "data-tone": tone });
  return row("It was for", latest.meanings.map(pick));
}

export function gm(view) {
  const latest = view.results.at(-1);
  const who = ({ id, name }) => chip(name, id === view.task.character, () => send("aim", { character: id }));
  return [
    afterwards(view),
    latest?.open && latest.cards.at(-1) === "JOKER" && actions(button("Skip the second card", () => send("confirm"))),
    view.characters.length > 1 && row("Who", view.characters.map(who)),
    controls(view, view.task.character ?? undefined),
  ];
}

export const player = (view) => [afterwards(view, view.me.id), controls(view, view.me.id)];

export function correction(view, result, correct) {
  const aims = [["", "Not chosen"], ...[...view.task.stats, ...view.task.oracle].map(({ aim }) => [aim, aim])];
  const characters = view.characters.map(({ id, name }) => [id, name]);
  return form(
    "Correct",
    ({ aim, question, ...fields }) => correct({ ...fields, details: { aim, question } }),
    [
      characters.length > 1 && field("Character", select(characters, result.character, { name: "character" })),
      field("Card", input("player", "Card", { value: result.cards.join(" ") })),
      field("Stat or oracle die", select(aims, result.aim, { name: "aim" })),
      field("Question", input("question", "Question", { value: result.question })),
      submit("Correct", { class: "primary" }),
    ],
    { class: "stack" },
  );
}
