// Keeps a page's view up to date, and sends its commands.

import { mount, redraw } from "../widgets/dom.js";
import { openStream } from "./stream.js";

export const DOUBLE_TAP_MS = 350;
const RETRIES = 3;
const RETRY_MS = 600;
const WORKER_ANSWERS_MS = 2000;

export let view = null;
export let reconnect = () => {};
let commandPath = "/api/command";
let lastCommand = {};
let lastSent = Promise.resolve(null);
let toastTimer;
let offlineText = "Upcard cannot be reached. Trying again…";

export function follow(name, describe, afterwards = (_view) => {}) {
  if (name === "play") commandPath = "/api/play/command";
  const hear = (news) => {
    document.getElementById("offline").textContent = news.refused || (news.offline ? offlineText : "");
    // The GM has made a new code, and the server's own page has the box for it.
    if (news.refused && view && name !== "gm") location.reload();
    if (!news.view) return;
    if (!view) mount(() => describe(view), () => afterwards(view));
    view = news.view;
    redraw();
  };
  const listenAlone = () => (reconnect = openStream(name, hear).restart);
  if (window.SharedWorker) {
    const { port } = new SharedWorker("/static/js/net/stream-worker.js", { type: "module" });
    const leave = () => port.postMessage({ name, leave: true });
    // In an old browser a shared worker cannot be a module, and fails without a word.
    const unanswered = setTimeout(() => (leave(), listenAlone()), WORKER_ANSWERS_MS);
    port.onmessage = ({ data }) => (data.hello ? clearTimeout(unanswered) : hear(data));
    reconnect = () => port.postMessage({ name });
    addEventListener("pagehide", leave);
    addEventListener("pageshow", (event) => event.persisted && reconnect());
    reconnect();
  } else {
    listenAlone();
  }
  // A phone that was locked has lost its connection without being told.
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());
}

/** After the GM has quit, the lost connection is no fault. */
export function sayGoodbye() {
  offlineText = "Upcard has stopped. You can close this tab.";
  toast(offlineText);
}

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  if (element.togglePopover) {
    element.togglePopover(false);
    element.togglePopover(Boolean(text));
  }
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(""), 7000);
}

/** A tunnel or proxy says with these that it did not get through. */
const isFromAGateway = ({ status }) => (status >= 502 && status <= 504) || (status >= 520 && status <= 530);

/**
 * Resolves to a response that succeeded, or to null once the reason has been shown.
 * Give `retries` only to a request that may be repeated.
 */
export async function fetchOrSay(path, options = {}, retries = RETRIES) {
  const response = await fetch(path, options).catch(() => null);
  if (response && response.ok) return response;
  const reply = response && (await response.json().catch(() => null));
  const ownReason = reply && typeof reply.error === "string" && reply.error;
  if (ownReason || (response && !isFromAGateway(response))) {
    toast(ownReason || `The request was refused on its way to Upcard, with status ${response.status}.`);
  } else if (retries) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return fetchOrSay(path, options, retries - 1);
  } else {
    toast(`Upcard cannot be reached. Check that it ${response ? "and its tunnel are" : "is"} running, and try again.`);
  }
  return null;
}

/** Resolves to the reply, or to null once the reason has been shown. */
export async function call(path, body, retries = body === undefined ? RETRIES : 0) {
  const options = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetchOrSay(path, options, retries);
  return response && response.json().catch(() => (toast("The reply was cut short. Try again."), null));
}

export const newRequestId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * A double tap and a retry carry the same request id, so the server applies them once, unless the command `repeats`.
 * Commands go one at a time, since a tap that leaves a text box sends both the text and the button's command.
 */
export function send(type, fields = {}, { repeats = false } = {}) {
  const text = JSON.stringify([type, fields]);
  const repeated = !repeats && text === lastCommand.text && performance.now() - lastCommand.at < DOUBLE_TAP_MS;
  lastCommand = { text, at: performance.now(), request: repeated ? lastCommand.request : newRequestId() };
  toast("");
  // The server also drops a command that comes twice from the same revision.
  const command = { type, ...fields, request: lastCommand.request, revision: repeats ? undefined : view.revision };
  lastSent = lastSent.then(() => call(commandPath, command, RETRIES));
  return lastSent;
}

export async function sendPhoto(file, side = "") {
  toast("Reading the photo…");
  const path = commandPath.replace("command", "photo");
  const reply = await call(`${path}?side=${side}&request=${newRequestId()}`, file, RETRIES);
  if (reply) toast(`Cards found in the photo: ${reply.cards}.`);
}
