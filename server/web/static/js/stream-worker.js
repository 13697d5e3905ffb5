// A browser allows six connections to a host across all its tabs, so tabs share one stream for each view.

import { openStream } from "./stream.js";

const views = new Map();

function join(name, port) {
  const known = views.get(name);
  if (known) {
    known.ports.add(port);
    // Restarting sends the newcomer a view, with the cookies as they are now.
    known.stream.restart();
    return;
  }
  const ports = new Set([port]);
  views.set(name, { ports, stream: openStream(name, (news) => ports.forEach((each) => each.postMessage(news))) });
}

function leave(name, port) {
  const known = views.get(name);
  if (known?.ports.delete(port) && !known.ports.size) {
    known.stream.stop();
    views.delete(name);
  }
}

self.onconnect = ({ ports: [port] }) => {
  port.onmessage = ({ data }) => (data.leave ? leave : join)(data.name, port);
};
