// The canvas over the sample page. It draws the instances and takes all input, so the page itself gets none.

import { byId } from "./dom.js";
import { boxesOf, nodeAt, partBetween, sampleDocument, scrollAt } from "./likeness.js";
import { colourOf, inHand, nodeName, overview, parentInHand, patternNamed, state } from "./store.js";

const LEAST_DRAG = 5;
const INK = "#0f172a";
const WRONG = "#dc2626";
const KEYS = { ArrowDown: [0, 40], ArrowUp: [0, -40], ArrowRight: [40, 0], ArrowLeft: [-40, 0] };

const glass = byId("glass");
const pen = glass.getContext("2d");
let spotlight = null;
let drawnFor = "";
let restUntil = 0; // On a heavy page, drawing gets half the time at most.

export const redraw = () => (drawnFor = "");

/** Outlines a place for as long as the pointer is on it, here or in another pane. */
export function spot(place) {
  spotlight = place;
  redraw();
}

export const spotting = (place) => ({ onmouseenter: () => spot(place), onmouseleave: () => spot(null) });

/** `pointed(node, part)` hears of each click and drag; `describe(node)` says what a click would do. */
export function watch(pointed, describe) {
  let pressed = null;
  const at = (event) => ({ x: event.offsetX, y: event.offsetY });
  const dragged = (to) =>
    pressed && Math.hypot(to.x - pressed.x, to.y - pressed.y) >= LEAST_DRAG ? partBetween(pressed, to) : null;
  glass.onpointerdown = (event) => (pressed = event.button === 0 ? at(event) : null);
  glass.onpointermove = (event) => {
    const node = nodeAt(event.offsetX, event.offsetY);
    spot(dragged(at(event)) ?? (node && { first: node, caption: describe(node) }));
  };
  glass.onpointerleave = () => spot((pressed = null));
  glass.onpointerup = (event) => {
    const place = pressed && (dragged(at(event)) ?? { first: nodeAt(event.offsetX, event.offsetY) });
    spot((pressed = null));
    if (place?.first) pointed(place.first, place.part);
  };
  glass.onwheel = (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    scrollAt(event.offsetX, event.offsetY, event.deltaX, event.deltaY);
    spot(null);
  };
  glass.onkeydown = (event) => {
    const page = glass.clientHeight * 0.9;
    const step = { ...KEYS, PageDown: [0, page], PageUp: [0, -page] }[event.key];
    if (step) scrollAt(glass.clientWidth / 2, glass.clientHeight / 2, ...step);
  };
  requestAnimationFrame(keepDrawn);
}

// No event comes out of a frame without scripts in every browser, so its scrolling and layout are polled.
function keepDrawn(time) {
  requestAnimationFrame(keepDrawn);
  const root = sampleDocument()?.scrollingElement ?? sampleDocument()?.documentElement;
  if (!root || !state.saved || time < restUntil) return;
  const { clientWidth, clientHeight, scrollLeft, scrollTop, scrollHeight } = root;
  const now = [clientWidth, clientHeight, scrollLeft, scrollTop, scrollHeight, Math.floor(time / 1000)].join();
  if (now === drawnFor) return;
  drawnFor = now;
  // The frame's scroll bars stay uncovered.
  const [width, height] = [
    Math.min(clientWidth, byId("frame").clientWidth),
    Math.min(clientHeight, byId("frame").clientHeight),
  ];
  Object.assign(glass.style, { width: `${width}px`, height: `${height}px` });
  Object.assign(glass, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  const started = performance.now();
  draw(width, height);
  restUntil = 2 * performance.now() - started;
}

function draw(width, height) {
  const visible = (place) => boxesOf(place).filter((box) => box.bottom > 0 && box.top < height);
  const current = inHand();
  const parent = patternNamed(state.draft || state.tool === "correct" ? current.parent : parentInHand().name);
  const placed = overview().instances.filter((instance) => instance.first);
  if (parent?.kind === "tree") {
    pen.fillStyle = "#e2e8f099";
    pen.fillRect(0, 0, width, height);
    const scopes = placed.filter((instance) => instance.pattern === parent.name).flatMap(visible);
    scopes.forEach((box) => pen.clearRect(box.x, box.y, box.width, box.height));
  }
  for (const instance of placed) {
    const pattern = patternNamed(instance.pattern);
    const boxes = visible(instance);
    const isField = !pattern.children.length;
    outline(
      boxes,
      colourOf(pattern.name),
      pattern === current ? 2 : 1,
      isField ? (pattern === current ? "38" : "1c") : "",
    );
  }
  for (const first of state.draft?.examples?.negatives ?? []) outline(visible({ first }), WRONG, 2, "22", [5, 3]);
  if (state.node) outline(visible({ first: state.node }), INK, 1, "", [3, 2]);
  const lit = spotlight && state.nodes[spotlight.first] ? visible(spotlight) : [];
  outline(lit, INK, 2, "14");
  if (lit.length) caption(spotlight.caption ?? nodeName(spotlight.first), lit[0], width);
}

function outline(boxes, colour, lineWidth, opacity, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour + opacity, lineWidth });
  pen.setLineDash(dashes);
  for (const box of boxes) {
    pen.beginPath();
    pen.roundRect(box.x - 1, box.y, box.width + 2, box.height, 3);
    if (opacity) pen.fill();
    pen.stroke();
  }
}

function caption(text, box, room) {
  pen.font = "600 11px system-ui, sans-serif";
  const width = pen.measureText(text).width + 10;
  const x = Math.max(0, Math.min(box.x - 2, room - width));
  const y = box.y >= 17 ? box.y - 17 : box.height > 60 ? Math.max(box.y, 0) : box.bottom + 1;
  pen.fillStyle = INK;
  pen.beginPath();
  pen.roundRect(x, y, width, 16, 3);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fillText(text, x + 5, y + 12);
}
