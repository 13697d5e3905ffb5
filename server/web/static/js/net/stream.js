// @ts-check
// One event stream that reconnects by itself. It runs in the shared worker, or in a page that cannot have one.

const FIRST_VIEW_MS = 2000;
const SILENCE_MS = 7000;
const RETRY_MS = 1000;
const POLL_MS = 400;
const FIRST_RETRIAL_MS = 10000;

/** @typedef {{ view?: any, offline?: boolean, refused?: string }} News */

/**
 * Some tunnels hold a stream back until it ends. So a stream that falls silent gives way to polling. It may only
 * have been slow, so it is tried again, ever more rarely.
 * @param {string} name
 * @param {(news: News) => void} tell
 */
export function openStream(name, tell) {
  let session = new AbortController();
  let timer = 0;
  let heldBack = false;
  let tag = "";
  let retrialMs = FIRST_RETRIAL_MS;
  let retrialAt = 0;

  /** @param {number} ms @param {() => void} next */
  const after = (ms, next) => {
    clearTimeout(timer);
    timer = setTimeout(next, ms);
  };
  const stop = () => {
    clearTimeout(timer);
    session.abort();
    session = new AbortController();
  };
  /** @param {News} news */
  const fail = (news) => {
    stop();
    retrialMs = FIRST_RETRIAL_MS;
    tell(news);
    after(RETRY_MS, listen);
  };

  /** @param {string} known The tag of the last view, which is not sent again. @param {() => void} next */
  async function fetchView(known, next) {
    const { signal } = session;
    after(SILENCE_MS, () => fail({ offline: true }));
    try {
      const response = await fetch(`/api/state?view=${name}`, { signal, headers: { "If-None-Match": known } });
      const body = response.status === 304 ? null : await response.json();
      if (signal.aborted) return;
      if (body && !response.ok) return fail(response.status === 403 ? { refused: body.error } : { offline: true });
      if (body) tell({ view: body });
      tag = response.headers.get("ETag") || known;
      next();
    } catch {
      if (!signal.aborted) fail({ offline: true });
    }
  }

  const pollAgain = () => after(POLL_MS, () => (Date.now() < retrialAt ? fetchView(tag, pollAgain) : listen()));
  function poll() {
    stop();
    if (!heldBack) {
      retrialAt = Date.now() + retrialMs;
      retrialMs *= 10;
    }
    heldBack = true;
    fetchView("", pollAgain);
  }

  function listen() {
    stop();
    heldBack = false;
    const source = new EventSource(`/api/stream?view=${name}`);
    session.signal.addEventListener("abort", () => source.close());
    after(FIRST_VIEW_MS, poll);
    source.addEventListener("heartbeat", () => after(SILENCE_MS, poll));
    source.onmessage = (event) => {
      after(SILENCE_MS, poll);
      tell({ view: JSON.parse(event.data) });
    };
    source.onerror = () => {
      // A stream never says why it failed. One poll tells a refusal from an outage, and both from a mere hiccup.
      stop();
      fetchView("", () => after(RETRY_MS, listen));
    };
  }

  listen();
  return { restart: () => (heldBack ? poll() : listen()), stop };
}
