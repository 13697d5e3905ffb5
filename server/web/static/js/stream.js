// One event stream that reconnects by itself. It runs in the shared worker, or in a page that cannot have one.

const SILENCE_MS = 9000;
const RETRY_MS = 1000;

/** Calls `tell` with { view } or { offline }. Returns functions that restart and stop it. */
export function openStream(name, tell) {
  let source, timer;
  const restartIn = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(restart, ms);
  };
  const stop = () => {
    clearTimeout(timer);
    source?.close();
  };
  function restart() {
    stop();
    source = new EventSource(`/api/stream?view=${name}`);
    restartIn(SILENCE_MS);
    source.addEventListener("heartbeat", () => restartIn(SILENCE_MS));
    source.onmessage = (event) => {
      restartIn(SILENCE_MS);
      tell({ view: JSON.parse(event.data) });
    };
    source.onerror = () => {
      stop();
      tell({ offline: true });
      restartIn(RETRY_MS);
    };
  }
  restart();
  return { restart, stop };
}
