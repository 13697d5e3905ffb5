// @ts-check
// The signs of the suits, the court figures and the major arcana. Each is a list of paths around the point 0, 0,
// with the class that colours it. Chromium 79 runs this.

import { h } from "../widgets/dom.js";

/** @typedef {[paint: string, path: string][]} Emblem */

/** @param {number} x @param {number} y @param {number} r */
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** Points around a circle, from the top. @param {number} count @param {(n: number) => number} radius */
function around(count, radius, x = 0, y = 0) {
  return Array.from({ length: count }, (_, n) => {
    const angle = (2 * Math.PI * n) / count;
    return [x + radius(n) * Math.sin(angle), y - radius(n) * Math.cos(angle)].map((each) => +each.toFixed(2));
  });
}

/** @param {number} points @param {number} outer @param {number} inner */
export const star = (points, outer, inner, x = 0, y = 0) =>
  `M${around(2 * points, (n) => (n % 2 ? inner : outer), x, y).join("L")}z`;

const HEART = "M0 9C-3 4-9 1-9-4c0-6 8-6.5 9-1 1-5.5 9-5 9 1 0 5-6 8-9 13z";
const CUP = "M-7-9H7c0 6-2.5 9-5.8 10v4.5L6 8v1.5H-6V8l4.8-2.5V1C-4.5 0-7-3-7-9z";
const SWORD = /** @type {Emblem} */ ([
  ["steel", "M0-11l2.4 3.5V4h-4.8V-7.5z"],
  ["gold", `M-6 3.5H6v2H1.2V9h-2.4V5.5H-6z${disc(0, 9.5, 1.6)}`],
]);
const COIN = /** @type {Emblem} */ ([["gold", disc(0, 0, 9)]]);

/** They fill a box of 20 by 22. A pack's own way of drawing a suit has the pack's name in front. @type {Record<string, Emblem>} */
export const SUIT_SIGNS = {
  Wands: [
    ["wood", "M-1.5-10q1.5-1.5 3 0l.6 21h-4.2z"],
    ["green", "M1.5-3q0-6 6-6 0 6-6 6zM-1.7 2q-6 0-6-6 6 0 6 6zM1.9 7q0-5 5-5 0 5-5 5z"],
  ],
  Cups: [
    ["gold", CUP],
    ["ruby", "M-6.8-6.8H6.8l-.6 2.5H-6.2z"],
  ],
  Swords: SWORD,
  Pentacles: [...COIN, ["wire", `${disc(0, 0, 7.2)}M0-7.2L4.2 5.8-6.8-2.2H6.8L-4.2 5.8z`]],
  Coins: [...COIN, ["wire", disc(0, 0, 7.2)], ["ruby", star(8, 5.6, 2.8)], ["gold", disc(0, 0, 1.5)]],
  Clubs: [
    ["green", "M-1.3 11C-1 4-2.5 1-3.5-1l-1.5-1 .7-2C-5.5-9-3-11 0-11s5 2 4.3 6l1.2.5-1.3 2.5C2.5 2 1 4 1.3 11z"],
    ["gold", `${disc(0.5, -6.5, 1.2)}${disc(-0.5, -1, 1)}`],
  ],
  "italian Swords": [["steel", "M-2.5 4C-2-2-2-7 4-11.5 2.5-6 3.5-1 2 4z"], SWORD[1]],
  "italian Clubs": [
    ["ruby", "M-1.8-8h3.6V8h-3.6z"],
    ["gold", "M-4-11h8l-2 4.5h-4zM-4 11h8L2 6.5h-4zM-3-1.5h6v3h-6z"],
  ],
  Acorns: [
    ["gold", "M0-11c4 2 5.5 6 5.5 12h-11c0-6 1.5-10 5.5-12z"],
    ["ruby", "M0-11c4 2 5.5 6 5.5 12H0z"],
    ["green", "M-7 0H7c0 5-3 7-6 7.5V11h-2V7.5C-4 7-7 5-7 0z"],
  ],
  Leaves: [
    ["green", "M0-11C2-6 9-4 9 2c0 5-6 6-8.2 3v6h-1.6V5C-3 8-9 7-9 2c0-6 7-8 9-13z"],
    ["vein", "M0-6V5M0 3l5-3.5M0 3l-5-3.5M0-1l3-2.7M0-1l-3-2.7"],
  ],
  Hearts: [["ruby", HEART]],
  Bells: [
    ["green", disc(0, 8.5, 2.2)],
    ["gold", `${disc(0, -8.7, 1.9)}${disc(0, 0, 8)}`],
    ["ruby", "M-7.7 2H7.7A8 8 0 0 1-7.7 2z"],
    ["green", "M-8.5-1.5h17v3.5h-17z"],
  ],
};

