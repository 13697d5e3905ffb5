// @ts-check
// A worker that paces the sender.

setInterval(() => postMessage(null), 25);
