import { button, select } from "../widgets/controls.js";
import { h, redraw } from "../widgets/dom.js";
import { editButton } from "../widgets/corrections.js";
import { dialog, showDialog } from "../widgets/dialog.js";
import { exportLinks } from "../widgets/exports.js";
import { undoneList } from "../widgets/history.js";
import { call, follow } from "../net/live.js";
import { coloured, named } from "../widgets/party.js";
import { luckInWords, moment, tally } from "../widgets/recap.js";
import { signed } from "../widgets/stage.js";
import { logEntry } from "../widgets/story.js";

const [WIDTH, HEIGHT, CHARTED, PAGE] = [320, 90, 80, 300];
let evening = null;
let chosen = "";
let loadedFor;
let shown = PAGE;

async function load(view) {
  showDialog();
  const wanted = `${view.campaign_id} ${view.revision} ${chosen}`;
  if (loadedFor === wanted) return;
  loadedFor = wanted;
  const reply = await call(`/api/log?evening=${chosen}`);
  if (reply && loadedFor === wanted) evening = reply;
  redraw();
}

function chart(title, description, ...marks) {
  return h("figure", h("figcaption", title), h("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description }, marks));
}

function marginChart(margins) {
  const reach = Math.max(10, ...margins.map(Math.abs));
  const step = WIDTH / Math.max(margins.length, 10);
  const bars = margins.map((margin, place) => {
    const height = Math.max(2, (Math.abs(margin) / reach) * (HEIGHT / 2));
    const box = { x: place * step + 1, width: step - 2, y: HEIGHT / 2 - (margin < 0 ? 0 : height), height };
    return h("rect", { ...box, "data-tone": margin < 0 ? "bad" : "good" }, h("title", signed(margin)));
  });
  const range = `${signed(Math.min(...margins))} to ${signed(Math.max(...margins))}`;
  return chart(`Margins, ${range}`, margins.map(signed).join(", "), h("path.axis", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }), bars);
}

function deckChart(levels) {
  const points = levels.map((level, place) => [5 + (place * (WIDTH - 10)) / Math.max(levels.length - 1, 9), HEIGHT - 4 - (level / Math.max(54, ...levels)) * (HEIGHT - 8)]);
  const dots = points.map(([cx, cy]) => h("circle", { cx, cy, r: 3 }));
  return chart(`Cards in the deck, ending at ${levels.at(-1)}`, levels.join(", "), h("path.axis", { d: `M0 ${HEIGHT - 4}H${WIDTH}` }), h("polyline", { points: points.join(" ") }), dots);
}

function recap({ name, successes, failures, results, margins, deck, lines, luck, expected }) {
  return h(
    "section.box.recap",
    { "aria-label": name, ...coloured(name) },
    h("h3", named(name)),
    h("p", tally({ successes, failures, results })),
    successes + failures > 0 && h("span.level", { "--share": successes / (successes + failures) }),
    luck !== null && h("p", `${luckInWords({ luck })}: by the odds, ${expected} would have succeeded`),
    lines.map((line) => h("p", line)),
    margins.length > 1 && marginChart(margins.slice(-CHARTED)),
    deck.length > 1 && deckChart(deck.slice(-CHARTED)),
  );
}

function page(view) {
  const dates = evening?.evenings.map((at, number) => [number, new Date(at * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })]);
  const choose = ({ target }) => {
    chosen = target.value;
    load(view);
  };
  const earlier = () => {
    shown += PAGE;
    redraw();
  };
  return [
    h("header", h("h1", view.campaign), exportLinks()),
    h(
      "main.stack",
      evening && [
        select(dates, evening.evening, { "aria-label": "Evening", onchange: choose }),
        h("h2", "Recap"),
        h("div.moments", evening.moments.map(moment)),
        evening.recap.length ? h("div.recaps", evening.recap.map(recap)) : h("p", "No results on this evening."),
        h("h2", "Log"),
        undoneList(view.undone),
        evening.entries.length > shown && button("Show earlier entries", earlier),
        h("ol.entries", evening.entries.slice(-shown).map((entry) => logEntry(entry, editButton(entry)))),
      ],
    ),
    dialog(view),
  ];
}

follow("gm", page, load);
