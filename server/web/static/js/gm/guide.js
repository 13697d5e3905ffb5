// The first run's guide.

import { actions, button, field, form, input, primary, submit, toggle } from "../controls.js";
import { h, redraw } from "../dom.js";
import { call } from "../live.js";
import { cameraChoice, cameraTest, findCameras, zoneSetUp } from "./camera.js";
import { close } from "./dialog.js";
import { optionControl, optionValues } from "./settings.js";
import { practise } from "./teaching.js";

const STEPS = ["Which game?", "Who is playing?", "Which camera?", "Where do the cards go?", "Lay any three cards"];

/** With `campaignOnly`, it ends once the campaign is made. With `game`, that is chosen already. */
export function guideDialog({ campaignOnly = false, game } = /** @type {any} */ ({})) {
  let step = game ? 1 : 0;
  let virtual = false;
  const go = (next) => {
    step = next;
    if (step === 2) findCameras();
    // Cards that are laid out to place the camera must not be recorded.
    if (step >= 2) practise("test");
    redraw();
    document.querySelector("dialog :is(input[name=characters], .primary, .tile)")?.focus();
  };
  const create = async ({ name, characters, ...fields }) => {
    const names = characters.split(/[,;\n]/).filter((each) => each.trim());
    const settings = virtual ? optionValues(game.asks, fields) : {};
    if (await call("/api/campaigns", { game: game.name, name, characters: names, virtual, settings, again: true })) (campaignOnly || virtual ? close : go)(2);
  };
  const gameTile = (each, place) => button([h("strong", each.title), h("span", each.summary)], () => ((game = each), go(1)), { class: "tile", autofocus: !place });
  const back = () => button("Back", () => go(step - 1));
  const bodies = [
    (view) => [
      h("div.tiles", view.games.map(gameTile)),
      view.guide && view.characters.length > 0 && actions(primary(`Go on with ${view.campaign}`, () => go(2))),
    ],
    () =>
      form(
        "New campaign",
        create,
        [
          field("Characters, with commas between", input("characters", "Mira, Tomas", { autocapitalize: "words", "aria-label": null })),
          field("The campaign's name", input("name", "Optional", { "aria-label": null })),
          toggle("We have no cards: deal virtual ones", virtual, (on) => ((virtual = on), redraw())),
          virtual && game.asks.map((option) => optionControl(option, option.default)),
          actions(submit("Next", { class: "primary" }), back()),
        ],
        { class: "stack", keep: true },
      ),
    (view) => [cameraChoice(view), actions(view.camera.source === "none" ? primary("Play without a camera", close) : primary("Next", () => go(3)))],
    (view) => [zoneSetUp(view), actions(primary("Next", () => go(4)), back())],
    (view) => [cameraTest(view), actions(primary("Start playing", close), back())],
  ];
  return {
    title: campaignOnly ? "New campaign" : "Welcome to Upcard",
    closeLabel: campaignOnly ? "Cancel" : "Skip the guide",
    wide: true,
    body: (view) => [h("h3", !campaignOnly && `${step + 1} of ${STEPS.length} · `, STEPS[step]), h("div.stack", { key: step }, bodies[step](view))],
    onclose: () => (practise(""), call("/api/preferences", { guided: true })),
  };
}
