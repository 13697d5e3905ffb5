// @ts-check
// A phone before it has a seat.

import { call, reconnect } from "../net/live.js";
import { button, form, input, submit } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";

/** @import { JoinView } from "../net/types.js" */

/** The taken seat that this phone has asked for. */
let wanted = "";

/** The reply sets the seat's cookie, which only a new stream carries. @param {string} path @param {object} fields */
async function enter(path, fields) {
  const reply = await call(path, fields);
  if (reply) reconnect();
  return Boolean(reply);
}

/** @param {JoinView} view @param {(isNew: boolean) => void} seated */
export function joinPage(view, seated) {
  /** @param {JoinView["characters"][number]} character */
  const seat = ({ id, name, colour, joined }) => {
    const choose = async () => {
      if (!(await enter(joined ? "/api/play/ask" : "/api/play/join", { character: id }))) return;
      wanted = joined ? id : "";
      seated(false);
    };
    return [
      button([name, joined && h("small", {}, " taken. Yours? Ask the GM")], choose, {
        key: id,
        class: joined ? "seat-choice taken" : "seat-choice",
        "data-colour": colour,
      }),
      wanted === id &&
        view.asked.includes(id) &&
        h("p.notice", { role: "status" }, `Waiting for the GM to let this phone in as ${name}.`),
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
    h("p", {}, view.characters.length ? "Who are you playing? Choose a name." : none),
    h("div.stack", {}, view.characters.map(seat)),
    mayCreate && form("New character", create, [name, submit("Create")], { keep: true }),
  );
}
