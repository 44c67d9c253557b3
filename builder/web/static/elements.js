// The sample page's tree, and the path to the chosen node. Both follow the page, and can be pointed at in its place.

import { button, byId, h, show } from "./dom.js";
import { spotting } from "./glass.js";
import { reveal } from "./likeness.js";
import { ancestorsAndSelf, colourOf, inHand, instancesOf, nodeName, set, state } from "./store.js";

const SIBLINGS_AT_ONCE = 300;
const MOST_INDENTED = 24;

let open = new Set();
let widened = new Map();
let shownFor = {};

function childrenOf(number) {
  const { nodes } = state;
  const children = [];
  for (let child = number + 1; child <= nodes[number].end; child = nodes[child].end + 1) {
    if (nodes[child].tag || nodes[child].leaf) children.push(child);
  }
  return children;
}

export function showElements(pointed, moved) {
  if (shownFor.nodes !== state.nodes) {
    open = new Set([1, state.nodes.findIndex((node) => node.tag === "body")]);
    widened = new Map();
  }
  const hasMoved = shownFor.node !== state.node && state.node;
  const path = [...ancestorsAndSelf(state.node)];
  if (hasMoved) path.slice(1).forEach((number) => open.add(number));
  shownFor = { nodes: state.nodes, node: state.node };

  const marked = new Set(instancesOf(inHand().name).map((instance) => instance.first));
  const rows = [];
  const pending = [[1, 0]];
  while (pending.length) {
    const [number, level, more] = pending.pop();
    const indent = { "--level": Math.min(level, MOST_INDENTED) };
    if (more) {
      const widen = () => {
        widened.set(number, (widened.get(number) ?? 1) + 1);
        set();
      };
      rows.push(h("div.row", { style: indent }, button(`${more} more`, widen, { class: "plain" })));
      continue;
    }
    const children = childrenOf(number);
    rows.push(row(number, children, indent, marked.has(number), pointed));
    if (!open.has(number)) continue;
    const reach = children.findIndex((child) => path.includes(child)) + 1;
    const most = reach + SIBLINGS_AT_ONCE * (widened.get(number) ?? 1);
    if (children.length > most) pending.push([number, level + 1, children.length - most]);
    for (const child of children.slice(0, most).reverse()) pending.push([child, level + 1]);
  }
  show(byId("elements"), rows);
  if (hasMoved) {
    const chosen = byId("elements").querySelector("[aria-selected]");
    chosen?.scrollIntoView({ block: "center" });
    byId("elements").scrollLeft = (chosen?.firstChild.offsetLeft ?? 0) - 70;
  }

  const crumb = (number) =>
    button(nodeName(number), () => moved(number), {
      "aria-current": number === state.node,
      ...spotting({ first: number }),
    });
  show(byId("crumbs"), path.slice(0, 40).reverse().map(crumb));
  byId("crumbs").scrollLeft = byId("crumbs").scrollWidth;
}

function row(number, children, indent, isMarked, pointed) {
  const { tag, attributes, text } = state.nodes[number];
  const toggle = (event) => {
    event.stopPropagation();
    if (!open.delete(number)) open.add(number);
    set();
  };
  const onclick = () => {
    reveal(number);
    pointed(number);
  };
  const written = Object.entries(attributes ?? {}).map(([name, value]) => ` ${name}="${value.slice(0, 80)}"`);
  return h(
    "div.row",
    {
      role: "treeitem",
      "aria-selected": number === state.node,
      class: isMarked && "marked",
      style: { ...indent, "--colour": colourOf(inHand().name) },
      onclick,
      ...spotting({ first: number }),
    },
    h(
      "span.twisty",
      { onclick: children.length ? toggle : null },
      children.length > 0 && (open.has(number) ? "▾" : "▸"),
    ),
    tag ? [h("span.tag", {}, tag), h("span.faint", {}, written.join(""))] : h("span", {}, text.trim().slice(0, 80)),
  );
}
