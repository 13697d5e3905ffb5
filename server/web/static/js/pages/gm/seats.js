// @ts-check
// Who has which seat, and phones that ask for one that is taken.

import { call } from "../../net/live.js";
import { actions, button, primary } from "../../widgets/controls.js";
import { h } from "../../widgets/dom.js";
import { shortened } from "../../widgets/names.js";
import { named } from "../../widgets/party.js";

/** @import { GmView } from "../../net/types.js" */

/** @param {GmView["seat_requests"][number]} request */
function request({ id, name }) {
  const answer = (/** @type {boolean} */ approve) => () => call("/api/phones/answer", { request: id, approve });
  return h(
    "div.notice.entry",
    { key: id, role: "alert" },
    `A phone asks for ${name}'s seat.`,
    actions(primary(`Let it in as ${shortened(name)}`, answer(true)), button("Refuse", answer(false))),
  );
}

/** @param {GmView} view */
export const seatRequests = (view) =>
  view.seat_requests.length > 0 && h("div.stack.seat-requests", {}, view.seat_requests.map(request));

/** @param {GmView["party"][number]} character */
function seat({ id, name, joined }) {
  const free = () => call("/api/phones/release", { character: id });
  return h(
    "li.entry",
    { key: id },
    named(shortened(name), id),
    joined
      ? button("Free the seat", free, { "aria-label": `Free the seat of ${name}` })
      : h("span.hint", {}, "not joined"),
  );
}

/** @param {GmView} view */
export const seats = (view) =>
  view.party.length > 0 && [h("h3", {}, "Seats"), seatRequests(view), h("ul", {}, view.party.map(seat))];
