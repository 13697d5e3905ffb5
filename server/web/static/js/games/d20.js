import { card } from "../cards.js";
import { actions, button, chip, field, form, input, primary, row, select, shortcut, signed, submit } from "../controls.js";
import { h, redraw } from "../dom.js";
import { send } from "../live.js";
import { seatControls } from "./d20-hand.js";

const KINDS = ["check", "save", "attack"];
const SWITCHES = [
  ["advantage", "Advantage", "a"],
  ["disadvantage", "Disadvantage", "d"],
  ["pinned", "Pin target"],
  ["hidden", "Hide target", "h"],
  ["secret", "Secret roll", "s"],
];
const capital = (text) => text[0].toUpperCase() + text.slice(1);
let handOnShow = null;

function aceChoice(view, character) {
  const latest = view.results.at(-1);
  if (view.stage !== "result" || !latest.meanings?.length || (character && latest.character !== character)) return null;
  return row("The ace", latest.meanings.map(({ ace_as, label, text, chosen }) => chip(label, chosen, () => send("ace", { ace_as }), { detail: text, class: "chip tall" })));
}

function damage(view) {
  const critical = Boolean(view.results.at(-1)?.critical_hit);
  return form("Damage", ({ dice }) => send("damage", { dice, critical }), [input("dice", "Damage: 2d6+3", shortcut("g", "Type damage dice")), submit(critical ? "Roll, doubled" : "Roll")]);
}

function setUp(view, seat, modifiers) {
  const roll = view.task.set_up;
  const latest = view.results.at(-1);
  const who = ({ seat: id, name }, place) => {
    const choose = () => ((handOnShow = null), send("roll", { seat: id === roll.seat ? "" : id }));
    return chip(name, id === roll.seat, choose, place < 9 ? shortcut(`${place + 1}`, name) : {});
  };
  const typed = ({ text }, when) => (when === "last" ? send("correct", { result: latest.id, details: { text } }) : send("roll", { text }));
  const named = ([label, bonus]) => chip(label, label === roll.label, () => send("roll", { seat: seat.seat, text: label }), { detail: signed(bonus) });
  const numbers = [roll.modifier !== null && signed(roll.modifier), roll.target !== null && `v${roll.target}`].filter(Boolean).join(" ");
  return [
    row("Who", view.task.seats.map(who)),
    form("Modifier and target", typed, [
      input("text", "Modifier and target: +5 v15", shortcut("m", "Type a modifier and a target")),
      submit("Set"),
      latest?.type === "roll" && !latest.open && submit("For the last roll", { value: "last" }),
      numbers && button(`Clear ${numbers}`, () => send("roll", { clear: true })),
    ]),
    actions(
      KINDS.map((kind) => chip(capital(kind), kind === (roll.kind ?? "check"), () => send("roll", { kind }))),
      Object.entries(modifiers).map(named),
    ),
    actions(SWITCHES.map(([key, label, letter]) => chip(label, roll[key], () => send("roll", { [key]: !roll[key] }), letter ? shortcut(letter, label) : {}))),
  ];
}

/** Stands beside the decks on the GM's page. */
export function aside(view) {
  const { order, round } = view.task;
  const edit = (id, fields) => send("combatant", { id, ...fields });
  const combatant = ({ id, name, value, current }, place) =>
    h(
      "li",
      { key: id, "aria-current": current },
      h("input", { type: "number", value, "aria-label": `${name}'s initiative`, onchange: ({ target }) => edit(id, { value: Number(target.value) }) }),
      h("span", current && "▶ ", name),
      value !== null && order[place - 1]?.value === value && button("↑", () => edit(id, { earlier: true }), { "aria-label": `${name} wins the tie` }),
      button("×", () => edit(id, { remove: true }), { "aria-label": `Remove ${name}` }),
    );
  return h(
    "section.box.stack.combat",
    { key: "combat", "aria-label": "Combat" },
    order.length > 0 && [
      h("ol", order.map(combatant)),
      actions(primary(round ? `Next turn · round ${round}` : "First turn", () => send("next_turn"), shortcut("x", "Next turn")), button("End combat", () => send("end_combat"))),
    ],
    form("Monsters", ({ monsters }) => send("start_combat", { monsters }), [input("monsters", "Monsters: Ogre -1, Wolf"), submit(order.length ? "Add" : "Initiative")]),
    damage(view),
  );
}

export function gm(view) {
  const { task } = view;
  const acting = task.order.find(({ current }) => current)?.seat;
  const waiting = task.seats.find((each) => each.mine && (each.may_discard || each.seat === task.offer?.to))?.seat;
  const find = (id) => task.seats.find((each) => each.seat === id);
  const roller = find(task.set_up.seat ?? acting) ?? task.seats[0];
  const seat = find(handOnShow) ?? find(waiting) ?? roller;
  const modifiers = view.characters.find(({ id }) => id === roller.seat)?.sheet.modifiers ?? {};
  const show = ({ target }) => ((handOnShow = target.value), redraw());
  return [
    aceChoice(view),
    setUp(view, roller, modifiers),
    h("div.seat", select(task.seats.map(({ seat: id, name }) => [id, `${name}'s hand`]), seat.seat, { "aria-label": "Whose hand", onchange: show }), seatControls(task, seat)),
  ];
}

export function player(view) {
  const seat = view.task.seats.find((each) => each.seat === view.me.id);
  return [aceChoice(view, view.me.id), seatControls(view.task, seat, view.me.sheet.modifiers), damage(view), tv(view)];
}

export function tv({ task, me }) {
  const turn = ({ name, value, current }) => h("li", { "aria-current": current }, current && "▶ ", name, " ", h("strong", value ?? "…"));
  const held = ({ name, hand, count }) => h("li", h("span", name), h("span.held", (hand ?? Array(count).fill("back")).map((code) => card(code))));
  const hands = task.seats.filter(({ seat, count }) => count !== null && seat !== me?.id);
  return [
    task.order.length > 0 && h("ol.initiative", { "aria-label": "Initiative" }, task.round > 0 && h("li", `Round ${task.round}`), task.order.map(turn)),
    hands.length > 0 && h("ul.hands", { "aria-label": "Hands" }, hands.map(held)),
  ];
}

export function correction(view, result, correct) {
  if (result.type === "damage") return h("p", "Damage dice cannot be corrected. Undo the roll, or roll again.");
  const cards = field("Cards", input("player", "Cards", { value: result.cards.join(" ") }));
  if (result.type === "initiative") return form("Correct", correct, [cards, submit("Correct")], { class: "stack" });
  const seats = [["", "Unchanged"], ...view.task.seats.map(({ seat, name }) => [seat, name])];
  const modes = [...new Set([result.mode, "normal", "advantage_add", "disadvantage_lower"])].map((mode) => [mode, capital(mode).replace("_", ": ")]);
  return form(
    "Correct",
    ({ text, kind, mode, ace_as, ...fields }) => correct({ ...fields, details: { text, kind, mode, ace_as: Number(ace_as ?? 20) } }),
    [
      field("Who", select(seats, "", { name: "character" })),
      cards,
      field("Modifier and target", input("text", "+5 v15", { value: `${signed(result.modifier)}${result.target === null ? "" : ` v${result.target}`}` })),
      field("Kind", select(KINDS.map((kind) => [kind, capital(kind)]), result.kind, { name: "kind" })),
      field("Mode", select(modes, result.mode, { name: "mode" })),
      result.ace_as && field("The ace", select([[20, "20"], [1, "1"]], result.ace_as, { name: "ace_as" })),
      submit("Correct", { class: "primary" }),
    ],
    { class: "stack" },
  );
}
