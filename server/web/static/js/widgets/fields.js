// @ts-check
// The fields of listed actions: what has been typed or picked in each, and the control that shows it.

import { card, cardName, cardText } from "../cards/cards.js";
import { picker } from "../cards/picker.js";
import { afterTap, typedCodes, typedText } from "../cards/typing.js";
import { chooser } from "./chooser.js";
import { button, captioned, input, row, select, shortcut, toggle } from "./controls.js";
import { h, redraw } from "./dom.js";
import { shortenable } from "./names.js";
import { coloured, named } from "./party.js";

/** @import { Field, Group } from "../net/types.js" */
/** @typedef {{ pickers: boolean, stacked: boolean, sendNow?: () => void }} Picking */

/** A choice of more than this is searched, and not scrolled through. */
const LONGEST_LIST = 15;

/** @param {Field} field */
const isChips = ({ kind, choices }) => kind === "chips" || (kind === "choice" && choices.length > LONGEST_LIST);

/** Whether its control shows its label. @param {Field} field */
export const isCaptioned = (field) => field.kind === "switch" || isChips(field);

/** Each holds only for as long as the view offers what it offered then. @type {Map<string, { offered: string, value: any }>} */
const drafts = new Map();

export const dropDrafts = () => drafts.clear();

/** Where in its hand each of some picked cards is, since a hand may have two alike. @type {WeakMap<string[], number[]>} */
const pickedPlaces = new WeakMap();

/** A field of one group, with what the user has put in it so far. */
export class Draft {
  /** @param {Group} group @param {Field} field */
  constructor(group, field) {
    this.field = field;
    this.id = JSON.stringify([group.tab, field.label, field.shared || [group.place, group.label]]);
    this.offered = JSON.stringify([field.value, field.cards, field.about]);
  }

  get value() {
    const draft = drafts.get(this.id);
    if (draft?.offered === this.offered) return draft.value;
    drafts.delete(this.id);
    return this.field.value ?? (["cards", "order"].includes(this.field.kind) ? [] : "");
  }

  set value(value) {
    drafts.set(this.id, { offered: this.offered, value });
    redraw();
  }

  get isUnsent() {
    return drafts.get(this.id)?.offered === this.offered;
  }

  /** @param {unknown} sent What has been typed since then stays. */
  clear(sent) {
    if (drafts.get(this.id)?.value === sent) drafts.delete(this.id);
  }

  /** The cards that are not picked, with those that were tapped last. @param {string[]} picked */
  rest(picked) {
    const place = (/** @type {string} */ code) => this.value.indexOf(code);
    return this.field.cards.filter((code) => !picked.includes(code)).sort((a, b) => place(a) - place(b));
  }

  /** What the command carries, or undefined for a box that was empty all along. @param {string[]} picked */
  sent(picked) {
    const { kind, value: offered } = this.field;
    if (kind === "cards") return this.value.join(", ");
    if (kind === "order") return this.rest(picked).join(", ");
    if (this.value === "") return offered || offered === 0 ? "" : undefined;
    return kind === "number" ? Number(this.value) : this.value;
  }
}

/** @param {Draft} draft */
function hand(draft) {
  const { cards, most, label } = draft.field;
  /** @type {string[]} */
  const picked = draft.value;
  const places = pickedPlaces.get(picked) ?? picked.map((code) => cards.indexOf(code));
  const pick = (/** @type {number} */ place) => {
    const after = places.includes(place)
      ? places.filter((other) => other !== place)
      : [...places, place].slice(-(most ?? cards.length));
    const codes = after.map((each) => cards[each]);
    pickedPlaces.set(codes, after);
    draft.value = codes;
  };
  const buttons = cards.map((code, place) =>
    button(card(code), () => pick(place), {
      key: code,
      class: "card-button",
      "aria-pressed": places.includes(place),
      "aria-label": cardName(code),
    }),
  );
  return h("div.hand", { role: "group", "aria-label": label }, buttons);
}

/** @param {Draft} draft @param {string[]} picked */
function order(draft, picked) {
  const rest = draft.rest(picked);
  const sink = (/** @type {string} */ code) => {
    draft.value = [...rest.filter((other) => other !== code), code];
  };
  const buttons = rest.map((code) => button(cardText(code), () => sink(code), { key: code, title: "Put it last" }));
  return picked.length > 0 && rest.length > 1 && row(draft.field.label, buttons);
}

/** A second tap takes a choice off again, where none is needed. @param {Draft} draft @param {() => void} changed */
function chips(draft, changed) {
  const { label, kind, choices, placeholder } = draft.field;
  const choice = (/** @type {Field["choices"][number]} */ [value, text]) => ({
    label: text,
    words: shortenable(text),
    props: { class: "chip", "aria-pressed": value === draft.value, ...coloured(text) },
    choose() {
      draft.value = value === draft.value && (kind === "chips" || placeholder) ? "" : value;
      if (kind === "choice") changed();
    },
  });
  return captioned(label, chooser(label, choices.map(choice), draft.id));
}

/**
 * The box for typing real cards, and a deck whose taps write in it.
 * @param {Draft} draft @param {unknown} box @param {Picking} picking
 */
function realCards(draft, box, { pickers, sendNow }) {
  const { label, caption, most } = draft.field;
  const chosen = typedCodes(draft.value);
  const choose = (/** @type {string} */ code) => {
    const picked = afterTap(chosen, code);
    draft.value = typedText(picked.slice(-(most ?? picked.length)));
    if (most === 1 && picked.includes(code)) sendNow?.();
  };
  return [
    h("div.typed", { key: label }, caption && h("span.caption", {}, named(caption)), box),
    pickers && picker(label, choose, { chosen, typable: true }),
  ];
}

/**
 * @param {Draft} draft
 * @param {string[]} picked The cards picked for the same action.
 * @param {() => void} changed Called when the user has finished changing it.
 * @param {Picking} picking
 */
export function control(draft, picked, changed, picking) {
  const { name, label, kind, choices, placeholder, caption, required, key } = draft.field;
  const set = (/** @type {unknown} */ value) => {
    draft.value = value;
  };
  if (kind === "cards") return hand(draft);
  if (kind === "order") return order(draft, picked);
  if (kind === "switch") return toggle(label, draft.value, set);
  if (isChips(draft.field)) return chips(draft, changed);
  if (kind === "choice") {
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
      set(choices.find(([value]) => String(value) === target.value)?.[0] ?? "");
      changed();
    };
    return select(placeholder ? [["", placeholder], ...choices] : choices, draft.value, {
      "aria-label": label,
      onchange,
    });
  }
  const box = input(name, label, {
    key: draft.id,
    type: kind === "number" ? kind : "text",
    value: draft.value,
    placeholder:
      kind === "deck" && picking.pickers
        ? `Tap, or type: ${placeholder}`
        : placeholder || (picking.stacked || caption ? "" : label),
    required,
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => set(target.value),
    // Outside a form nothing else checks that a number is whole, or that it is there.
    onchange: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      (kind !== "number" || target.reportValidity()) && changed(),
    ...(key && shortcut(key, label)),
  });
  if (kind === "deck") return realCards(draft, box, picking);
  return caption ? h("span.labelled", { key: draft.id }, h("span.caption", {}, caption), box) : box;
}
