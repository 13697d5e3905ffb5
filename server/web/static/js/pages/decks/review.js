// @ts-check
// The cards that were found, for a person to check their names before they are kept.

import { button, input, primary, toggle } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { BACK, namesOf, plain } from "./naming.js";
import { counted, progressBar, shown } from "./store.js";

/** @import { Found } from "./naming.js" */
/** @import { Deck } from "./store.js" */

/**
 * @typedef {object} Batch
 * @property {Found[]} cards
 * @property {string | null} aim
 * @property {boolean} also
 * @property {(() => void) | null} turn Looks again, with the picture turned.
 */

/** @param {Found} card @param {Partial<Found>} changes */
function set(card, changes) {
  Object.assign(card, changes);
  redraw();
}

/** @param {Found[]} cards @param {number} place @param {string} name */
function nameBox(cards, place, name) {
  const card = cards[place];
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => set(card, { typed: target.value });
  // A column from a spreadsheet names this card and those after it.
  const onpaste = (/** @type {ClipboardEvent} */ event) => {
    const lines = (event.clipboardData?.getData("text") ?? "").split(/[\r\n\t]+/).filter((line) => line.trim());
    if (lines.length < 2) return;
    event.preventDefault();
    const following = cards.slice(place).filter(({ out }) => !out);
    for (const [at, each] of following.slice(0, lines.length).entries()) each.typed = lines[at];
    redraw();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    const boxes = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".found input:enabled, .keep")]);
    event.preventDefault();
    boxes[boxes.indexOf(/** @type {HTMLElement} */ (event.target)) + 1]?.focus();
  };
  return input("name", `Name of card ${place + 1}`, {
    ...{ oninput, onpaste, onkeydown, list: "names", autocapitalize: "words", enterkeyhint: "next" },
    value: card.typed ?? "",
    placeholder: card.out ? "Left out" : name || "Its name",
    disabled: card.out,
  });
}

/** @param {Deck} deck @param {Batch} batch @param {(names: string[]) => void} keep @param {() => void} cancel */
export function review(deck, batch, keep, cancel) {
  const { cards } = batch;
  const names = namesOf(deck, cards, batch.aim);
  const isKept = (/** @type {Found} */ card) => !card.out && !card.fault;
  const pictured = new Set(
    [...deck.faces, { ...deck.back, name: BACK }].filter((each) => each.pictures).map((each) => plain(each.name)),
  );
  /** @type {Map<string, Found>} */
  const firsts = new Map();
  const mistakes = cards.map((card, place) => {
    if (!isKept(card)) return "";
    const first = firsts.get(plain(names[place]));
    firsts.set(plain(names[place]), first ?? card);
    if (!names[place]) return "Name it, or leave it out.";
    return first ? `${card.where} has the same name as ${first.where}. Rename one, or leave it out.` : "";
  });

  /** @param {Found} card @param {number} place */
  function warning({ fault, twin, where, out }, place) {
    const other = cards.findIndex(({ id }) => id === twin?.other);
    const like =
      other >= 0 ? !cards[other].out && `card ${other + 1}` : typeof twin?.name === "string" && (twin.name || BACK);
    if (out) return "";
    if (fault) return `${where} ${fault}, so it is not kept.`;
    if (!like || plain(like) === plain(names[place])) return "";
    return other >= 0 ? `Looks like ${like}. Is it there twice?` : `Looks like ${like}, which is taught already.`;
  }

  /** @param {Found} card @param {number} place */
  function tile(card, place) {
    const note = mistakes[place] || warning(card, place);
    const turn = () => set(card, { turn: ((card.turn ?? 0) + 180) % 360 });
    const onerror = () => set(card, { unreadable: true });
    const src = `/api/packs/found/${card.id}`;
    return h(
      "li",
      { key: card.id, class: card.out ? "out" : note && "doubtful" },
      h(
        "span.frame",
        {},
        !card.unreadable && h("img", { loading: "lazy", src, onerror, alt: "", class: card.turn ? "turned" : "" }),
        h("span.number", {}, place + 1),
      ),
      nameBox(cards, place, names[place]),
      h(
        "div.tools",
        {},
        button("Turn", turn, { class: "quiet", "aria-label": `Turn card ${place + 1} round`, repeats: true }),
        button(card.out ? "Put back" : "Leave out", () => set(card, { out: !card.out }), { class: "quiet" }),
      ),
      note && h("p.note", {}, `⚠ ${note}`),
    );
  }

  const kept = cards.filter(isKept).length;
  const doubtful = cards.filter((card, place) => mistakes[place] || warning(card, place)).length;
  const replaced = cards.filter((card, place) => isKept(card) && pictured.has(plain(names[place]))).length;
  const also = (/** @type {boolean} */ on) => {
    batch.also = on;
    redraw();
  };
  const disabled = !kept || mistakes.some(Boolean) || Boolean(shown.progress);
  return [
    h("h2", {}, `${counted(cards.length, "card")} found`),
    h("p.hint", {}, `Check each name, and type over any that is wrong. Type “${BACK}” for the back.`),
    h("ol.found", {}, cards.map(tile)),
    h(
      "datalist",
      { id: "names" },
      [...deck.faces, { name: BACK }].map(({ name }) => h("option", { value: name })),
    ),
    h(
      "div.confirm",
      {},
      progressBar(),
      replaced > 0 && toggle(`Keep the earlier pictures of ${counted(replaced, "card")} as well`, batch.also, also),
      h(
        "div.chips",
        {},
        primary(`Keep ${counted(kept, "card")}`, () => keep(names), { class: "primary keep", disabled }),
        batch.turn && button("Turn the picture", batch.turn, { disabled: Boolean(shown.progress) }),
        button("Cancel", cancel),
        doubtful > 0 && h("span.note", { role: "status" }, `⚠ Look at ${counted(doubtful, "card")}`),
      ),
    ),
  ];
}