/** @param {Emblem} hair @param {Emblem} headwear @returns {Emblem} */
const bust = (hair, headwear) => [
  ...hair,
  ["robe", "M-15 20c0-11 5-15 15-15s15 4 15 15z"],
  ["gold", "M-7 5.8L0 14l7-8.2L4 5 0 9l-4-4z"],
  ["flesh", "M-6-7H6v5c0 5-3 8-6 8s-6-3-6-8z"],
  ["wire", "M-3.6-2.5h1.8M1.8-2.5h1.8M-1.3 2.3q1.3.8 2.6 0"],
  ...headwear,
];
const PAGE = bust(
  [["wood", "M-8-7H8v8H-8z"]],
  [
    ["cream", "M-2-11c-2-6-7-8-12-8 1 5 5 9 10 10z"],
    ["robe", "M-9-6c-2-5 4-8 10-7s9 4 7 7z"],
  ],
);

/** They fill a box of 30 by 40. @type {Record<string, Emblem>} */
export const FIGURES = {
  Page: PAGE,
  Jack: PAGE,
  Unter: PAGE,
  Ober: bust(
    [["wood", "M-8-7H8v8H-8z"]],
    [
      ["robe", "M-6-8l1.5-10h9L6-8z"],
      ["gold", "M-12-8.5h24Q10-5.5 0-5.5t-12-3z"],
    ],
  ),
  Knight: [
    ["robe", "M0-15c12 1 16 14 14 35H4z"],
    ["cream", "M-9 20c0-9 7-12 7-19-3 1-5 3-7 5-3 1-6-2-5-4l7-13 1-7 4 4c10 1 13 14 11 34z"],
    ["gold", "M-8 15.5H9.5L9 20H-9z"],
    ["wire", `${disc(-5.5, -7, 0.6)}M-12-1.5l5 3.5M-9 .5C-2 7 4 7 9 5`],
  ],
  Queen: bust(
    [["wood", "M-6-8C-11-2-8 4-12 10h24C8 4 11-2 6-8z"]],
    [["gold", `M-6.5-6l-2-8 5 3.5L0-16l3.5 5.5 5-3.5-2 8z${disc(0, -17.3, 1.4)}`]],
  ),
  King: bust(
    [["cream", "M-8-7H8V3H-8z"]],
    [
      ["cream", "M-6 0q3 1 6 0 3 1 6 0C6 6 3 10 0 12-3 10-6 6-6 0z"],
      ["gold", "M-8-6l-2-12 5.5 5L0-20l4.5 7 5.5-5-2 12z"],
      ["ruby", disc(0, -9.5, 1.6)],
    ],
  ),
};

const waves = (/** @type {number} */ y) => `M-15 ${y}q2.5-3 5 0t5 0 5 0 5 0 5 0 5 0`;
const wheel = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ r, spokes = 8) =>
  disc(x, y, r) +
  around(spokes, () => r, x, y)
    .map((end) => `M${x} ${y}L${end}`)
    .join("");

