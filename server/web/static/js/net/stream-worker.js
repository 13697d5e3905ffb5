// @ts-check
// A browser allows six connections to a host across all its tabs, so tabs share one stream for each view.

import { openStream } from "./stream.js";

/** @type {Map<string, { ports: Set<MessagePort>, stream: ReturnType<typeof openStream> }>} */
const views = new Map();

/** @param {string} name @param {MessagePort} port */
function join(name, port) {
  const known = views.get(name);
  if (known) {
    known.ports.add(port);
    // Restarting sends the newcomer a view, with the cookies as they are now.
    known.stream.restart();
    return;
  }
  const ports = new Set([port]);
  /** @param {object} news */
  const tell = (news) => {
    for (const each of ports) each.postMessage(news);
  };
  views.set(name, { ports, stream: openStream(name, tell) });
}

/** @param {string} name @param {MessagePort} port */
function leave(name, port) {
  const known = views.get(name);
  if (known?.ports.delete(port) && !known.ports.size) {
    known.stream.stop();
    views.delete(name);
  }
}

self.addEventListener("connect", (event) => {
  const [port] = /** @type {MessageEvent} */ (event).ports;
  port.onmessage = ({ data }) => (data.leave ? leave : join)(data.name, port);
  port.postMessage({ hello: true });
});
