// @ts-check
// A player's phone.

import { actionPanel, groupsAt, sendLateText } from "./actions.js";
import { button, field, input, photoPicker, primary } from "./controls.js";
import { h } from "./dom.js";
import { call, follow, reconnect } from "./live.js";
import { announce, deckLevel, stage, tableState, warnings } from "./stage.js";

/** @import { JoinView, PlayerView } from "./types.js" */

const codeInLink = new URLSearchParams(location.search).get("code");

/** @param {JoinView} view */
function joinPage(view) {
  const join = async (/** @type {string} */ character) => {
    const code = document.querySelector("input");
    if (code && !code.reportValidity()) return;
    if (await call("/api/play/join", { character, code: code?.value ?? "" })) reconnect();
  };
  // Enter must not pick a name: whoever sits down sees that character's hand.
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    document.getElementById("who")?.focus();
  };
  const seats = view.characters.map(({ id, name, taken }) =>
    primary([name, taken && " (taken)"], () => join(id), { disabled: taken }),
  );
  return h(
    "main.join",
    h("h1", view.campaign),
    view.needs_code &&
      h(
        "form",
        { "aria-label": "Code", onsubmit },
        field("Code from the GM's screen", input("code", "Code", { value: codeInLink, required: true })),
      ),
    h(
      "p",
      { id: "who", tabindex: -1 },
      seats.length ? "Who are you playing? Choose a name." : "The GM has not added any characters yet.",
    ),
    h("div.stack", seats),
    view.characters.some(({ taken }) => taken) &&
      h("p.hint", "Is a taken seat yours? The GM can free it under Phones."),
  );
}

/** @param {PlayerView} view */
function sheet(view) {
  const entries = view.sheet.flatMap(({ key, label, choices }) => {
    const value = view.me.sheet[key];
    return typeof value === "object" ? Object.entries(value) : [[label, new Map(choices).get(value) ?? value]];
  });
  return h(
    "dl.sheet",
    entries.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** @param {PlayerView | JoinView} view */
function page(view) {
  if (!view.me) return joinPage(view);
  return [
    h("header", h("h1", view.me.name), view.deck && deckLevel({ ...view.deck, name: "Deck" })),
    h(
      "main",
      stage(view, { meanings: false }),
      warnings(view),
      h(
        "section.box.stack",
        { key: "choices", "aria-label": "Your choices" },
        actionPanel(view, "question", "panel", "aside"),
      ),
      groupsAt(view, "typing").length > 0 &&
        h(
          "section.box.stack",
          { key: "real", "aria-label": "Real cards" },
          photoPicker("Send a photo of my cards"),
          actionPanel(view, "typing"),
        ),
      tableState(view.task, view.me.id),
      h(
        "section.box.stack",
        { key: "sheet", "aria-label": "Character" },
        sheet(view),
        button("Leave this character", () => call("/api/play/leave", {})),
      ),
    ),
  ];
}

follow("play", page, (/** @type {PlayerView | JoinView} */ view) => {
  if (!view.me) return;
  announce(view);
  sendLateText(view);
});
