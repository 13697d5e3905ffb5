// @ts-check
// A phone, or this very browser, as the camera.

import { call } from "../../net/live.js";
import { Sender } from "../../net/sender.js";
import { actions, button, chip } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { cameraChips } from "../../widgets/sender-controls.js";

/** @import { GmView } from "../../net/types.js" */

/** Holds the id of the camera that this browser sends, so that it goes on after a reload or a restart. */
const REMEMBERED = "upcard-own-camera";

/** @type {Sender | null} */
let sender = null;
/** @type {string[] | null} */
let links = null;
let network = 0;
let wasBrowser = false;

function startSending() {
  sender ??= new Sender("", () => {
    if (sender?.running) localStorage.setItem(REMEMBERED, sender.cameraId);
    redraw();
  });
  sender.start(localStorage.getItem(REMEMBERED) ?? "");
}

/** Call it with each view. This browser's camera is on only while a browser is the source. @param {GmView} view */
export function followSource({ camera }) {
  const isBrowser = camera.source === "browser";
  if (isBrowser === wasBrowser) return;
  wasBrowser = isBrowser;
  if (!isBrowser) sender?.stop();
  else if (localStorage.getItem(REMEMBERED) !== null && !sender?.running) startSending();
}

async function usePhone() {
  localStorage.removeItem(REMEMBERED);
  sender?.stop();
  links = (await call("/api/camera/phone", {}))?.links ?? null;
  network = 0;
  redraw();
}

async function useThisBrowser() {
  links = null;
  if (await call("/api/camera/source", { source: "browser" })) startSending();
}

/** Why this browser's camera sends nothing, if it should. */
export const ownCameraFault = () => (wasBrowser && sender?.fault) || "";

/** @param {string[]} links @param {GmView} view */
function invitation(links, view) {
  if (!links.length) return h("p.notice", {}, "This computer is not on a network. Join the same Wi-Fi as the phone.");
  const link = links[network];
  const choose = (/** @type {number} */ number) => {
    network = number;
    redraw();
  };
  const warning = [
    h("li", {}, "The phone warns that the connection is not private, since Upcard made its own certificate. Go on:"),
    h("li.how", {}, h("strong", {}, "iPhone: "), "Show Details, then “visit this website”, then Visit Website."),
    h("li.how", {}, h("strong", {}, "Android: "), "Advanced, then Proceed."),
  ];
  const isPublic = (/** @type {string} */ each) => new URL(each).origin === view.public_url;
  const label = (/** @type {string} */ each) => (isPublic(each) ? "Over the internet" : new URL(each).hostname);
  const warns = !isPublic(link);
  return h(
    "div.invitation",
    {},
    h("img.qr", {
      src: `/api/camera/phone/qr/${network}?${new URL(link).host}${link.slice(-4)}`,
      alt: "QR code that makes a phone the camera",
    }),
    h(
      "ul.stack",
      {},
      h("li", {}, `Scan this with the phone${warns ? ", on the same Wi-Fi" : ""}.`),
      warns && warning,
      h("li", {}, "Allow the camera, and prop the phone up over the table."),
      warns && h("li", {}, "No page? Allow Upcard or Python through this computer's firewall, and avoid guest Wi-Fi."),
      h("li.hint", {}, link),
      links.length > 1 &&
        h("li", {}, actions(links.map((each, at) => chip(label(each), at === network, () => choose(at))))),
    ),
  );
}

/** @param {GmView} view */
export function browserTiles(view) {
  const isBrowser = view.camera.source === "browser";
  const sending = isBrowser && Boolean(sender?.running);
  /** @param {string} title @param {string} text @param {boolean} pressed @param {() => void} use */
  const tile = (title, text, pressed, use) =>
    button([h("strong", {}, title), h("span", {}, text)], use, { key: title, class: "tile", "aria-pressed": pressed });
  return [
    tile("Use a phone", "Scan a QR code. No app is needed.", isBrowser && view.camera.phone && !sending, usePhone),
    tile("Use this browser", "It sends this computer's camera.", sending, useThisBrowser),
  ];
}

/** @param {GmView} view */
export function browserSetUp(view) {
  if (view.camera.source !== "browser") return [];
  const waiting = ["no camera", "starting"].includes(view.reader.state);
  return [
    links && (waiting ? invitation(links, view) : h("p", { role: "status" }, "✓ The phone is sending its camera.")),
    sender?.running && actions(cameraChips(sender)),
    ownCameraFault() && h("p.notice", {}, ownCameraFault()),
  ];
}
