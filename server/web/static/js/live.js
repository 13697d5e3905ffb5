// Keeps a page's view up to date, and sends its commands.

import { mount, redraw } from "./dom.js";
import { openStream } from "./stream.js";

const DOUBLE_TAP_MS = 350;
const RETRIES = 3;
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
  mount(() => describe(view), () => afterwards(view));
  const hear = (news) => {
    document.getElementById("offline").textContent = news.refused || (news.offline ? offlineText : "");
    if (!news.view) return;
    view = news.view;
    redraw();
  };
  const listenAlone = () => (reconnect = openStream(name, hear).restart);
  if (window.SharedWorker) {
    const { port } = new SharedWorker("/static/js/stream-worker.js", { type: "module" });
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

/** Resolves to the reply, or to null once the reason has been shown. */
export async function call(path, body, retries = 0) {
  const options = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  try {
    const response = await fetch(path, body === undefined ? {} : options);
    const reply = await response.json().catch(() => ({ error: `The request was refused: ${response.statusText}.` }));
    if (response.ok) return reply;
    toast(reply.error);
  } catch {
    if (retries) {
      await new Promise((resolve) => setTimeout(resolve, 600));
      return call(path, body, retries - 1);
    }
    toast("Upcard cannot be reached. Check that it is running, and try again.");
  }
  return null;
}

export const newRequestId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * A double tap and a retry carry the same request id, so the server applies them once.
 * Commands go one at a time, since a tap that leaves a text box sends both the text and the button's command.
 */
export function send(type, fields = {}) {
  const text = JSON.stringify([type, fields]);
  const repeated = text === lastCommand.text && performance.now() - lastCommand.at < DOUBLE_TAP_MS;
  lastCommand = { text, at: performance.now(), request: repeated ? lastCommand.request : newRequestId() };
  toast("");
  const command = { type, ...fields, request: lastCommand.request, revision: view.revision };
  lastSent = lastSent.then(() => call(commandPath, command, RETRIES));
  return lastSent;
}

export async function sendPhoto(file, side = "") {
  toast("Reading the photo…");
  const path = commandPath.replace("command", "photo");
  const reply = await call(`${path}?side=${side}&request=${newRequestId()}`, file, RETRIES);
  if (reply) toast(`Cards found in the photo: ${reply.cards}.`);
}
