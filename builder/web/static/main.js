// Joins the panes, and decides what a click on the page means.

import { button, byId, checkbox, h, prose, show } from "./dom.js";
import { showElements } from "./elements.js";
import { redraw, watch } from "./glass.js";
import { build } from "./likeness.js";
import { inspector, showPatterns } from "./patterns.js";
import { startPattern } from "./pointing.js";
import { showRecords } from "./records.js";
import { flushTyping, isTyping, showSource } from "./source.js";
import * as store from "./store.js";
import { showTop } from "./top.js";
import { startTree } from "./twigs.js";

const { state, set, inTurn } = store;

const matchAround = (node) => store.instanceAround(node, store.instancesOf(state.selected));

function correct(node) {
  const match = matchAround(node);
  store.apply({ edit: "Correct", pattern: state.selected, node: match?.first ?? node, wanted: !match });
}

const TOOLS = {
  point: {
    caption: "Point",
    help: () => `Click an example in \`${store.parentInHand().name}\`, or drag over a part of its text.`,
    pointed: startPattern,
  },
  tree: {
    caption: "Tree pattern",
    help: () => `Click a record in \`${store.parentInHand().name}\` to make a tree pattern of it.`,
    pointed: startTree,
  },
  correct: {
    caption: "Correct",
    help: () => `Click a wrong match of \`${state.selected}\`, or one that it missed.`,
    pointed: correct,
    describe: (node) => (matchAround(node) ? "− wrong match" : `+ missed: ${store.nodeName(node)}`),
  },
  inspect: { caption: "Inspect", help: () => "Click to find an element in the tree. Nothing changes.", pointed() {} },
};

const canCorrect = () => store.patternNamed(state.selected).kind !== "document";
const inCharge = () => (state.saved.valid ? (state.draft ?? TOOLS[state.tool]) : TOOLS.inspect);

// In turn, so that a quick second click is read against the matches that the first one gave.
const pointed = (node, part) =>
  inTurn(async () => {
    set({ node });
    await inCharge().pointed(node, part);
    byId("name")?.focus();
  });

const moved = (node) =>
  inTurn(() => {
    set({ node });
    return state.draft?.moved(node);
  });

let builtFor = {};

function showPage() {
  const { nodes, quirks, styled } = state;
  if (builtFor.nodes === nodes && builtFor.styled === styled) return redraw();
  builtFor = { nodes, styled };
  inTurn(() => build(nodes, quirks, styled).then(redraw));
}

function showTools() {
  const tool = ([name, { caption }]) =>
    button(caption, () => set({ tool: name, draft: null, preview: null, problem: "" }), {
      "aria-pressed": name === state.tool,
      disabled: name === "correct" && !canCorrect(),
    });
  show(
    byId("tools"),
    h("div.segments", {}, Object.entries(TOOLS).map(tool)),
    h("span.grows.help", {}, prose(inCharge().help?.() ?? "Enter keeps what you see, and Escape drops it.")),
    checkbox("Styles", state.styled, (on) => set({ styled: on })),
  );
}

function showNotice() {
  const { text, failed, choices = [] } = state.notice ?? {};
  const close = button("×", () => set({ notice: null }), { "aria-label": "Dismiss" });
  show(
    byId("notice"),
    text &&
      h(
        "div",
        { class: failed && "failed" },
        h("p", {}, prose(text)),
        choices.map((choice) => button(...choice)),
        close,
      ),
  );
}

store.onChange(() => {
  if (state.tool === "correct" && !canCorrect()) state.tool = "point";
  document.body.classList.toggle("stale", !state.saved.valid);
  showTop();
  showTools();
  showPage();
  showPatterns();
  show(byId("work"), state.draft ? state.draft.panel() : inspector());
  showElements(pointed, moved);
  showRecords();
  showSource();
  showNotice();
});

addEventListener("keydown", (event) => {
  const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const action = { s: store.save, z: event.shiftKey ? store.redo : store.undo, y: store.redo }[command];
  if (action && (command === "s" || state.draft || !event.target.matches("input"))) {
    event.preventDefault();
    flushTyping();
    action();
  } else if (event.key === "Escape" && !document.querySelector(":popover-open")) store.cancel();
  else if (event.key === "Enter" && event.target.matches("body, canvas")) store.commit();
});

addEventListener("beforeunload", (event) => (store.isDirty() || isTyping()) && event.preventDefault());

for (const splitter of document.querySelectorAll(".splitter")) {
  splitter.onpointerdown = (event) => splitter.setPointerCapture(event.pointerId);
  splitter.onpointermove = ({ pointerId, clientX, clientY }) => {
    const size = { left: clientX, right: innerWidth - clientX, bottom: innerHeight - clientY }[splitter.dataset.from];
    if (splitter.hasPointerCapture(pointerId))
      document.body.style.setProperty(splitter.dataset.size, `${Math.max(size, 40)}px`);
  };
}

watch(pointed, (node) => inCharge().describe?.(node));
store.send("state");
