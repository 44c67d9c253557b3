// DEiXTo's way: the editor of a tree pattern.

import { button, checkbox, field, h, menu } from "./dom.js";
import { draftPanel, nameField } from "./drafts.js";
import { spotting } from "./glass.js";
import { ancestorsAndSelf, ask, inTurn, nodeName, parentInHand, redraft, set, state } from "./store.js";

const STATES = {
  checked: "Required, extract",
  checked_implied: "Optional, extract",
  checked_source: "Required, extract as HTML",
  grayed: "Required",
  grayed_implied: "Optional",
  dont_care: "Ignored",
};

function open(tree, more) {
  const draft = {
    kind: "tree",
    tree,
    undoes: "tree",
    chosen: tree,
    panel,
    pointed,
    describe: nodeName,
    moved: startTree,
    ...more,
  };
  draft.edit = () =>
    "rule" in draft
      ? { edit: "ChangeTree", rule: draft.rule, tree: draft.tree }
      : { edit: "AddTree", parent: draft.parent, name: draft.name, tree: draft.tree };
  Object.assign(state, { preview: null, problem: "" });
  redraft(draft);
}

export async function startTree(node) {
  if (state.draft && "rule" in state.draft) return;
  const parent = state.draft?.parent ?? parentInHand(node).name;
  const tree = await ask("twigs/from-element", { parent, node });
  set({ node: tree.node });
  open(tree, { parent, name: state.draft?.name ?? "" });
}

export const editTree = (rule) => inTurn(async () => open(await ask("twigs/of-rule", { rule }), { rule }));

function* walk(twig, level = 0, parent = null, isIgnored = false, isGrouped = false) {
  isIgnored ||= twig.state === "dont_care";
  yield { twig, level, parent, isIgnored, isGrouped: isGrouped || twig.group !== null };
  let groupEnd = -1;
  for (const [place, child] of twig.children.entries()) {
    if (child.group !== null) groupEnd = Math.max(groupEnd, place + child.group);
    yield* walk(child, level + 1, twig, isIgnored, isGrouped || place <= groupEnd || twig.group !== null);
  }
}

/** A click inside the example chooses the pattern's node for it. */
function pointed(node) {
  const twigs = [...walk(state.draft.tree)].map(({ twig }) => twig);
  const [chosen] = [...ancestorsAndSelf(node)].flatMap((each) => twigs.filter((twig) => twig.node === each));
  if (!chosen) return set({ notice: { text: "That is outside the example. Cancel to start from another element." } });
  set({ draft: Object.assign(state.draft, { chosen }) });
  document.querySelector(".twigs [aria-selected]").scrollIntoView({ block: "nearest" });
}

const grow = (wider) =>
  inTurn(async () => {
    const tree = await ask("twigs/grown", { tree: state.draft.tree, wider });
    set({ node: tree.node });
    redraft(Object.assign(state.draft, { tree, chosen: tree }));
  });

function change(twig, changes) {
  if (changes.is_root) for (const each of walk(state.draft.tree)) each.twig.is_root = false;
  Object.assign(twig, changes);
  if (twig.state.startsWith("checked") && "state" in changes) twig.label ||= "field";
  state.draft.chosen = twig;
  redraft();
}

function panel() {
  const { draft } = state;
  const rows = [...walk(draft.tree)];
  const isNew = !("rule" in draft);
  const above = draft.tree.node && state.nodes[draft.tree.node].parent;
  const growing = (caption, wider, title) =>
    button(caption, () => grow(wider), { title, disabled: !above, ...spotting(above && { first: above }) });
  return draftPanel(
    isNew ? ["Tree pattern in ", h("code", {}, draft.parent)] : ["Tree pattern of ", h("code", {}, state.selected)],
    isNew ? "Add pattern" : "Change pattern",
    isNew && nameField(draft.name, (name) => redraft(Object.assign(draft, { name }))),
    h(
      "div.field",
      {},
      h("span", {}, "Parent"),
      growing("Wider", true, "Make the element around this one the record"),
      growing("Add as context", false, "Require the element around this one, above a virtual root"),
    ),
    h("div.twigs", { role: "tree", "aria-label": "Tree pattern" }, rows.map(row)),
    settings(rows.find(({ twig }) => twig === draft.chosen) ?? rows[0]),
  );
}

