// What the page knows, and every way in which that changes. The server holds the rules; a draft is only here.

const COLOURS = ["#64748b", "#2563eb", "#059669", "#d97706", "#9333ea", "#0891b2", "#db2777", "#65a30d", "#b45309"];

export const state = {
  saved: null, // The server's overview of the wrapper on the sample page.
  preview: null, // The same with the draft applied.
  draft: null, // {kind, edit(), ...}: an edit that is being put together.
  problem: "", // Why the draft cannot be applied.
  selected: null, // A pattern's name.
  tool: "point",
  nodes: [], // The sample page.
  styled: true,
  node: null, // The number of the node that was last pointed at.
  notice: null,
};

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function set(changes = {}) {
  Object.assign(state, changes);
  if (state.saved) listeners.forEach((listener) => listener());
}

export const overview = () => state.preview ?? state.saved;
export const patternNamed = (name) => overview().patterns.find((pattern) => pattern.name === name);
export const instancesOf = (name) => overview().instances.filter((instance) => instance.pattern === name);
export const colourOf = (name) => {
  const index = patternNamed(name)?.index ?? 0;
  return COLOURS[index && 1 + ((index - 1) % (COLOURS.length - 1))];
};

/** The pattern in hand: the draft's, else the selected one. */
export const inHand = () => patternNamed(state.preview?.offer.name) ?? patternNamed(state.selected);

/** The pattern that a click adds to: the selected one, or the nearest above it that has the node inside. */
export function parentInHand(node) {
  const isRecord = ({ children, parent }) => children.length || patternNamed(parent)?.kind !== "tree";
  const holds = (each) =>
    each.kind === "document" ||
    (each.kind === "tree" && (node ? instanceAround(node, instancesOf(each.name)) : isRecord(each)));
  let pattern = patternNamed(state.selected);
  while (!holds(pattern) && pattern.parent) pattern = patternNamed(pattern.parent);
  return pattern;
}

let queue = Promise.resolve();
let waiting = 0;

/** Runs tasks one after another, so that each sees what the last left. A failure becomes a notice. */
export function inTurn(task) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  queue = queue
    .then(task)
    .catch((error) => set({ notice: { text: error.message, failed: true } }))
    .finally(() => document.body.setAttribute("aria-busy", --waiting > 0));
  return queue;
}

export async function request(path, message = {}) {
  const headers = { "Content-Type": "application/json", "X-Revision": state.saved?.revision ?? "" };
  const response = await fetch(`api/${path}`, { method: "POST", headers, body: JSON.stringify(message) }).catch(() => {
    throw new Error("The builder has stopped. Copy what you need from the source, and start it again.");
  });
  if (response.ok) return response;
  throw Object.assign(new Error(await response.text()), { status: response.status });
}

export const ask = async (path, message) => (await request(path, message)).json();

async function adopt(saved) {
  const changes = { saved, preview: null, draft: null, problem: "" };
  if (saved.tree !== state.saved?.tree) Object.assign(changes, await ask("tree"), { node: null });
  const isHere = (name) => saved.patterns.some((pattern) => pattern.name === name && pattern.here);
  const record = !state.saved && saved.patterns.find(({ kind, children }) => kind === "tree" && children.length)?.name;
  const selected = [saved.pattern, state.selected, record].find(isHere) ?? saved.document;
  set({ ...changes, selected, notice: saved.notice ? { text: saved.notice } : null });
}

export const send = (path, message) => inTurn(async () => adopt(await ask(path, message)));

async function applied(edit) {
  const saved = await ask("apply", edit);
  await adopt(saved);
  if (saved.pattern && patternNamed(saved.pattern)?.here === false) await choose(saved.pattern);
}

export const apply = (edit) => inTurn(() => applied(edit).finally(set));

async function choose(name) {
  if (!patternNamed(name).here) return adopt(await ask("samples/for", { pattern: name }));
  set({ selected: name, draft: null, preview: null, problem: "", notice: null });
}

export const select = (name) => inTurn(() => state.saved.patterns.some((each) => each.name === name) && choose(name));

let drafts = 0;

/** Shows what the draft would do. Of the changes made while the server is busy, only the last is asked about. */
export function redraft(draft = state.draft) {
  const number = ++drafts;
  const step = JSON.stringify(draft[draft.undoes] ?? null);
  if (step !== draft.steps?.at(-1)) draft.steps = [...(draft.steps ?? []), step];
  set({ draft, notice: null });
  inTurn(async () => {
    if (number !== drafts || state.draft !== draft) return;
    const edit = draft.edit();
    if (!edit) return set({ preview: null, problem: "" });
    const outcome = await ask("preview", edit).then(
      (preview) => ({ preview, problem: "" }),
      (error) => ({ problem: error.message }),
    );
    if (state.draft === draft) set(outcome);
  });
}

export const cancel = () => set({ draft: null, preview: null, problem: "", notice: null });

/** In a draft, takes back its last change. `undoes` names the part of it that has such a history. */
export function undo() {
  const { draft } = state;
  if (!draft) return send("undo");
  draft.steps.pop();
  if (!draft.steps.length) return cancel();
  redraft(Object.assign(draft, { [draft.undoes]: JSON.parse(draft.steps.at(-1)) }));
}

export const redo = () => send("redo");

export const commit = () => inTurn(() => state.draft?.edit() && !state.problem && applied(state.draft.edit()));

export const isDirty = () => state.saved.text !== state.saved.textOnDisk;

export function save(overwrite = false) {
  return inTurn(async () => {
    try {
      const saved = await ask("save", { overwrite });
      set({ saved, notice: { text: saved.notice } });
    } catch (error) {
      if (error.status !== 409) throw error;
      const choices = [
        ["Overwrite it", () => save(true)],
        ["Load it", () => send("reload")],
      ];
      set({ notice: { text: error.message, failed: true, choices } });
    }
  });
}

export function* ancestorsAndSelf(node) {
  for (; node; node = state.nodes[node].parent) yield node;
}

/** The innermost of the instances that the node is in. */
export function instanceAround(node, instances) {
  const holding = instances.filter(({ first, last }) => first <= node && node <= state.nodes[last].end);
  return holding.reduce((inner, each) => (inner && inner.first >= each.first ? inner : each), null);
}

export function nodeName(node) {
  const { tag, attributes } = state.nodes[node];
  if (!tag) return "text";
  const first = attributes.class?.trim().split(/\s+/)[0];
  return tag + (first ? `.${first}` : attributes.id ? `#${attributes.id}` : "");
}
