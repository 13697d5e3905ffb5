// @ts-check
// Tells a browser that is too old why the page stays empty. It must itself run on the oldest, so it is plain ES5.

function explain() {
  document.documentElement.className += " too-old";
}

/** @param {ErrorEvent} event */
function explainUnknownSyntax(event) {
  if (event.error instanceof SyntaxError && !/JSON/.test(event.message)) explain();
}

// CSS's min() came with Chromium 79, the oldest that the TV's page is written for.
if (!window.CSS || !CSS.supports("width", "min(1px, 2px)")) explain();
window.addEventListener("error", explainUnknownSyntax);
