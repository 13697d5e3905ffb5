// @ts-check
// The first run's guide.

import { call, newRequestId, toast } from "../../net/live.js";
import { actions, button, field, form, input, primary, submit, toggle } from "../../widgets/controls.js";
import { close } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { COLOURS } from "../../widgets/party.js";
import { optionControl, optionValues, sheetFields } from "../../widgets/sheet.js";
import { cameraChoice, cameraTest, findCameras, zoneSetUp } from "./camera.js";
import { gameTiles } from "./game-tiles.js";
import { tvLink } from "./keys.js";
import { inviting } from "./phones.js";
import { practise } from "./teaching.js";

/** @import { GmView } from "../../net/types.js" */
/** @typedef {GmView["games"][number]} Game */
/** @typedef {keyof typeof TITLES} Step */

const TITLES = {
  game: "Which game?",
  party: "Who is playing?",
  camera: "Which camera?",
  zones: "Where do the cards go?",
  test: "Lay any three cards",
  screens: "The TV and phones",
};
/** Cards that are laid out to place the camera must not be recorded. */
const WITH_THE_CAMERA = ["camera", "zones", "test"];
/** Longer sheets are folded, and open one at a time. */
const SHORT_SHEET = 8;

// A browser cannot point at a mistake that is folded away.
addEventListener(
  "invalid",
  ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
  true,
);

const namesIn = (/** @type {string} */ text) =>
  text
    .split(/[,;\n]/)
    .map((name) => name.trim())
    .filter(Boolean);

/** @typedef {{ id: string, name: string }} StatsRow */

/**
 * Stats follow their name. A name that is being retyped takes the row that has just lost its own.
 * @param {string[]} names @param {StatsRow[]} earlier @returns {StatsRow[]}
 */
function rowsFor(names, earlier) {
  const left = [...earlier];
  const take = (/** @type {number} */ place) => (place < 0 ? undefined : left.splice(place, 1)[0]);
  const kept = names.map((name) => take(left.findIndex((row) => row.name === name)));
  return names.map((name, place) => ({ id: (kept[place] ?? take(0))?.id ?? newRequestId(), name }));
}

/**
 * With `campaignOnly`, it ends once the campaign is made. With `game`, that is chosen already.
 * @param {{ campaignOnly?: boolean, game?: Game }} options
 */
