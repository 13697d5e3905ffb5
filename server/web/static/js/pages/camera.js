// @ts-check
// The page that makes a phone the camera.

import { Sender } from "../net/sender.js";
import { keepAwake } from "../widgets/awake.js";
import { actions, primary } from "../widgets/controls.js";
import { h, mount, redraw } from "../widgets/dom.js";
import { cameraChips } from "../widgets/sender-controls.js";

/** @type {Record<string, string>} */
const STATES = { "hand in view": "Something is moving", reading: "Reading…", starting: "Starting…" };

const sender = new Sender(new URLSearchParams(location.search).get("token") ?? "", redraw);

function state() {
  if (!sender.reading) return sender.fault ? "Not sending" : "Starting the camera… Allow it, if you are asked.";
  const { state, cards } = sender.reading;
  return `Sending. ${STATES[state] ?? `Cards seen: ${cards}`}`;
}

function page() {
  const { reading, fault, running } = sender;
  const notices = [fault, reading?.message, ...(reading?.advice ?? [])].filter(Boolean);
  return [
    h(
      "main.stack",
      {},
      h("h1", {}, "Upcard's camera"),
      h("p.sending", {}, state()),
      h(
        "div.stack",
        { role: "status" },
        notices.map((text) => h("p.notice", {}, text)),
      ),
      actions(running ? cameraChips(sender) : primary("Use this camera", () => sender.start())),
      h("p.hint", {}, "Prop the phone up, looking down at the cards. Keep this page in front, and the phone charging."),
    ),
  ];
}

sender.video.className = "viewfinder";
sender.video.setAttribute("aria-hidden", "true");
document.body.prepend(sender.video);
mount(page);
sender.start();
keepAwake();
