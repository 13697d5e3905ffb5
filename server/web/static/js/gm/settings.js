// Characters, table settings and campaigns.

import { actions, button, chip, filePicker, form, input, row, submit, toggle } from "../controls.js";
import { h, redraw } from "../dom.js";
import { call, send } from "../live.js";
import { characterFields, characterValues, optionControl, optionValues } from "../sheet.js";
import { close, open } from "./dialog.js";
import { exportLink } from "./exports.js";
import { gamesDialog } from "./games.js";
import { guideDialog } from "./guide.js";
import { remoteSettings } from "./remote.js";

export function charactersDialog() {
  let editing = null;
  let saves = 0;
  const edit = (id) => ((editing = id), redraw());
  const body = (view) => {
    const character = view.characters.find(({ id }) => id === editing);
    const save = async (fields) => {
      if (!(await send("save_character", { id: character?.id, virtual: Boolean(fields.virtual), ...characterValues(view.sheet, fields) }))) return;
      saves += 1;
      edit(null);
    };
    const virtual = h("input", { type: "checkbox", name: "virtual", checked: view.decks.every((deck) => deck.virtual) });
    return [
      actions(view.characters.map(({ id, name, colour }) => chip(name, id === editing, () => edit(id), { "data-colour": colour })), chip("New character", !character, () => edit(null))),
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

export function campaignsDialog() {
  let known = { campaigns: [], removed: [] };
  const list = async () => {
    known = (await call("/api/campaigns")) ?? known;
    redraw();
  };
  list();
  const andClose = (reply) => reply && close();
  const body = (view) => {
    const campaign = ({ id, name, game, played, problem }) => {
      const detail = problem ?? `${view.games.find((each) => each.name === game)?.title ?? game} · ${new Date(played * 1000).toLocaleDateString()}`;
      const remove = () => confirm(`Remove “${name}”? You can bring it back from this list.`) && call("/api/campaigns/remove", { id }).then(list);
      return h(
        "div.campaign",
        { key: id },
        chip(name, id === view.campaign_id, () => call("/api/campaigns/open", { id }).then(andClose), { detail, class: "chip tall", disabled: Boolean(problem) }),
        button("Remove", remove, { "aria-label": `Remove ${name}` }),
      );
    };
    const removed = ({ id, name }) => button(`Bring back ${name}`, () => call("/api/campaigns/restore", { id }).then(list), { key: id });
    return [
      h("div.stack", known.campaigns.map(campaign)),
      known.removed.length > 0 && row("Removed", known.removed.map(removed)),
      form("Rename", ({ name }) => call("/api/campaigns/rename", { name }).then(andClose), [input("name", "This campaign's name", { value: view.campaign }), submit("Rename")], { keep: true }),
      actions(
        button("New campaign", () => open(guideDialog({ campaignOnly: true }))),
        button("Games", () => open(gamesDialog())),
        filePicker("Import", ".json", (file) => call("/api/campaigns/import", file).then(andClose)),
        exportLink("json", "Export"),
        button("Run the guide", () => open(guideDialog())),
      ),
    ];
  };
  return { title: "Campaigns", body };
}
