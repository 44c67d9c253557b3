// Builds the sample page in the sandboxed frame from the server's list of nodes, and measures what is in it.

import { byId } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const BLANK = /[ \t\r\n\f\u00a0]/;
const MOST_LEVELS = 200; // Deeper elements follow one another, since measuring slows down with each level.

const frame = byId("frame");
let built = []; // By the nodes' numbers.
let numbers = new Map();
let nodes = [];
let flattened = new Map(); // For an element that is too deep to hold its content, the first text of that.
let texts = new Map();
let range = null; // One for all measuring: a document slows down with each range that it has made.

export const sampleDocument = () => frame.contentDocument;

export async function build(listed, quirks, styled) {
  built = [];
  await new Promise((resolve) => {
    frame.onload = resolve;
    frame.contentWindow.location.replace(new URL(`frame?quirks=${quirks}`, location.href));
  });
  const sample = sampleDocument();
  const places = [{ holder: sample.createDocumentFragment(), level: 0 }];
  nodes = listed;
  texts = new Map();
  flattened = new Map();
  range = sample.createRange();
  built = nodes.map((node, number) => {
    const place = places[node.parent];
    const made = place && make(sample, node, place.holder, styled);
    if (!made) return null;
    place.holder.append(made);
    if (place.level === MOST_LEVELS) flatten(number);
    places[number] = place.level < MOST_LEVELS ? { holder: made, level: place.level + 1 } : place;
    return made;
  });
  numbers = new Map(built.map((made, number) => [made, number]));
  numbers.delete(null);
  sample.documentElement.replaceWith(places[0].holder);
}

function flatten(number) {
  let leaf = number + 1;
  while (leaf <= nodes[number].end && !nodes[leaf].leaf) leaf++;
  if (leaf <= nodes[number].end) flattened.set(number, leaf);
}

function make(sample, node, holder, styled) {
  if ("text" in node) return sample.createTextNode(node.text);
  if (!node.as || (!styled && ["style", "link"].includes(node.as))) return null;
  const isSvg = node.as === "svg" || (holder.namespaceURI === SVG && holder.localName !== "foreignObject");
  const element = isSvg ? sample.createElementNS(SVG, node.as) : sample.createElement(node.as);
  for (const [name, value] of Object.entries(node.with)) {
    if (styled || !["style", "hidden"].includes(name)) element.setAttribute(name, value);
  }
  return element;
}

const hasArea = (box) => box.width > 0 && box.height > 0;

function boxesOfRange(first, last) {
  range.setStartBefore(first);
  range.setEndAfter(last);
  return first.nodeType === Node.TEXT_NODE && first === last
    ? [...range.getClientRects()]
    : [range.getBoundingClientRect()];
}

/** Where a node, a run of siblings or a part of a text is on screen. */
export function boxesOf({ first, last = first, part }) {
  if (flattened.has(first)) return boxesOf({ first: flattened.get(first) });
  const shown = [];
  for (let each = first; each && each <= last && each < built.length; each = nodes[each].end + 1)
    if (built[each]) shown.push(built[each]);
  if (!shown.length) return [];
  const ofPart = part ? boxesOfPart(first, nodes[last].end, part).filter(hasArea) : [];
  const own = shown.length === 1 && shown[0].getClientRects ? [...shown[0].getClientRects()].filter(hasArea) : [];
  return [ofPart, own].find((boxes) => boxes.length) ?? boxesOfRange(shown[0], shown.at(-1)).filter(hasArea);
}

/** The characters that are not blank, each as its text node and its offset there. */
function characters(first, end) {
  const key = `${first} ${end}`;
  if (!texts.has(key)) texts.set(key, [...eachCharacter(first, end)]);
  return texts.get(key);
}

function* eachCharacter(first, end) {
  for (let number = first; number <= end; number++) {
    if (!nodes[number].leaf || !built[number]) continue;
    let offset = 0;
    for (const character of nodes[number].text) {
      if (!BLANK.test(character)) yield { number, offset, length: character.length };
      offset += character.length;
    }
  }
}

function boxesOfPart(first, end, [start, stop]) {
  const [from, to] = [start, stop - 1].map((place) => characters(first, end)[place]);
  if (!from || !to) return [];
  range.setStart(built[from.number], from.offset);
  range.setEnd(built[to.number], to.offset + to.length);
  return [...range.getClientRects()];
}

function caretAt(x, y) {
  const position = sampleDocument().caretPositionFromPoint?.(x, y);
  const caret = position ? null : sampleDocument().caretRangeFromPoint?.(x, y);
  const number = numbers.get(position?.offsetNode ?? caret?.startContainer);
  return nodes[number]?.leaf ? { number, offset: position?.offset ?? caret.startOffset } : null;
}

/** The element at a point; or its text, where that stands beside a label or is one of its lines. */
export function nodeAt(x, y) {
  const number = numbers.get(sampleDocument().elementFromPoint(x, y));
  const leaf = caretAt(x, y)?.number;
  if (!leaf || nodes[leaf].parent !== number) return number ?? null;
  const isOn = boxesOf({ first: leaf }).some(
    (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
  );
  const inside = nodes.slice(number + 1, nodes[number].end + 1);
  const leaves = inside.filter((node) => node.leaf);
  const isOwn = (node) => node.parent === number;
  const standsApart = leaves.filter(isOwn).length === 1 || inside.some((node) => node.tag === "br" && isOwn(node));
  return isOn && leaves.length > 1 && standsApart ? leaf : number;
}

/** What was dragged over, as a part of the text of the smallest node that holds it. */
export function partBetween(from, to) {
  const carets = [caretAt(from.x, from.y), caretAt(to.x, to.y)];
  if (carets.includes(null)) return null;
  const order = (one, other) => one.number - other.number || one.offset - other.offset;
  const [start, stop] = carets.sort(order);
  let holder = nodes[start.number].parent;
  while (nodes[holder].end < stop.number) holder = nodes[holder].parent;
  const all = characters(holder, nodes[holder].end);
  const part = [start, stop].map((caret) => all.filter((character) => order(character, caret) < 0).length);
  return part[0] < part[1] ? { first: holder, part } : null;
}

export function scrollAt(x, y, left, top) {
  const view = frame.contentWindow;
  for (let element = sampleDocument().elementFromPoint(x, y); element; element = element.parentElement) {
    if (!/auto|scroll/.test(view.getComputedStyle(element).overflow)) continue;
    const before = element.scrollLeft + element.scrollTop;
    element.scrollBy({ left, top, behavior: "instant" });
    if (element.scrollLeft + element.scrollTop !== before) return;
  }
  view.scrollBy({ left, top, behavior: "instant" });
}

export function reveal(number) {
  const [box] = boxesOf({ first: number });
  if (!box || (box.bottom > 0 && box.top < frame.clientHeight && box.right > 0 && box.left < frame.clientWidth)) return;
  const element = built[number].scrollIntoView ? built[number] : built[number].parentElement;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
