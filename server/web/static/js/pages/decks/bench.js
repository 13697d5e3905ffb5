// @ts-check
// Teaching, step by step: the faces, the back, and a test.

import { call, toast } from "../../net/live.js";
import { button, chip, field, primary } from "../../widgets/controls.js";
import { h, redraw } from "../../widgets/dom.js";
import { hasCamera, livePicture } from "./camera.js";
import { BACK, waiting } from "./naming.js";
import { review } from "./review.js";
import { address, cardPicture, change, counted, picker, progressBar, shown, working } from "./store.js";

/** @import { GmView } from "../../net/types.js" */
/** @import { Found } from "./naming.js" */
/** @import { Batch } from "./review.js" */
/** @import { Deck } from "./store.js" */

/** @typedef {{ id: string, name: string | null, reversed: boolean, sure: boolean, face_down: boolean }} Tested */
/** @typedef {"Faces" | "Back" | "Test"} Step */

const PICTURES = "image/*,.heic";
const IS_A_SCAN = /\.(avif|bmp|gif|hei[cf]|jpe?g|png|tiff?|webp|zip)$/i;
const DOZEN = 12;
/** More are compared afterwards, in the test, so that a large pack is not held up. */
const MOST_COMPARED = 100;
const grid = { columns: 10, rows: 7 };

/** @param {Step} step */
const fresh = (step) => ({
  step,
  /** The face that the next picture is of. @type {string | null} */
  aim: step === "Back" ? BACK : null,
  /** @type {Batch | null} */
  batch: null,
  /** @type {string[]} */
  faults: [],
  /** @type {Tested[] | null} */
  tested: null,
  /** @type {{ stamp: string, pairs: string[][] } | null} */
  alike: null,
});
let bench = fresh("Faces");

export const isReviewing = () => Boolean(bench.batch);

export function clearBench() {
  bench = fresh(shown.deck?.pictured && !shown.deck.untaught && shown.deck.back.pictures ? "Test" : "Faces");
  redraw();
}

/** @param {Step} step @param {string[]} faults */
function goTo(step, faults = []) {
  bench = { ...fresh(step), alike: bench.alike, faults };
  redraw();
  if (step === "Test") compare();
}

/** The next picture is of this face, or with no name of the back. @param {string} name */
export function aimAt(name) {
  goTo(name ? "Faces" : "Back");
  bench.aim = name || BACK;
  redraw();
  scrollTo(0, 0);
}

async function compare() {
  const [own, stamp] = [bench, shown.deck?.stamp ?? ""];
  if (!shown.deck?.pictured || own.alike?.stamp === stamp) return;
  const reply = await working("Comparing the cards", () => call(address("check"), {}));
  if (reply) own.alike = { stamp, pairs: reply.look_alikes };
  redraw();
}

/** Resolves to the reply, or adds the refusal to `faults`. @param {string} path @param {File | null} file @param {string[]} faults */
async function send(path, file, faults) {
  const response = await fetch(path, { method: "POST", body: file }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok) return reply;
  const why = reply?.error ?? "It did not reach Upcard. Check that Upcard is running, and try again.";
  faults.push(file && !why.includes(file.name) ? `${file.name}: ${why}` : why);
  return null;
}

/** @param {File | null} file With none, the camera's picture. @returns {Record<string, string>} */
const source = (file) => (file ? { file: file.webkitRelativePath || file.name } : { camera: "true" });

/** @param {"photo" | "sheet" | "scans"} kind @param {(File | null)[]} files */
async function find(kind, files, turn = 0) {
  const own = bench;
  /** @type {Found[]} */
  const cards = [];
  own.faults = [];
  toast("");
  const inOrder = files.toSorted((a, b) =>
    (source(a).file ?? "").localeCompare(source(b).file, "en", { numeric: true }),
  );
  await working(kind === "scans" ? "Reading the pictures" : "Finding the cards", async (count) => {
    for (const [done, file] of inOrder.entries()) {
      if (files.length > 1) count(done, files.length);
      if (own !== bench) return;
      const reply = await send(address("find", { kind, turn, ...grid, ...source(file) }), file, own.faults);
      cards.push(...(reply?.cards ?? []));
    }
  });
  if (own !== bench || !cards.length) return;
  const turnAgain = kind === "scans" ? null : () => find(kind, files, (turn + 90) % 360);
  own.batch = { cards, aim: own.aim, also: false, turn: turnAgain };
  if (cards.length === 1 && own.aim) cards[0].name = null;
  if (kind === "scans" || cards.length > MOST_COMPARED) return redraw();
  const ids = cards.map(({ id }) => id);
  const reply = await working("Comparing the cards", () => call(address("twins"), { ids }));
  for (const twin of reply?.twins ?? []) cards[ids.indexOf(twin.id)].twin = twin;
  redraw();
}

