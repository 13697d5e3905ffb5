import { card, cardText } from "../cards.js";
import { actions, button, chip, field, hand, input, percent, picked, primary, row, select, shortcut, form, submit } from "../controls.js";
import { h, redraw } from "../dom.js";
import { send } from "../live.js";

let sunk = [];

function virtualHand(task) {
  const chosen = picked("draconis", task.hand);
  const rest = task.hand.filter((code) => !chosen.includes(code)).sort((a, b) => sunk.indexOf(a) - sunk.indexOf(b));
  const sink = (code) => {
    sunk = [...sunk.filter((other) => other !== code), code];
    redraw();
  };
  const play = (cards, under) => send("play", { character: task.character, cards: cards.join(" "), under: under.join(" ") });
  return [
    hand("draconis", task.hand),
    actions(
      primary(`Play ${chosen.length || "the chosen"} ${chosen.length === 1 ? "card" : "cards"}`, () => play(chosen, rest), { disabled: !chosen.length }),
      button("Play all", () => play(task.hand, [])),
      button("Play nothing", () => play([], rest)),
    ),
    chosen.length > 0 && rest.length > 1 && row("Under the deck", rest.map((code) => button(cardText(code), () => sink(code), { key: code, title: "Put it last" }))),
  ];
}

function choices(view, character) {
  const { task } = view;
  if (view.results.at(-1)?.open || task.played) return null;
  if (task.hand?.length) return virtualHand(task);
  if (task.committed && task.source === "virtual") return h("p.hint", "The player is choosing cards on their phone.");
  const dealt = view.decks.some(({ id, virtual }) => virtual && (id === character || id === "gm"));
  return actions(
    character && dealt && !task.committed && primary("Commit", () => send("commit", { character }), shortcut("m", "Commit")),
    task.source === "real" && button(view.me ? "Play nothing" : "Plays nothing", () => send("play", { character }), { disabled: !task.chosen_difficulty }),
    !task.committed && button("Withdraw", () => send("withdraw", { character }), { disabled: !task.chosen_difficulty, ...shortcut("w", "Withdraw") }),
  );
}

function chanceAt(task, difficulty) {
  const odds = task.odds.find((each) => each.difficulty === difficulty);
  return odds && percent(odds.chance).replace(/^(?=\d)/, task.estimate ? "≈" : "");
}

export function gm(view) {
  const { task } = view;
  const sheet = view.characters.find(({ id }) => id === task.character)?.sheet;
  const choose = (key, value) => () => send("task", { [key]: task[key] === value ? "" : value });
  const who = ({ id, name }, place) => chip(name, id === task.character, choose("character", id), place < 9 ? shortcut(`${place + 1}`, name) : {});
  const attribute = (name) => chip(name, name === task.attribute, choose("attribute", name), { detail: sheet?.[name], ...shortcut(name === "Mind" ? "i" : name[0].toLowerCase(), name) });
  const skill = ([name, rating]) => chip(name, name === task.skill, choose("skill", name), { detail: rating });
  const setDifficulty = (difficulty) => send("difficulty", { difficulty: Number(difficulty) });
  const difficulty = (count) => chip(count, count === task.chosen_difficulty, () => setDifficulty(count), { detail: chanceAt(task, count), class: "chip tall", "data-difficulty": count });
  const higher = Array.from({ length: 12 }, (_, step) => [step + 9, step + 9]);
  return [
    view.characters.length > 0 && row("Who", view.characters.map(who)),
    row("Attribute", task.attributes.map(attribute)),
    sheet && Object.keys(sheet.skills).length > 0 && row("Skill", Object.entries(sheet.skills).map(skill)),
    row(
      "Difficulty",
      [...new Set([1, 2, 3, 4, 5, 6, 7, 8, task.chosen_difficulty ?? 1])].map(difficulty),
      select([["", "…"], ...higher], "", { key: task.chosen_difficulty, "aria-label": "A higher difficulty", onchange: ({ target }) => setDifficulty(target.value) }),
    ),
    task.odds.length > 0 && h("p.hint", `Chances are for playing every card drawn${task.estimate ? ". They are an estimate, since cards went under a deck or a count was changed" : ""}.`),
    choices(view, task.character),
  ];
}

export function deckActions(view, deck) {
  if (deck.id === "gm") return null;
  return [button("Rest", () => send("rest", { character: deck.id })), !deck.virtual && !deck.exhausted && button("Exhausted", () => send("exhaust", { character: deck.id }))];
}

export function player(view) {
  const { task, me } = view;
  const mine = task.character === me.id;
  const chance = mine && view.stage === "task" && chanceAt(task, task.chosen_difficulty);
  return [
    chance && h("p.odds", h("strong", chance), " to succeed, playing every card"),
    task.finals[me.id] && row("Final card", card(task.finals[me.id])),
    (mine || !task.character) && task.active ? choices(view, me.id) : h("p.hint", "No task is waiting for you."),
    !(mine && view.stage === "task") && actions(button("Take a full rest", () => confirm("Rest, and shuffle your discards back in?") && send("rest"))),
  ];
}

export function correction(view, result, correct) {
  const characters = [["", "Nobody"], ...view.characters.map(({ id, name }) => [id, name])];
  const typed = (side, label) => field(label, input(side, label, { value: result[side].join(" ") }));
  return form("Correct", correct, [field("Character", select(characters, result.character, { name: "character" })), typed("player", "Player's cards"), typed("gm", "GM's cards"), submit("Correct", { class: "primary" })], { class: "stack" });
}
