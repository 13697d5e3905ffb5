// @ts-check
// An evening's moments and each character's luck, for the TV and the log.

import { h } from "./dom.js";
import { shortenable } from "./names.js";
import { coloured, named } from "./party.js";
import { fanned, mark, ownSides, signed, stakes } from "./stage.js";

/** @import { CharacterRecap, Moment } from "../net/types.js" */

/** Successes above or below the odds that are worth remarking on. */
const REMARKABLE = 0.5;

/** @param {Moment} moment */
export function moment({ label, result }) {
  const hands = ownSides(result)
    .filter(({ cards }) => cards.length)
    .map(({ cards }) => fanned(cards));
  return h(
    "section.moment",
    { key: label, "aria-label": label, "data-tone": result.tone, ...coloured(result.character) },
    h("div.caption", {}, label),
    h("div.title", {}, shortenable(result.title)),
    stakes(result.stakes),
    h("div.versus.on-table", {}, hands.length === 2 ? [hands[0], h("span", {}, "v"), hands[1]] : hands),
    h("div", {}, result.line, result.line && " · ", h("strong", {}, mark(result.tone), result.headline)),
    result.text && h("div.story", {}, result.text),
  );
}

/** @param {CharacterRecap} recap */
export function luckInWords({ luck }) {
  if (!luck || Math.abs(luck) < REMARKABLE) return "Even luck";
  return `${luck > 0 ? "Lucky" : "Unlucky"} ${signed(luck)}`;
}

/**
 * Draws that could neither succeed nor fail count only where there are no others.
 * @param {Pick<CharacterRecap, "successes" | "failures" | "results">} recap
 */
export function tally({ successes, failures, results }) {
  return successes + failures ? `${successes} of ${successes + failures} won` : results > 0 && `${results} drawn`;
}

/** @param {CharacterRecap[]} recaps */
export function luckTable(recaps) {
  const reach = Math.max(2, ...recaps.map(({ luck }) => Math.abs(luck || 0)));
  /** @param {CharacterRecap} recap @param {number} place */
  const row = (recap, place) => {
    const { name, luck, expected, lines } = recap;
    const tone = luck === null || Math.abs(luck) < REMARKABLE ? "neutral" : luck > 0 ? "good" : "bad";
    const bar = { "--from": 0.5 + Math.min(0, luck || 0) / reach / 2, "--length": Math.abs(luck || 0) / reach / 2 };
    return h(
      "li",
      { key: name, "data-tone": tone, "--place": place },
      named(name),
      h("span", {}, tally(recap)),
      luck === null
        ? h("span.wide", {}, lines.join(" · "))
        : [
            h("span.expected", {}, `${expected} expected`),
            h("span.luck-bar", bar),
            h("strong", {}, luckInWords(recap)),
          ],
    );
  };
  const sorted = [...recaps].sort(
    (a, b) => Number(a.luck === null) - Number(b.luck === null) || (b.luck || 0) - (a.luck || 0),
  );
  return h("ol.luck", { "aria-label": "Luck against the odds" }, sorted.map(row));
}