/** @param {File[]} files */
function findScans(files) {
  const isHidden = (/** @type {File} */ file) => /(^|\/)(\.|__MACOSX)/.test(source(file).file);
  const scans = files.filter((file) => IS_A_SCAN.test(file.name) && !isHidden(file));
  if (scans.length) return find("scans", scans);
  return goTo(bench.step, [`${files.length > 1 ? "Those files hold" : `${files[0].name} holds`} no pictures.`]);
}

/** @param {Deck} before @param {Batch} batch @param {string[]} names */
async function keep(before, { cards, also, aim }, names) {
  const named = cards.map((card, place) => ({ ...card, name: names[place] })).filter(({ out }) => !out);
  const kept = named.filter(({ fault }) => !fault).map(({ id, name, turn }) => ({ id, name, turn }));
  const deck = await working("Keeping the cards", () => change(address("teach"), { cards: kept, also }));
  if (!deck) return;
  const left = named
    .filter(({ fault }) => fault)
    .map((card) => `${card.where} ${card.fault}, so “${card.name}” was not taught.`);
  // A deck with no list of names may have any number of cards, so only its owner knows when it is whole.
  const isWhole = !deck.untaught && (before.untaught > 0 || aim !== null || cards.some(({ name }) => name));
  const hasFaces = isWhole || (aim === BACK && !deck.needs_teaching && !deck.pictured);
  goTo(!hasFaces ? "Faces" : deck.back.pictures ? "Test" : "Back", [...left, ...deck.faults]);
}

/** @param {File | null} file */
async function test(file) {
  const own = bench;
  own.faults = [];
  const reply = await working("Reading the cards", () => send(address("test", source(file)), file, own.faults));
  own.tested = reply?.cards ?? null;
  redraw();
}

/** @param {GmView} view @param {(files: (File | null)[]) => unknown} take @param {boolean} several */
function pictureSources(view, take, several) {
  const live = hasCamera(view);
  const photos = { accept: PICTURES, multiple: several, class: !live && "primary" };
  return [
    live && livePicture(),
    h(
      "div.chips.sources",
      {},
      live && primary("Take the camera's picture", () => take([null]), { disabled: Boolean(shown.progress) }),
      picker(several ? "Give photos" : "Give a photo", take, photos),
    ),
    live && h("p.hint", {}, "No card counts in play while this page is in front."),
  ];
}

/** @param {Deck} deck */
function otherWays(deck) {
  /** @param {"columns" | "rows"} side @param {string} label */
  const size = (side, label) => {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      grid[side] = Number(target.value);
    };
    return field(label, h("input", { type: "number", min: 1, max: 40, value: grid[side], oninput }));
  };
  const table = async (/** @type {File[]} */ [file]) => {
    bench.faults = [];
    shown.deck = (await send(address("details", source(file)), file, bench.faults)) ?? shown.deck;
    redraw();
  };
  /** @param {string} title @param {string} hint @param {unknown[]} controls */
  const way = (title, hint, ...controls) =>
    h("div.way", { key: title }, h("h3", {}, title), h("p.hint", {}, hint), h("div.chips", {}, controls));
  return h(
    "div.ways",
    {},
    way(
      "Scans",
      "One picture a card, named after it.",
      picker("Files or a zip", findScans, { accept: `${PICTURES},.zip`, multiple: true }),
      picker("A folder", findScans, { webkitdirectory: true }),
    ),
    way(
      "A sheet",
      "Many cards in a grid, as for printing.",
      size("columns", "Columns"),
      size("rows", "Rows"),
      picker("Give the sheet", (files) => find("sheet", files), { accept: PICTURES, multiple: true }),
    ),
    !deck.shipped &&
      way(
        "Names and texts",
        "A CSV file with a column “name”, and any of “copies”, “text” and traits.",
        picker("Give a spreadsheet", table, { accept: ".csv,.tsv,.txt,text/*" }),
      ),
  );
}