function row({ twig, level, isIgnored, isGrouped }) {
  const isExtracted = twig.state.startsWith("checked");
  const cycle = ["checked", "grayed", "dont_care"];
  const advance = () =>
    change(twig, { state: cycle[(cycle.indexOf(twig.state.replace(/_(implied|source)/, "")) + 1) % 3] });
  return h(
    "div.row",
    {
      role: "treeitem",
      "aria-selected": twig === state.draft.chosen,
      class: [isIgnored && "ignored", isGrouped && "grouped"].filter(Boolean).join(" "),
      style: { "--level": level },
      onclick: () => set({ draft: Object.assign(state.draft, { chosen: twig }), node: twig.node ?? state.node }),
      ...spotting(twig.node && { first: twig.node }),
    },
    button("", advance, { class: `state ${twig.state}`, title: STATES[twig.state], "aria-label": STATES[twig.state] }),
    h(
      "span.tag",
      {},
      twig.is_root && "^",
      [twig.tag, ...twig.classes].join("."),
      twig.state.endsWith("implied") && "?",
    ),
    isExtracted && h("b", {}, `:${twig.label}`),
    twig.regex && h("span", {}, twig.inverted ? " !~" : " ~"),
    twig.order && h("span", {}, ` [${twig.order[0]}+${twig.order[1]}k]`),
    (twig.tag === "TEXT" || isExtracted) && h("span.faint", {}, ` ${twig.example}`),
  );
}

function settings({ twig, parent }) {
  const typed = (key) =>
    h("input.code", { value: twig[key], oninput: (event) => change(twig, { [key]: event.target.value }) });
  const count = (name, value, changed) =>
    h("input", {
      type: "number",
      min: "0",
      "aria-label": name,
      value: String(value),
      oninput: (event) => event.target.valueAsNumber >= 0 && changed(Math.floor(event.target.valueAsNumber)),
    });
  const later = parent ? parent.children.length - 1 - parent.children.indexOf(twig) : 0;
  const withClass = (name, on) =>
    twig.known_classes.filter((each) => (each === name ? on : twig.classes.includes(each)));
  return h(
    "fieldset",
    { "aria-label": "Node" },
    field(
      "State",
      menu("State", Object.entries(STATES), twig.state, (value) => change(twig, { state: value })),
    ),
    twig.state.startsWith("checked") && field("Label", typed("label")),
    h(
      "div.field",
      { key: "regex" },
      field("Regex", typed("regex")),
      checkbox("Invert", twig.inverted, (inverted) => change(twig, { inverted })),
    ),
    h(
      "div.chips",
      {},
      twig.known_classes.map((name) =>
        checkbox(h("code", {}, `.${name}`), twig.classes.includes(name), (on) =>
          change(twig, { classes: withClass(name, on) }),
        ),
      ),
    ),
    h(
      "div.field",
      {},
      checkbox("Sibling order", Boolean(twig.order), (on) => change(twig, { order: on ? [twig.index, 0] : null })),
      twig.order &&
        ["start", "step"].map((name, place) => [
          h("small", {}, name),
          count(name, twig.order[place], (value) => change(twig, { order: twig.order.with(place, value) })),
        ]),
    ),
    parent &&
      h(
        "div.field",
        {},
        checkbox("Optional group", twig.group !== null, (on) =>
          change(twig, { group: on ? Math.min(1, later) : null }),
        ),
        twig.group !== null && [
          h("small", {}, "with the next"),
          count("Siblings in the group", twig.group, (group) => change(twig, { group })),
        ],
      ),
    parent && checkbox("Virtual root", twig.is_root, (on) => change(twig, { is_root: on })),
  );
}
