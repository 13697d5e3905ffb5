// @ts-check
// Keeps the screen on, although nobody touches a key for a whole evening.

const FRAME_MS = 5000;

async function holdWakeLock() {
  if (document.hidden) return;
  // It is refused on a low battery, and some browsers grant it only after a tap.
  const lock = await navigator.wakeLock.request("screen").catch(() => null);
  if (!lock) addEventListener("click", holdWakeLock, { once: true });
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
  setInterval(play, FRAME_MS);
}

export function keepAwake() {
  if (!navigator.wakeLock) return playUnseenVideo();
  holdWakeLock();
  // The browser lets go of the lock whenever the page is hidden.
  document.addEventListener("visibilitychange", holdWakeLock);
}
