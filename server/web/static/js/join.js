// @ts-check
// A phone before it has a seat.

import { button, field, form, input, submit } from "./controls.js";
import { h, redraw } from "./dom.js";
import { call, reconnect } from "./live.js";

/** @import { JoinView } from "./types.js" */

const codeInLink = () => new URLSearchParams(location.search).get("code");
/** The taken seat that was tapped. */
let wanted = "";

/** @param {string} path @param {object} fields */
async function enter(path, fields) {
  const code = /** @type {HTMLInputElement | null} */ (document.querySelector("input[name=code]"));
  if (code && !code.reportValidity()) return false;
  if (!(await call(path, { ...fields, code: code?.value ?? "" }))) return false;
  // A phone that typed the code then has it as one that scanned it does, should it have to take a seat again.
  if (code) history.replaceState(null, "", `?${new URLSearchParams({ code: code.value })}`);
  reconnect();
  return true;
}

/** @param {JoinView} view @param {(isNew: boolean) => void} seated */
export function joinPage(view, seated) {
  // Enter must not pick a name: whoever sits down sees that character's hand.
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    document.getElementById("who")?.focus();
  };
  /** @param {JoinView["characters"][number]} character */
  const seat = ({ id, name, colour, joined: taken }) => {
    const choose = async () => {
      wanted = taken ? id : "";
      if (!taken && (await enter("/api/play/join", { character: id }))) seated(false);
      redraw();
    };
    const way = `Another phone or browser has this seat. To get it back, ask the GM to tap Phones, and then “Free ${name}'s seat”.`;
    return [
      button([name, taken && h("small", {}, " taken. Is it yours?")], choose, {
        key: id,
        class: taken ? "seat-choice taken" : "seat-choice",
        "data-colour": colour,
      }),
      taken && wanted === id && h("p.notice", { role: "status" }, way),
    ];
  };
  const create = async (/** @type {{ name: string }} */ { name }) =>
    (await enter("/api/play/create", { name })) && seated(true);
  const mayCreate = view.powers.includes("characters");
  const name = input("name", "A new character's name", { required: true, maxlength: 40, autocapitalize: "words" });
  const none = mayCreate ? "Who are you playing? Give them a name." : "The GM has not added any characters yet.";
  return h(
    "main.join",
    {},
    h("div", {}, h("h1", {}, view.campaign), view.game_title !== view.campaign && h("p.hint", {}, view.game_title)),
    view.needs_code &&
      h(
        "form",
        { "aria-label": "Code", onsubmit },
        field(
          "Code from the GM's screen",
          input("code", "Code", { value: codeInLink(), required: true, autocapitalize: "characters" }),
        ),
      ),
    h("p", { id: "who", tabindex: -1 }, view.characters.length ? "Who are you playing? Choose a name." : none),
    h("div.stack", {}, view.characters.map(seat)),
    mayCreate && form("New character", create, [name, submit("Create")], { keep: true }),
  );
}
