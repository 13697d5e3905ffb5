// @ts-check
// Keeps the screen on, although nobody touches a key for a whole evening.

const FRAME_MS = 5000;

let refused = false;
let changed = () => {};

/**
 * Safari gives sound and the wake lock only during a tap, and sends no click for one on a plain part of the page.
 * @param {() => unknown} action
 */
export function onEveryTap(action) {
  for (const type of ["click", "touchend", "keydown"]) addEventListener(type, action);
}

/** Whether the screen may go dark unless someone taps the page. */
export const mayDoze = () => refused;

async function holdWakeLock() {
  if (document.hidden) return;
  const lock = await navigator.wakeLock.request("screen").catch(() => null);
  if (refused === !lock) return;
  refused = !lock;
  changed();
}

/** The wake lock needs HTTPS or localhost, which a TV on the network lacks. A playing video also keeps a screen on. */
function playUnseenVideo() {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d");
  if (!context || !canvas.captureStream) return;
  canvas.width = canvas.height = 16;
  const video = Object.assign(document.createElement("video"), { className: "awake", muted: true, playsInline: true });
  video.setAttribute("aria-hidden", "true");
  video.srcObject = canvas.captureStream();
  document.body.prepend(video);
  const play = () => {
    context.fillRect(0, 0, 1, 1);
    if (video.paused) video.play().catch(() => {});
  };
  play();
  onEveryTap(play);
  setInterval(play, FRAME_MS);
}

/** @param {() => void} onChange Hears when `mayDoze` has another answer. */
export function keepAwake(onChange = changed) {
  changed = onChange;
  if (!navigator.wakeLock) return playUnseenVideo();
  holdWakeLock();
  onEveryTap(() => refused && holdWakeLock());
  // The browser lets go of the lock whenever the page is hidden.
  document.addEventListener("visibilitychange", holdWakeLock);
}
