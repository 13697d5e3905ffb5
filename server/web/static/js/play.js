import { button, field, form, input, photoPicker, submit } from "./controls.js";
import { h } from "./dom.js";
import { call, follow, reconnect, send } from "./live.js";
import { panel } from "./panels.js";
import { announce, deckLevel, stage, warnings } from "./stage.js";

const codeInLink = new URLSearchParams(location.search).get("code");

function joinPage(view) {
  const join = async ({ code }, character) => (await call("/api/play/join", { character, code: code ?? "" })) && reconnect();
  const seat = ({ id, name, taken }) => submit([name, taken && " (taken)"], { value: id, disabled: taken, class: "primary" });
  return h(
    "main.join",
    h("h1", view.campaign),
    h("p", view.characters.length ? "Who are you playing?" : "The GM has not added any characters yet."),
    form("Join", join, [view.needs_code && field("Code from the GM's screen", input("code", "Code", { value: codeInLink, required: true })), view.characters.map(seat)], { class: "stack", keep: true }),
  );
}

function sheet(view) {
  const entries = view.sheet.flatMap(({ key, label, choices }) => {
    const value = view.me.sheet[key];
    return typeof value === "object" ? Object.entries(value) : [[label, new Map(choices).get(value) ?? value]];
  });
  return h("dl.sheet", entries.map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}

function page(view) {
  if (!view.me) return joinPage(view);
  const deck = view.decks.find(({ id }) => id === view.me.id) ?? view.decks[0];
  return [
    h("header", h("h1", view.me.name), deckLevel({ ...deck, name: "Deck" })),
    h(
      "main",
      stage(view, { meanings: false }),
      warnings(view),
      h("section.box.stack", { "aria-label": "Your choices" }, panel(view.game).player?.(view)),
      !deck.virtual &&
        h(
          "section.box.stack",
          { key: "real", "aria-label": "Real cards" },
          photoPicker("Send a photo of my cards"),
          form("Type cards", ({ player }) => send("cards", { player }), [input("player", "Or type them: ks 7h"), submit("Play")]),
        ),
      h("section.box.stack", { key: "sheet", "aria-label": "Character" }, sheet(view), button("Leave this character", () => call("/api/play/leave", {}))),
    ),
  ];
}

follow("play", page, announce);
