// @ts-check
// The mat's page is drawn by the server.

document.getElementById("print")?.addEventListener("click", () => print());