/** In the order of their numbers, each with the colour of its sky. They fill a box of 36 by 40. @type {[string, string, Emblem][]} */
export const MAJORS = [
  [
    "The Fool",
    "#2f6f8f",
    [
      ["ray", "M-14 11L12-15"],
      ["moon", "M7-9C0-3 1 5 8 5s8-8 1-14l3-3-7-1z"],
      ["sun", `${star(10, 6.5, 4, -10, -12)}M-17 14H4l-4 3 1 3h-18z`],
    ],
  ],
  [
    "The Magician",
    "#8a2b35",
    [
      ["ray", "M0-13c5-8 13-5 13 0S5-5 0-13s-13-5-13 0 8 8 13 0z"],
      ["moon", `M-1.5-3h3v23h-3z${star(4, 5, 1.4, -10, 6)}${star(4, 5, 1.4, 10, 10)}`],
      ["sun", "M-2-4h4v4h-4zM-2 16h4v4h-4z"],
    ],
  ],
  [
    "The High Priestess",
    "#27407c",
    [
      ["ray", "M-15-14h4v31h-4zM-17-17h8M-17 19h8"],
      ["sun", "M10-15h6v33h-6zM8-18h10v2.5H8zM8 17.5h10V20H8z"],
      ["moon", `${disc(0, -4, 4)}M-7.5 1Q0 8 7.5 1 7 10 0 10T-7.5 1z`],
    ],
  ],
  [
    "The Empress",
    "#2f6b4a",
    [
      ["ray", `${disc(0, -1, 8)}M0 7v13M-6 14H6`],
      ["sun", [-13, -7, 0, 7, 13].map((x) => star(5, 3.2, 1.4, x, -16 + (x * x) / 26)).join("")],
      ["moon", "M0 3.5C-7-1-3-6.5 0-3 3-6.5 7-1 0 3.5z"],
    ],
  ],
  [
    "The Emperor",
    "#93372a",
    [
      ["sun", "M-13 9l-4-19 9 8 8-11 8 11 9-8-4 19zM-13 11h26v5h-26z"],
      ["moon", `M-1-21h2v2.5h2.5v2H1v4h-2v-4h-2.5v-2H-1z${disc(0, 3, 2.5)}${disc(-8, 4, 1.6)}${disc(8, 4, 1.6)}`],
    ],
  ],
  [
    "The Hierophant",
    "#5d3677",
    [
      ["ray", `${disc(-11, 14, 4)}${disc(11, 14, 4)}M-8 11L12-11l4 4M8-6.6l3.5 3.5M8 11l-20-22-4 4M-8-6.6l-3.5 3.5`],
      ["moon", "M-1-20h2v16h-2zM-3-18h6v1.6h-6zM-4.5-15h9v1.6h-9zM-6-12H6v1.6H-6z"],
    ],
  ],
  [
    "The Lovers",
    "#9a3a5c",
    [
      ["ray", disc(-6, 8, 9.5) + disc(6, 8, 9.5)],
      ["moon", "M0-4C-14-13-6-24 0-17 6-24 14-13 0-4z"],
    ],
  ],
  [
    "The Chariot",
    "#2b567d",
    [
      ["moon", "M-14-11Q0-25 14-11z"],
      ["ray", `M-10-11V0M10-11V0${wheel(-10, 13, 6, 6)}${wheel(10, 13, 6, 6)}`],
      ["sun", `M-13-1h26L10 7 0 11-10 7z${star(5, 3.5, 1.5, 0, -6)}`],
    ],
  ],
  [
    "Strength",
    "#9a5420",
    [
      ["sun", star(14, 18, 13.5)],
      ["moon", `M-9-6q9-6 18 0c1 8-3 16-9 17C-6 10-10 2-9-6z${disc(-8, -8, 3)}${disc(8, -8, 3)}`],
      ["sky", "M-3 2h6L.5 5v2l3 1-.3.9L0 8l-3.2.9L-3.5 8l3-1V5zM-7-3.5l4.5 1-.5 2-3-.5zM7-3.5l-4.5 1 .5 2 3-.5z"],
    ],
  ],
  [
    "The Hermit",
    "#39485a",
    [
      ["ray", `${disc(0, -16, 3)}M-9-6h18L7 15H-7z`],
      ["sun", "M-12-5L0-13l12 8zM-10 15h20v4h-20z"],
      ["moon", star(6, 6.5, 3.4, 0, 4.5)],
    ],
  ],
  [
    "Wheel of Fortune",
    "#25666e",
    [
      ["ray", wheel(0, 0, 13)],
      [
        "sun",
        around(8, () => 16.3)
          .map(([x, y]) => disc(x, y, 1.9))
          .join(""),
      ],
      ["moon", disc(0, 0, 4)],
    ],
  ],
  [
    "Justice",
    "#7a2f45",
    [
      ["ray", "M0-15V17M-12-11h24"],
      ["thread", "M-17 4l5-15 5 15M7 4l5-15 5 15"],
      ["moon", "M-18 4h12a6 5 0 0 1-12 0zM6 4h12a6 5 0 0 1-12 0z"],
      ["sun", `M-9 20q9-9 18 0z${disc(0, -16, 2.6)}`],
    ],
  ],
  [
    "The Hanged Man",
    "#35605a",
    [
      ["sun", `M-16-20h32v3.5h-32z${star(12, 7, 5.3, 0, 13.5)}`],
      ["ray", "M-1-17v14M2-3l8-5-11-3"],
      ["moon", "M-3-4h6.5L5 7H-5z"],
      ["thread", "M-4.5 6.5L-10 2l7-4M4.5 6.5L10 2 3-2"],
      ["sky", disc(0, 13.5, 4.4)],
      ["moon", disc(0, 13.5, 3.6)],
    ],
  ],
  [
    "Death",
    "#26262e",
    [
      ["ray", "M13-19v39"],
      ["sun", "M13-19C2-22-11-18-17-8-8-14 3-15 13-13z"],
      ["moon", "M-10 11C-18 4-13-7-4-7s14 11 6 18v6h-12z"],
      [
        "sky",
        `${disc(-8, 4, 2.8)}${disc(0, 4, 2.8)}M-4 7.5l1.6 3.5h-3.2zM-7 13.5h1v4h-1zM-4.5 13.5h1v4h-1zM-2 13.5h1v4h-1z`,
      ],
    ],
  ],
  [
    "Temperance",
    "#2d6a86",
    [
      [
        "sun",
        "M-4-19v13c-5 0-8-2-9-5.5h-2.5l-1.5 3v-8l1.5 3h2.5c1-3.5 4-5.5 9-5.5zM1 5h15c0 5-3 8-6.5 9v3l4 3h-10l4-3v-3C4 13 1 10 1 5z",
      ],
      ["moon", "M-3-14C8-14 11-6 10.5 4h-4C7-4 4-9-3-9z"],
      ["ray", "M-16 16l6-11 6 11z"],
    ],
  ],
  [
    "The Devil",
    "#4a1d24",
    [
      ["moon", "M-9-4c-8-3-9-10-5-16 0 6 4 9 10 11zM9-4c8-3 9-10 5-16 0 6-4 9-10 11z"],
      ["sun", "M-10-5Q0-13 10-5l7 0-7 6C9 9 3 12 0 21-3 12-9 9-10 1l-7-6z"],
      ["sky", "M-7.5-3L-2 0l-4 1.5zM7.5-3L2 0l4 1.5zM-5 6q5 3 10 0-5 8-10 0z"],
    ],
  ],
  [
    "The Tower",
    "#3a3350",
    [
      ["moon", "M-11 20l2-24-2-2v-6h3.5v3h3v-3h3v3h3v-3H5v6L3-4l2 24z"],
      ["sky", "M-5.5 20v-5a2.5 2.5 0 0 1 5 0v5zM-4.2-1h2.4v6h-2.4z"],
      [
        "sun",
        `M12-21h6l-5 7h4L5-2l4-9H6z${star(4, 3.5, 1.3, 12, 5)}${star(4, 3, 1.1, -15, 2)}${star(4, 2.6, 1, 11, 14)}`,
      ],
    ],
  ],
  [
    "The Star",
    "#1f4a80",
    [
      ["sun", star(8, 14, 5, 0, -5)],
      ["moon", [-14, 14].map((x) => star(4, 3.4, 1.1, x, -17) + star(4, 3, 1, x, 6)).join("")],
      ["thread", waves(14) + waves(18.5)],
    ],
  ],
  [
    "The Moon",
    "#232f5c",
    [
      ["moon", "M5-18A14 14 0 1 0 13 3 12 12 0 0 1 5-18z"],
      ["sun", star(5, 4, 1.7, 10, -8)],
      ["thread", waves(14) + waves(18.5)],
    ],
  ],
  [
    "The Sun",
    "#b0561c",
    [
      ["sun", star(12, 18.5, 10)],
      ["sky", disc(0, 0, 9.6)],
      ["moon", disc(0, 0, 8.5)],
      ["sky", `${disc(-3, -2, 1.1)}${disc(3, -2, 1.1)}M-4 2.5q4 3 8 0-4 6-8 0z`],
    ],
  ],
  [
    "Judgement",
    "#54408a",
    [
      ["moon", "M-11 11L1 1v13l-12 7z"],
      ["sun", "M-18 13L1-3q3-4 2-11l12 14Q8-2 3 0l-19 15.5z"],
      ["thread", "M9-14l2-6M12.5-10l4.5-4M15-5.5l3.5-1"],
    ],
  ],
  [
    "The World",
    "#245c58",
    [
      [
        "sun",
        around(14, () => 15.5)
          .map(([x, y]) => star(4, 3.4, 1.7, x, y))
          .join(""),
      ],
      ["thread", `${disc(0, 0, 10)}M-10 0h20M0-10c-7 5-7 15 0 20 7-5 7-15 0-20M-8-6q8 3 16 0M-8 6q8-3 16 0`],
    ],
  ],
];

/** @param {Emblem} layers @param {number} x @param {number} y */
export const emblem = (layers, x, y, scale = 1) =>
  h(
    "g",
    { transform: `translate(${x} ${y}) scale(${scale})` },
    layers.map(([paint, d]) => h("path", { class: `paint-${paint}`, d })),
  );
