// @ts-check
// The order of turns: a line for each combatant, which unfolds into what can be done to them.

import { actionGroup, groupsAt } from "../../widgets/actions.js";
import { button } from "../../widgets/controls.js";
import { afterEachDraw, h, redraw } from "../../widgets/dom.js";
import { shortenable } from "../../widgets/names.js";
import { coloured } from "../../widgets/party.js";

/** @import { GmView, Group } from "../../net/types.js" */

const LINE_ABOVE = 28;
const COUNTERS_IN_A_LINE = 2;

/** The line that the GM unfolded, which holds until the turn passes. */
let unfolded = { name: "", turn: "" };
let scrolledTo = "";

/** @param {string} name */
function unfold(name) {
  unfolded.name = name;
  redraw();
  const line = document.querySelector(".order .unfolded");
  line?.scrollIntoView({ block: "nearest" });
  if (matchMedia("(pointer: coarse)").matches) return;
  line?.querySelector("input")?.focus();
  line?.querySelector("input")?.select();
}

/** @param {Group} counter */
const inWords = ({ label, text, actions }) =>
  `${label}\u00a0${actions.flatMap(({ fields }) => fields)[0]?.value ?? text}`;

/** @param {GmView} view @param {Group} group */
function line(view, group) {
  const { label: name, text, current } = group;
  const place = view.task.order.find((each) => each.name === name);
  const isOpen = unfolded.name === name;
  const counters = groupsAt(view, "counters").filter(({ tab }) => tab === name);
  const how = [text, place?.note, ...counters.slice(0, COUNTERS_IN_A_LINE).map(inWords)].filter(Boolean).join(" · ");
  const words = [
    h("span.placing", {}, current ? "▶" : (place?.value ?? "·")),
    h("span.who", coloured(name), shortenable(name)),
    how && h("small", {}, how),
  ];
  return h(
    "li",
    {
      key: name,
      "aria-current": current,
      class: [isOpen && "unfolded", place?.out && "out"].filter(Boolean).join(" "),
    },
    button(words, () => unfold(isOpen ? "" : name), { class: "combatant", "aria-expanded": isOpen, title: name }),
    isOpen &&
      h(
        "div.deeds.tallies",
        { role: "group", "aria-label": name },
        counters.map((each) => actionGroup(each)),
        actionGroup(group, { bare: true }),
      ),
  );
}

/** @param {GmView} view @param {Group[]} groups */
export function order(view, groups) {
  const name = groups.find(({ current }) => current)?.label ?? "";
  const turn = `${view.campaign_id} ${name}`;
  if (turn !== unfolded.turn) unfolded = { name, turn };
  return h(
    "ol.order.list",
    { key: "order" },
    groups.map((group) => line(view, group)),
  );
}

afterEachDraw(() => {
  const current = /** @type {HTMLElement | null} */ (document.querySelector(".order > [aria-current=true]"));
  const list = current?.parentElement;
  const place = list ? `${unfolded.turn} ${[...list.children].indexOf(current)}` : "";
  // The list alone is scrolled, since on a phone the page would jump to it.
  if (list && scrolledTo !== place) list.scrollTop = current.offsetTop - LINE_ABOVE;
  scrolledTo = place;
});
