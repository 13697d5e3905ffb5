// One seat's hand in the d20 game: rolling with it, discarding from it and swapping.

import { card, cardText } from "../cards.js";
import { actions, button, chip, form, hand, input, percent, picked, primary, row, signed, submit } from "../controls.js";
import { h, redraw } from "../dom.js";
import { send } from "../live.js";

const DRAW_LABELS = {
  advantage_draw: "Draw the advantage card",
  disadvantage_lose: "Lose a random card",
  disadvantage_random: "Take a random card",
};
let modifier = "";

function rolling({ seat: character, choice }, modifiers) {
  if (choice.must_draw) {
    return [h("div.hand", choice.cards.map((code) => card(code))), actions(primary(DRAW_LABELS[choice.mode] ?? "Draw from the deck", () => send("prepare", { character })))];
  }
  const chosen = picked(character, choice.cards);
  const play = async (ace_as) => {
    if (await send("play", { character, cards: chosen.join(" "), ace_as, modifier: modifier in modifiers ? modifier : "" })) modifier = "";
    redraw();
  };
  const name = ([label, bonus]) => chip(label, label === modifier, () => ((modifier = label === modifier ? "" : label), redraw()), { detail: signed(bonus) });
  const disabled = chosen.length !== choice.pick;
  const ace = [...choice.forced, ...chosen].some((code) => code.startsWith("A"));
  return [
    choice.forced.length > 0 && row("Drawn", choice.forced.map((code) => card(code))),
    choice.pick > 0 && hand(character, choice.cards, choice.pick),
    Object.keys(modifiers).length > 0 && row("Add", Object.entries(modifiers).map(name)),
    actions(
      ace
        ? [primary("Ace as 20, and draw one", () => play(20), { disabled }), button("Ace as 1, and discard any", () => play(1), { disabled })]
        : primary(choice.pick === 2 ? "Play two cards" : "Play", () => play(20), { disabled }),
    ),
  ];
}

function discarding({ seat: character, hand: cards }) {
  const chosen = picked(`discard ${character}`, cards);
  return [
    h("p", "The ace was a natural 1. Discard any cards, then refill."),
    hand(`discard ${character}`, cards),
    actions(primary(chosen.length ? `Discard ${chosen.length}` : "Keep them all", () => send("discard", { character, cards: chosen.join(" ") }))),
  ];
}

function swapping(task, seat) {
  const { offer } = task;
  const character = seat.seat;
  const [chosen] = picked(character, seat.choice?.cards ?? seat.hand ?? []);
  const nameOf = (id) => task.seats.find((each) => each.seat === id).name;
  const decline = (label) => button(label, () => send("answer_swap", { character }));
  if (offer?.to === character) {
    const accept = () => send("answer_swap", { character, card: chosen });
    return row(`${nameOf(offer.from)} offers ${cardText(offer.card)}`, primary("Swap for the chosen card", accept, { disabled: !chosen }), decline("Decline"));
  }
  if (offer?.from === character) return row(`Offered to ${nameOf(offer.to)}`, decline("Take it back"));
  if (offer || !seat.may_swap) return null;
  const others = task.seats.filter((other) => ![character, "gm"].includes(other.seat));
  return row("Swap with", others.map((other) => button(other.name, () => send("offer_swap", { character, to: other.seat, card: chosen }), { disabled: !chosen })));
}

function realHand({ seat: character, hand: cards }) {
  const book = ({ cards: typed }, command) => send(command, { character, cards: typed });
  return [
    cards && hand(character, cards, 1),
    h(
      "details",
      h("summary", "Tell Upcard what is in this hand"),
      form("Real hand", book, [input("cards", "Cards: ks 7h"), submit("Set as hand", { value: "hand" }), submit("Discard without rolling", { value: "discard" })]),
    ),
  ];
}

function drawOdds({ strong, middling, weak, success }) {
  const against = success === null ? "" : ` It would succeed ${percent(success)} of the time.`;
  return h("p.hint", `A drawn card: ${percent(strong)} 15 or more, ${percent(middling)} 9 or 10, ${percent(weak)} lower.${against}`);
}

export function seatControls(task, seat, modifiers = {}) {
  if (!seat.mine) return [seat.hand && h("div.hand", seat.hand.map((code) => card(code))), h("p.hint", `${seat.name} plays from their phone.`)];
  const playing = seat.may_discard ? discarding(seat) : seat.virtual ? rolling(seat, modifiers) : realHand(seat);
  return [playing, swapping(task, seat), seat.odds && drawOdds(seat.odds)];
}
