// @ts-check
// Forms for table settings and character sheets, built from the options that a game lists.

import { field, select } from "./controls.js";
import { h } from "./dom.js";
import { COLOURS } from "./party.js";

/** @import { Character, Option, View } from "../net/types.js" */

/** @param {Option} option @param {any} value @param {string} prefix Tells several sheets in one form apart. */
export function optionControl({ key, label, default: usual, choices, low, high }, value, prefix = "") {
  const name = prefix + key;
  if (typeof value === "boolean")
    return h("label.toggle", {}, h("input", { type: "checkbox", name, checked: value }), label);
  if (choices.length) return field(label, select(choices, value, { name }));
  if (typeof usual === "number" || usual === null)
    return field(label, h("input", { name, type: "number", min: low, max: high, value, required: usual !== null }));
  if (typeof usual === "string" && usual) return field(label, h("input", { name, value, required: true }));
  const pairs = () => Object.entries(value).map((pair) => pair.join(" "));
  return h(
    "label.field.long",
    {},
    h("span", {}, label),
    h("textarea", { name, rows: 2, value: usual === "" ? value : pairs().join(", "), autocomplete: "off" }),
  );
}

/** @param {Option[]} options @param {Record<string, string>} fields */
export function optionValues(options, fields, prefix = "") {
  /** @type {Record<string, (value: string) => unknown>} */
  const convert = { boolean: Boolean, number: Number };
  const orEmpty = (/** @type {string} */ value) => (value ? Number(value) : null);
  const reader = (/** @type {unknown} */ usual) => (usual === null ? orEmpty : (convert[typeof usual] ?? String));
  return Object.fromEntries(options.map(({ key, default: usual }) => [key, reader(usual)(fields[prefix + key])]));
}

/** @param {Option[]} sheet @param {Record<string, any>} values */
export function sheetFields(sheet, values = {}, prefix = "") {
  return h(
    "div.fields",
    {},
    sheet.map((option) => optionControl(option, values[option.key] ?? option.default, prefix)),
  );
}

/** @param {View & { sheet: Option[] }} view @param {Character} [character] Without one, the fields are for a new one. */
export function characterFields({ party, sheet }, character) {
  const taken = party.filter(({ id }) => id !== character?.id).map(({ colour }) => colour);
  const own = character?.colour ?? COLOURS.find((colour) => !taken.includes(colour));
  const swatch = (/** @type {string} */ colour) =>
    h("input.swatch", {
      key: colour,
      type: "radio",
      name: "colour",
      value: colour,
      "data-colour": colour,
      "aria-label": colour,
      checked: colour === own,
      disabled: taken.includes(colour),
    });
  return [
    field(
      "Name",
      h("input", { name: "name", value: character?.name, required: true, maxlength: 40, autocomplete: "off" }),
    ),
    h("div.swatches", { role: "radiogroup", "aria-label": "Colour" }, COLOURS.map(swatch)),
    sheetFields(sheet, character?.sheet, "sheet "),
  ];
}

/** What `characterFields` hold, as a command takes it. @param {Option[]} sheet @param {Record<string, string>} fields */
export const characterValues = (sheet, fields) => ({
  name: fields.name,
  colour: fields.colour,
  sheet: optionValues(sheet, fields, "sheet "),
});
