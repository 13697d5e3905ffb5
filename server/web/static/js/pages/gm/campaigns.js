// @ts-check
// The list of campaigns, with their backups.

import { call, toast } from "../../net/live.js";
import { actions, button, chip, filePicker, form, input, row, submit } from "../../widgets/controls.js";
import { close, open } from "../../widgets/dialog.js";
import { h, redraw } from "../../widgets/dom.js";
import { backupLink } from "../../widgets/exports.js";
import { gamesDialog } from "./games.js";
import { guideDialog } from "./guide.js";

/** @import { GmView } from "../../net/types.js" */

/** @typedef {{ id: string, played: number, revision: number }} Backup */
/** @typedef {{ id: string, name: string, game: string | null, played?: number, imported?: boolean, problem?: string, backups: Backup[] }} Listed */

/** @param {number} seconds */
const moment = (seconds) => new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {unknown} reply */
const andClose = (reply) => reply && close();

/** @param {Listed} campaign */
function backups({ id, name, backups }) {
  const restore = async (/** @type {Backup} */ { id: backup, played }) => {
    const question = `Go back to “${name}” as it was on ${moment(played)}? As it is now, it is kept under Removed.`;
    if (!confirm(question) || !(await call("/api/campaigns/restore", { id, backup }))) return;
    close();
    toast(`Restored to ${moment(played)}.`);
  };
  const choices = backups.map((each) => button(moment(each.played), () => restore(each), { key: each.id }));
  return row("Restore", choices);
}

export function campaignsDialog() {
  /** @type {{ campaigns: Listed[], removed: Listed[] }} */
  let known = { campaigns: [], removed: [] };
  let backupsOf = "";
  const list = async () => {
    known = (await call("/api/campaigns")) ?? known;
    redraw();
  };
  list();

  /** @param {GmView} view @param {Listed} campaign */
  const listed = (view, campaign) => {
    const { id, name, game, played = 0, imported, problem } = campaign;
    const title = view.games.find((each) => each.name === game)?.title ?? game;
    const detail = problem ?? `${title} · ${moment(played)}${imported ? " · imported" : ""}`;
    const play = () => call("/api/campaigns/open", { id }).then(andClose);
    const remove = () =>
      confirm(`Remove “${name}”? You can bring it back from this list.`) &&
      call("/api/campaigns/remove", { id }).then(list);
    const showBackups = () => {
      backupsOf = backupsOf === id ? "" : id;
      redraw();
    };
    return [
      h(
        "div.campaign",
        { key: id },
        chip(name, id === view.campaign_id, play, { detail, class: "chip tall", disabled: Boolean(problem) }),
        campaign.backups.length > 0 &&
          button("Backups", showBackups, { "aria-label": `Backups of ${name}`, "aria-expanded": backupsOf === id }),
        button("Remove", remove, { "aria-label": `Remove ${name}` }),
      ),
      backupsOf === id && backups(campaign),
    ];
  };

  /** @param {Listed} campaign */
  const removed = ({ id, name, played }) =>
    button(
      [`Bring back ${name}`, played ? h("small", {}, ` ${moment(played)}`) : null],
      () => call("/api/campaigns/restore", { id }).then(list),
      { key: id },
    );

  /** @param {GmView} view */
  const body = (view) => [
    h(
      "div.stack",
      {},
      known.campaigns.map((each) => listed(view, each)),
    ),
    known.removed.length > 0 && row("Removed", known.removed.map(removed)),
    form(
      "Rename",
      (/** @type {{ name: string }} */ { name }) => call("/api/campaigns/rename", { name }).then(andClose),
      [input("name", "This campaign's name", { value: view.campaign }), submit("Rename")],
      { keep: true },
    ),
    actions(
      button("New campaign", () => open(guideDialog({ campaignOnly: true }))),
      button("Games", () => open(gamesDialog())),
      filePicker("Import", ".json", (/** @type {File} */ file) => call("/api/campaigns/import", file).then(andClose)),
      backupLink(),
      button("Run the guide", () => open(guideDialog())),
    ),
  ];
  return { title: "Campaigns", body };
}
