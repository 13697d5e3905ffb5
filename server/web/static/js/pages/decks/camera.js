// @ts-check
// The live picture, under which cards are laid out to be taught. They must not count as play.

import { h } from "../../widgets/dom.js";

/** @import { GmView } from "../../net/types.js" */

const POLL_MS = 300;
let wanted = false;
let paused = false;

/** @param {GmView} view */
export const hasCamera = (view) => view.camera.source !== "demo" && view.reader.state !== "no camera";

/** @param {boolean} pause */
function tell(pause) {
  if (pause !== paused) navigator.sendBeacon("/api/camera/practice", JSON.stringify({ step: pause ? "test" : "" }));
  paused = pause;
}

/** Only while this page is in front, so that one left open in a tab never holds up play. @param {GmView} view @param {boolean} teaching */
export function pauseCounting(view, teaching) {
  wanted = teaching && hasCamera(view);
  tell(wanted && !document.hidden);
}

document.addEventListener("visibilitychange", () => tell(wanted && !document.hidden));
addEventListener("pagehide", () => tell(false));

export const livePicture = () => h("img.live", { alt: "The table, live" });

async function poll() {
  const image = document.querySelector("img.live");
  if (image instanceof HTMLImageElement && !document.hidden) {
    const next = new Image();
    next.src = `/api/camera/picture?${Date.now()}`;
    await next.decode().then(
      () => image.setAttribute("src", next.src),
      () => {},
    );
  }
  setTimeout(poll, POLL_MS);
}
poll();
