// @ts-check
// Choosing among the cameras that a browser has.

import { chip } from "./controls.js";

/** @param {import("../net/sender.js").Sender} sender */
export function cameraChips(sender) {
  const inUse = sender.track?.getSettings().deviceId;
  // A chosen camera that was unplugged leaves one other, which must be offered too.
  if (sender.cameras.length < 2 && !sender.fault) return [];
  return sender.cameras.map(({ deviceId, label }, place) =>
    chip(label || `Camera ${place + 1}`, deviceId === inUse, () => sender.start(deviceId)),
  );
}
