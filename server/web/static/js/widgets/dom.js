// Describes elements, and updates the page in place so that focus and half-typed text survive a new view.
// Strings only ever become text nodes, so nothing that a user typed can become markup.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked"];
const described = new WeakMap();

/** `tag` may carry classes, as in "button.chip". Children may be nested lists; false and null are skipped. */
export function h(tag, props, ...children) {
  if (props === null || typeof props !== "object" || Array.isArray(props) || props.tag) {
    children.unshift(props);
    props = {};
  }
  const [name, ...classes] = tag.split(".");
  const className = [...classes, props.class].filter(Boolean).join(" ");
  return { tag: name, props: { ...props, class: className || undefined }, children };
}

function update(element, node) {
  const before = described.has(element) ? described.get(element).props : {};
  described.set(element, node);
  render(element, node.children);
  for (const name of new Set([...Object.keys(before), ...Object.keys(node.props)])) {
    const value = node.props[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on") || LIVE_PROPERTIES.includes(name)) element[name] = value === undefined ? null : value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}

export function render(parent, children) {
  const nodes = [children].flat(Infinity).filter((node) => node || node === 0);
  const spare = [...parent.childNodes];
  const fits = (element, node) => {
    const old = described.get(element);
    if (!node.tag) return element.nodeType === Node.TEXT_NODE;
    return old && old.tag === node.tag && old.props.key === node.props.key;
  };
  const create = (node) => {
    if (!node.tag) return document.createTextNode("");
    const drawn = node.tag === "svg" || parent.namespaceURI === SVG;
    return drawn ? document.createElementNS(SVG, node.tag) : document.createElement(node.tag);
  };
  const elements = nodes.map((node) => {
    const found = spare.findIndex((element) => fits(element, node));
    return found < 0 ? create(node) : spare.splice(found, 1)[0];
  });
  spare.forEach((element) => element.remove());
  elements.forEach((element, position) => {
    if (parent.childNodes[position] !== element) parent.insertBefore(element, parent.childNodes[position] || null);
    if (nodes[position].tag) update(element, nodes[position]);
    else if (element.data !== String(nodes[position])) element.data = nodes[position];
  });
}

let draw = () => {};
export const redraw = () => draw();

const finishers = [];

/** For work that must measure the page. A change of the window's size draws it again. */
export const afterEachDraw = (finish) => finishers.push(finish);

/** Makes `describe` the page. It is called again on every `redraw`. */
export function mount(describe, afterwards = () => {}) {
  draw = () => {
    render(document.getElementById("app"), describe());
    afterwards();
    finishers.forEach((finish) => finish());
  };
  addEventListener("resize", redraw);
}