export function guideDialog({ campaignOnly = false, game } = {}) {
  /** @type {Step} */
  let step = game ? "party" : "game";
  let virtual = false;
  let typedNames = "";
  /** @type {StatsRow[]} */
  let rows = [];
  const invitation = inviting();
  const games = gameTiles(choose);

  /** @param {Step} next */
  function go(next) {
    step = next;
    toast("");
    if (step === "camera") findCameras();
    practise(WITH_THE_CAMERA.includes(step) ? "test" : "");
    redraw();
    /** @type {HTMLElement | null} */ (
      document.querySelector("dialog :is(input[name=characters], .primary, .tile, .find input)")
    )?.focus();
  }

  /** @param {GmView} view */
  function stepsFor(view) {
    const skipped = virtual ? WITH_THE_CAMERA : view.camera.source === "none" ? ["zones", "test"] : [];
    return /** @type {Step[]} */ (Object.keys(TITLES)).filter((each) => each === step || !skipped.includes(each));
  }

  /** @param {GmView} view @param {number} by */
  const move = (view, by) => go(stepsFor(view)[stepsFor(view).indexOf(step) + by]);
  const back = (/** @type {GmView} */ view) => button("Back", () => move(view, -1));
  const onward = (/** @type {GmView} */ view, label = "Next") => primary(label, () => move(view, 1));

  /** @param {GmView} view @param {Game} chosen */
  function party(view, { name, sheet, asks }) {
    const create = async (/** @type {Record<string, string>} */ fields) => {
      const sheets = Object.fromEntries(rows.map(({ id, name }) => [name, optionValues(sheet, fields, `${id} `)]));
      const settings = virtual ? optionValues(asks, fields, "ask ") : {};
      const campaign = {
        game: name,
        name: fields.name,
        characters: namesIn(typedNames),
        sheets,
        virtual,
        settings,
        again: true,
      };
      if (await call("/api/campaigns", campaign)) campaignOnly ? close() : move(view, 1);
    };
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      typedNames = target.value;
      rows = rowsFor(namesIn(typedNames).slice(0, COLOURS.length), rows);
      redraw();
    };
    const stats = (/** @type {StatsRow} */ { id, name }, /** @type {number} */ place) => {
      const [who, fields] = [
        h("strong.who", { "data-colour": COLOURS[place] }, name),
        sheetFields(sheet, {}, `${id} `),
      ];
      const props = { key: id, role: "group", "aria-label": name };
      if (sheet.length <= SHORT_SHEET) return h("div.stats", props, who, fields);
      return h("details.long-sheet", { ...props, role: null, name: "sheet" }, h("summary", {}, who), fields);
    };
    const dealVirtual = (/** @type {boolean} */ on) => {
      virtual = on;
      redraw();
    };
    const props = { autocapitalize: "words", "aria-label": null, value: typedNames, oninput };
    return form(
      "New campaign",
      create,
      [
        field("Characters, with commas between", input("characters", "Mira, Tomas", props)),
        h("div.stack.sheets", { key: "stats" }, sheet.length > 0 && rows.map(stats)),
        h(
          "p.hint",
          {},
          sheet.length > 0 && "Each name gets a row for its stats. ",
          "Players can also make and edit their characters on their phones.",
        ),
        field("The campaign's name", input("name", "Optional", { "aria-label": null })),
        toggle("We have no cards: deal virtual ones", virtual, dealVirtual),
        virtual && asks.map((option) => optionControl(option, option.default, "ask ")),
        actions(submit("Next", { class: "primary" }), back(view)),
      ],
      { class: "stack", keep: true },
    );
  }

  /** @param {Game} chosen */
  function choose(chosen) {
    game = chosen;
    go("party");
  }

  /** @type {Record<Step, (view: GmView) => unknown>} */
  const bodies = {
    game: (view) => [
      view.guide && view.characters.length > 0 && actions(primary(`Go on with ${view.campaign}`, () => go("camera"))),
      games(view),
    ],
    party: (view) => game && party(view, game),
    camera: (view) => [
      cameraChoice(view),
      actions(onward(view, view.camera.source === "none" ? "Play without a camera" : "Next")),
    ],
    zones: (view) => [zoneSetUp(view), actions(onward(view), back(view))],
    test: (view) => [cameraTest(view), actions(onward(view), back(view))],
    screens: (view) => [
      h(
        "div.halves",
        {},
        h(
          "div.stack",
          {},
          h("h4", {}, "A TV for everyone"),
          h(
            "p",
            {},
            "The TV page shows each task and its verdict, and no secrets. Open it, drag its window to the TV, and click it once for sound.",
          ),
          tvLink(view),
        ),
        h(
          "div.stack",
          {},
          h("h4", {}, "A phone for each player"),
          h("p", {}, "Players start their own tasks and play their own cards. There is nothing to install."),
          invitation(view),
        ),
      ),
      actions(
        primary("Start playing", close),
        h("span.hint", {}, "Both are optional, and stay under Menu and Phones."),
      ),
    ],
  };
  return {
    title: campaignOnly ? "New campaign" : "Welcome to Upcard",
    closeLabel: campaignOnly ? "Cancel" : "Skip the guide",
    wide: true,
    body: (/** @type {GmView} */ view) => [
      h("h3", {}, !campaignOnly && `Step ${stepsFor(view).indexOf(step) + 1} · `, TITLES[step]),
      h("div.stack", { key: step }, bodies[step](view)),
    ],
    onclose: () => {
      practise("");
      call("/api/preferences", { guided: true });
    },
  };
}
