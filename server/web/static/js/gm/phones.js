// Inviting phones.

import { actions, button, chip, toggle } from "../controls.js";
import { h, redraw } from "../dom.js";
import { call, reconnect } from "../live.js";

export function phonesDialog() {
  let invitation = null;
  let network = 0;
  const load = () => call("/api/phones").then((reply) => ((invitation = reply), (network = 0), redraw()));
  const turn = async (on) => (await call("/api/phones", { on })) && (reconnect(), load());
  load();
  const invite = ({ links, code }) => {
    if (!links.length) return h("p.notice", "This computer is not on a network. Join the same Wi-Fi as the phones.");
    return [
      h("img.qr", { src: `/api/phones/qr/${network}?${new URL(links[network]).host}`, alt: "QR code for joining" }),
      h("p", "Scan it, or open ", h("strong", links[network].split("?")[0]), " and type ", h("strong.code", code)),
      links.length > 1 && actions(links.map((link, number) => chip(new URL(link).hostname, number === network, () => ((network = number), redraw())))),
    ];
  };
  const body = (view) => [
    toggle("Let phones on this network join", view.phones, turn),
    (view.phones || view.public_url) && invitation && invite(invitation),
    actions(view.characters.filter(({ joined }) => joined).map(({ id, name }) => button(`Free ${name}'s seat`, () => call("/api/phones/release", { character: id })))),
  ];
  return { title: "Phones", body };
}