/** @param {Deck} deck @param {GmView} view */
function teaching(deck, view) {
  const next = waiting(deck).slice(0, DOZEN);
  const sources = pictureSources(view, (files) => find("photo", files), !bench.aim);
  if (bench.aim) {
    const isBack = bench.aim === BACK;
    return [
      h("h2", {}, isBack ? "Teach the back" : `A new picture of ${bench.aim}`),
      h("p", {}, `Lay ${isBack ? "one card face down" : "that card upright"}, alone on a plain table.`),
      sources,
      h(
        "div.chips",
        {},
        picker("Give a scan", findScans, { accept: PICTURES }),
        isBack && button("Skip", () => goTo("Test")),
      ),
    ];
  }
  const asItComes = deck.name === "tarot" ? "Waite-Smith's drawings are" : "A deck with corner indices is";
  return [
    h("h2", {}, deck.pictured ? "Teach more cards" : "Teach the faces"),
    !deck.needs_teaching &&
      !deck.pictured &&
      h("p.notice", {}, `${asItComes} read with no teaching. This is for any other.`),
    h("p", {}, "Lay about a dozen cards in rows, upright and apart, on a plain table that they stand out from."),
    next.length > 0 &&
      h(
        "ol.next",
        { "aria-label": "Next" },
        next.map((name) => h("li", {}, name)),
      ),
    sources,
    otherWays(deck),
  ];
}

/** @param {Tested} card */
function verdict({ id, name, reversed, sure, face_down: faceDown }) {
  const words = faceDown ? "A back" : name ? `${name}${reversed ? " reversed" : ""}` : "Not known";
  return h(
    "li",
    { key: id, class: !sure && "doubtful" },
    h("span.frame", {}, h("img", { src: `/api/packs/found/${id}`, alt: "" })),
    h("p", {}, sure ? `✓ ${words}` : name ? `${words}?` : `? ${words}`),
  );
}

/** @param {Deck} deck */
function lookAlikes(deck) {
  if (bench.alike?.stamp !== deck.stamp) {
    return (
      deck.pictured > 1 &&
      h("div.chips", {}, button("Which cards look alike?", compare, { disabled: Boolean(shown.progress) }))
    );
  }
  const { pairs } = bench.alike;
  const pair = (/** @type {string[]} */ names) =>
    h(
      "li",
      {},
      names.map((name) => cardPicture(deck, name)),
      h("span", {}, names.map((name) => name || BACK).join(" and ")),
    );
  if (!pairs.length) return h("p.sound", {}, "✓ No two cards look alike.");
  return [
    h("h3", {}, "These look alike"),
    h("p.hint", {}, "If one card was given twice, teach the wrong one again. Else Upcard may ask which it is."),
    h("ul.alike", {}, pairs.map(pair)),
  ];
}

/** @param {Deck} deck @param {GmView} view */
function testing(deck, view) {
  const { tested } = bench;
  const sure = tested?.filter((card) => card.sure).length ?? 0;
  const rest = " In play, Upcard asks about the rest, and learns from your answers.";
  return [
    h("h2", {}, "Test it"),
    tested
      ? h(
          "p",
          { role: "status" },
          tested.length ? `Sure of ${sure} of ${counted(tested.length, "card")}.` : "No card was found.",
          sure < tested.length && rest,
        )
      : h("p", {}, "Shuffle, and lay a few cards as you would in play."),
    tested && h("ol.found", {}, tested.map(verdict)),
    pictureSources(view, ([file]) => test(file), false),
    lookAlikes(deck),
  ];
}

/** @param {Deck} deck @param {GmView} view */
export function benchOf(deck, view) {
  const { batch, step, faults } = bench;
  const done = { Faces: deck.pictured > 0 && !deck.untaught, Back: deck.back.pictures > 0, Test: false };
  const steps = /** @type {Step[]} */ (Object.keys(done)).map((each, place) =>
    chip(`${done[each] ? "✓" : `${place + 1}.`} ${each}`, each === step, () => goTo(each)),
  );
  const cancel = () => goTo(step);
  return h(
    "section.box.stack.bench",
    { key: batch ? "review" : "steps" },
    !batch && h("div.chips.steps", {}, steps),
    faults.length > 0 &&
      h(
        "ul.notice",
        { role: "alert" },
        faults.map((fault) => h("li", {}, fault)),
      ),
    batch
      ? review(deck, batch, (names) => keep(deck, batch, names), cancel)
      : [progressBar(), step === "Test" ? testing(deck, view) : teaching(deck, view)],
  );
}
