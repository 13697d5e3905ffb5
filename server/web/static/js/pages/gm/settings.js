// Characters and table settings.

import { actions, button, chip, form, submit, toggle } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { call, send } from "../../net/live.js";
import { characterFields, characterValues, optionControl, optionValues } from "../../widgets/sheet.js";
import { shortened } from "../../widgets/names.js";
import { COLOURS } from "../../widgets/party.js";
import { close } from "../../widgets/dialog.js";
import { remoteSettings } from "./remote.js";

export function charactersDialog() {
  let editing = null;
  let saves = 0;
  const edit = (id) => ((editing = id), redraw());
  const body = (view) => {
    const isFull = view.characters.length >= COLOURS.length;
    const character = view.characters.find(({ id }) => id === editing) ?? (isFull ? view.characters.at(-1) : undefined);
    const save = async (fields) => {
      if (!(await send("save_character", { id: character?.id, virtual: Boolean(fields.virtual), ...characterValues(view.sheet, fields) }))) return;
      saves += 1;
      edit(null);
      // The form is a new one, so the focus went with the old.
      if (!matchMedia("(pointer: coarse)").matches) document.querySelector("dialog [name=name]").focus();
    };
    const virtual = h("input", { type: "checkbox", name: "virtual", checked: view.decks.every((deck) => deck.virtual) });
    return [
      actions(view.characters.map(({ id, name, colour }) => chip(shortened(name), id === character?.id, () => edit(id), { "data-colour": colour })), !isFull && chip("New character", !character, () => edit(null))),
      form(
        "Character",
        save,
        [
          characterFields(view, character),
          !character && view.deck_each && h("label.toggle", virtual, "A virtual deck"),
          actions(submit(character ? "Save" : "Add", { class: "primary" }), character && button("Remove", () => send("remove_character", { id: character.id }))),
        ],
        { class: "stack", keep: true, key: `${character?.id} ${saves}` },
      ),
    ];
  };
  return { title: "Characters", body };
}

export function settingsDialog() {
  const body = (view) => {
    const save = async (fields) => (await send("configure", { settings: optionValues(view.options, fields) })) && close();
    return [
      toggle("The TV page plays a sound at each reveal", view.sound, (sound) => call("/api/preferences", { sound })),
      toggle("The TV page speaks each result", view.speak, (speak) => call("/api/preferences", { speak })),
      form("Table settings", save, [view.options.map((option) => optionControl(option, view.settings[option.key])), actions(submit("Save", { class: "primary" }))], { class: "stack", keep: true }),
      remoteSettings(view),
    ];
  };
  return { title: "Table settings", body };
}
