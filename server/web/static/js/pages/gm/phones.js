// @ts-check
// Inviting phones, and what they may do.

import { call, reconnect } from "../../net/live.js";
import { actions, button, chip, primary, toggle } from "../../widgets/controls.js";
import { close } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { keys, linkBox } from "./keys.js";
import { seats } from "./seats.js";

/** @import { GmView } from "../../net/types.js" */

const POWERS = {
  characters: "Create and edit their character",
  tasks: "Start their own task, or set up their own roll",
  cards: "Tap in, type or photograph real cards",
  log: "Read the public log, or read and write in a journal",
};

/** The switch and the invitation, as a function of the view. @param {() => void} shownOnTv */
export function inviting(shownOnTv = () => {}) {
  /** @type {{ links: string[], remote: string | null, code: string } | null} */
  let invitation = null;
  let network = 0;
  const choose = (/** @type {number} */ number) => {
    network = number;
    redraw();
  };
  let loadedFor = "";
  const load = async () => {
    invitation = await call("/api/phones");
    choose(0);
  };
  const turn = async (/** @type {boolean} */ on) => {
    // The port is closed for a moment while Upcard changes addresses, and a QR code asked for then would stay broken.
    invitation = null;
    if (await call("/api/phones", { on })) reconnect();
    load();
  };
  const showOnTv = async () => (await call("/api/screen", { show: "invitation", link: network })) && shownOnTv();
  /** @param {GmView} view @param {NonNullable<typeof invitation>} invitation */
  const invite = (view, { links, remote, code }) => {
    if (!links.length)
      return h("p.notice", {}, "This computer is not on a network. Join the same Wi-Fi as the phones.");
    const label = (/** @type {string} */ link) => (link === remote ? "Over the internet" : new URL(link).hostname);
    return [
      h("img.qr", {
        src: `/api/phones/qr/${network}?${encodeURIComponent(links[network])}`,
        alt: "QR code for joining",
      }),
      h(
        "p",
        {},
        "Scan it, or open ",
        h("strong", {}, links[network].split("?")[0]),
        " and type ",
        h("strong.code", {}, code),
      ),
      links.length > 1 &&
        actions(links.map((link, number) => chip(label(link), number === network, () => choose(number)))),
      view.screen?.show === "invitation"
        ? button("Take it off the TV", () => call("/api/screen", { show: "game" }))
        : primary("Show it on the TV", showOnTv),
      remote && linkBox("For a player on a call, while that tunnel runs", remote),
    ];
  };
  return (/** @type {GmView} */ view) => {
    const wanted = `${view.code} ${view.public_url}`;
    if (loadedFor !== wanted) load();
    loadedFor = wanted;
    return [
      toggle("Let phones on this network join", view.phones, turn),
      (view.phones || view.public_url) && invitation && invite(view, invitation),
    ];
  };
}

export function phonesDialog() {
  const invitation = inviting(close);
  let saved = Promise.resolve();
  // The boxes are read, and not the view, which lags behind when several are tapped quickly.
  const onchange = (/** @type {{ currentTarget: HTMLFormElement }} */ { currentTarget }) => {
    const powers = [...new FormData(currentTarget).keys()];
    saved = saved.then(() => call("/api/preferences", { phone_powers: powers }));
  };
  /** @param {GmView} view */
  const body = (view) => {
    const power = (/** @type {string[]} */ [key, label]) =>
      h(
        "label.toggle",
        {},
        h("input", { type: "checkbox", name: key, checked: view.powers.some((each) => each === key) }),
        label,
      );
    return h(
      "div.halves",
      {},
      h("div.stack", {}, invitation(view)),
      view.party.length > 0 && h("div.stack", {}, seats(view)),
      h(
        "div.stack",
        {},
        h("h3", {}, "Players may"),
        h("form.stack", { "aria-label": "Players may", onchange }, Object.entries(POWERS).map(power)),
        keys(view),
      ),
    );
  };
  return { title: "Phones", wide: true, body };
}
