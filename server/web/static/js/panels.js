// Each game's panel is games/<its name>.js. It exports gm(view), player(view), correction(result) and perhaps tv(view).

import { redraw } from "./dom.js";

const panels = new Map();

/** Empty until the game's module has loaded. */
export function panel(game) {
  if (!panels.has(game)) {
    panels.set(game, {});
    import(`./games/${game}.js`).then((module) => {
      panels.set(game, module);
      redraw();
    });
  }
  return panels.get(game);
}
