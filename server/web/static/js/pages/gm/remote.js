// @ts-check
// The settings for players who are not in the room, and quitting.

import { call, reconnect, sayGoodbye, toast } from "../../net/live.js";
import { actions, button, field, form, input, submit } from "../../widgets/controls.js";
import { h } from "../../widgets/dom.js";

/** @import { GmView } from "../../net/types.js" */

/** @param {string} url */
async function setPublicUrl(url) {
  if (!(await call("/api/preferences", { public_url: url }))) return;
  reconnect();
  toast(url.trim() ? "Saved. The players' link is under Phones." : "Upcard is no longer public.");
}

/** @param {string} webhook */
const setWebhook = (webhook) => call("/api/preferences", { discord_webhook: webhook });

export async function quit() {
  if (confirm("Quit Upcard? Everything is saved.") && (await call("/api/quit", {}))) sayGoodbye();
}

/** @param {GmView} view */
export function remoteSettings({ public_url: url, discord }) {
  const layout = { class: "inline address", keep: false };
  const unlabelled = { "aria-label": null, inputmode: "url" };
  return [
    h("h3", {}, "A player on a call"),
    form(
      "Public URL",
      (/** @type {{ url: string }} */ fields) => setPublicUrl(fields.url),
      [
        field("Your tunnel's or proxy's public URL", input("url", "https://…", { value: url, ...unlabelled })),
        submit("Use the URL"),
        url && button("Stop being public", () => setPublicUrl("")),
      ],
      { ...layout, keep: true },
    ),
    form(
      "Discord",
      (/** @type {{ webhook: string }} */ fields) => setWebhook(fields.webhook),
      [
        field(
          discord.on ? "Results are posted to Discord. Another webhook" : "A Discord webhook, to post results to",
          input("webhook", "https://discord.com/api/webhooks/…", { required: true, ...unlabelled }),
        ),
        submit("Post results"),
        discord.on && button("Stop posting", () => setWebhook("")),
      ],
      layout,
    ),
    discord.trouble && h("p.notice", {}, discord.trouble),
    actions(button("Quit Upcard", quit)),
  ];
}
