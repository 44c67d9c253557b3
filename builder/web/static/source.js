// The source editor: a text area over a coloured copy of its text, and the compiler's messages.

import { byId, h, prose, show } from "./dom.js";
import { colourOf, inHand, inTurn, overview, patternNamed, send, state } from "./store.js";

const TOKEN = /%[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|@\w+|[\p{L}_](?:-?[\p{L}\p{N}_])*|\s+|[^]/gu;
const KINDS = { "%": "comment", '"': "string", "'": "string", "@": "directive" };
const PAUSE = 250; // Milliseconds without a key before the text is compiled.
const NEW_STEP = 1500; // And before further typing is a step of its own to undo.

const editor = byId("source");
let timer = null;
let sent = 0;
let answered = 0;
let lastKey = 0;
let run = 0;
let scrolledFor = "";

export const isTyping = () => timer !== null || answered < sent;

/** Sends what has been typed, so that whatever is asked for next comes after it. */
export function flushTyping() {
  if (timer === null) return;
  clearTimeout(timer);
  timer = null;
  const number = ++sent;
  send("type", { text: editor.value.toWellFormed(), run: String(run) });
  // If the server did not take it, the text stays here and is not overwritten.
  inTurn(() => {
    if (!state.notice?.failed) answered = number;
    showSource();
  });
}

editor.oninput = () => {
  if (Date.now() - lastKey > NEW_STEP) run = Date.now();
  lastKey = Date.now();
  clearTimeout(timer);
  timer = setTimeout(flushTyping, PAUSE);
  colour([], []);
};
editor.onblur = flushTyping;
editor.onscroll = () => byId("coloured").scrollTo(editor.scrollLeft, editor.scrollTop);

// The compiler counts characters, and the browser UTF-16 units.
const units = (text, offset) => (/[\ud800-\udbff]/.test(text) ? [...text].slice(0, offset).join("").length : offset);

export function showSource() {
  if (isTyping()) return;
  const { text, diagnostics } = overview();
  if (editor.value !== text) editor.value = text;
  editor.readOnly = Boolean(state.preview);
  const inUnits = (each) => ({ ...each, start: units(text, each.start), end: units(text, each.end) });
  const places = diagnostics.map(inUnits);
  const rules = overview().valid ? inHand().rules.map(inUnits) : [];
  colour(places, rules);
  show(byId("source-note"), state.preview && "preview");
  show(byId("diagnostics"), places.map(message));
  const marked = byId("coloured").querySelector(".current");
  if (marked && scrolledFor !== inHand().name + text && document.activeElement !== editor) {
    const isInView =
      marked.offsetTop >= editor.scrollTop && marked.offsetTop < editor.scrollTop + editor.clientHeight - 40;
    if (!isInView) editor.scrollTop = marked.offsetTop - 40;
  }
  scrolledFor = inHand().name + text;
}

function colour(diagnostics, rules) {
  const pieces = [...editor.value.matchAll(TOKEN)].map(({ 0: token, index }) => {
    const touches = ({ start, end }) => start < index + token.length && index < Math.max(end, start + 1);
    const pattern = patternNamed(token);
    const classes = [
      KINDS[token[0]],
      pattern && "name",
      diagnostics.find(touches)?.severity,
      rules.some(touches) && "current",
    ];
    const names = classes.filter(Boolean).join(" ");
    return names ? h("span", { class: names, style: pattern ? { "--colour": colourOf(token) } : {} }, token) : token;
  });
  show(byId("coloured"), pieces, "\n\n");
  editor.onscroll();
}

function message({ line, column, severity, text, hint, start, end }) {
  const onclick = () => {
    editor.focus();
    editor.setSelectionRange(start, end);
  };
  return h(
    "p",
    { class: severity, onclick },
    h("b", {}, `${line}:${column} `),
    prose(text),
    hint && h("span.faint", {}, " · ", prose(hint)),
  );
}
