// The pattern tree, and the panel with the selected pattern's rules and settings.

import { startCondition } from "./conditions.js";
import { button, byId, checkbox, counted, field, h, menu, show } from "./dom.js";
import { apply, colourOf, inHand, overview, patternNamed, select, state } from "./store.js";
import { editTree } from "./twigs.js";

const MULTIPLICITIES = {
  "": "Not stated",
  "1,1": "Exactly one",
  "0,1": "One or none",
  "1,": "One or more",
  "0,": "Any number",
};
const TYPES = { "": "Text", number: "Number", integer: "Integer", boolean: "Boolean", date: "Date" };

let scrolledTo = "";

export function showPatterns() {
  const row = (pattern) =>
    h(
      "button.row",
      {
        role: "treeitem",
        "aria-selected": pattern === inHand(),
        class: pattern.hidden && "hidden",
        style: { "--level": pattern.level, "--colour": colourOf(pattern.name) },
        onclick: () => select(pattern.name),
      },
      h(`span.swatch.${pattern.kind}`),
      h("span.name", {}, pattern.name),
      h(
        "span.faint.grows",
        {},
        pattern.element !== pattern.name && `as ${pattern.element}`,
        pattern.kind === "document" && pattern.parent && " linked page",
      ),
      pattern.here &&
        pattern.kind !== "document" &&
        h("span.count", { class: !pattern.count && "none" }, pattern.count),
    );
  show(byId("patterns"), overview().patterns.map(row));
  if (scrolledTo !== inHand().name)
    byId("patterns").querySelector("[aria-selected]").scrollIntoView({ block: "nearest" });
  scrolledTo = inHand().name;
}

export function inspector() {
  const pattern = patternNamed(state.selected);
  const edit = (name, more) => apply({ edit: name, pattern: pattern.name, ...more });
  const isStart = pattern.kind === "document" && !pattern.parent;
  if (!state.saved.valid) return h("p.empty", {}, "Mend the errors in the source, or undo, to go on pointing.");
  if (isStart && !pattern.children.length) return welcome();
  return h(
    "div.draft",
    { key: pattern.name },
    h(
      "h2",
      {},
      h("code", {}, pattern.name),
      h("span", {}, pattern.kind === "document" ? "page" : counted(pattern.count, "match", "matches")),
    ),
    h(
      "div.scrolls.padded",
      {},
      isStart
        ? h(
            "p.faint",
            {},
            "This is the whole page. Click on it to add a pattern, or select one above to add fields to it.",
          )
        : settings(pattern, edit),
      pattern.rules.length > 0 && h("h3", {}, "Rules"),
      pattern.rules.map((rule) => ruleCard(rule, pattern)),
      h(
        "div.chips",
        {},
        pattern.isLink && button("Follow to detail pages", () => edit("Follow", { to: "detail" })),
        pattern.isLink && button("Follow as “next”", () => edit("Follow", { to: "next" })),
        !isStart && button("Remove pattern", () => edit("RemovePattern"), { class: "danger" }),
      ),
    ),
  );
}

const welcome = () =>
  h(
    "ol.welcome",
    {},
    h(
      "li",
      {},
      h("b", {}, "Click one record"),
      " on the page, such as a product or a row. Press Wider until all of it is marked.",
    ),
    h("li", {}, h("b", {}, "Click each field"), " inside a record. Drag over text to take only that part."),
    h("li", {}, h("b", {}, "Save"), " the rules, or export a stylesheet or the records."),
  );

function settings(pattern, edit) {
  const named = (name, value) => h("input", { value, onchange: (event) => edit(name, { name: event.target.value }) });
  const flag = (caption, name, on) => checkbox(caption, on, (value) => edit("SetFlag", { flag: name, on: value }));
  const bounds = pattern.multiplicity?.join() ?? "";
  const multiplicities = { [bounds]: `[${bounds.replace(/,$/, ",*")}]`, ...MULTIPLICITIES };
  const setBounds = (value) =>
    edit("SetMultiplicity", { bounds: value ? value.split(",").map((each) => (each ? +each : null)) : null });
  return [
    field("Name", named("Rename", pattern.name)),
    field("Output as", named("SetOutputName", pattern.element)),
    field("How many", menu("How many", Object.entries(multiplicities), bounds, setBounds)),
    pattern.hasText &&
      field(
        "Type",
        menu("Type", Object.entries(TYPES), pattern.type ?? "", (type) => edit("SetType", { type: type || null })),
      ),
    h(
      "div.chips",
      {},
      flag("Hide in output", "hide", pattern.hidden),
      pattern.kind === "string" && flag("Absolute URL", "absolute", pattern.absolute),
      pattern.kind === "tree" && pattern.children.length > 0 && flag("Also its text", "text", pattern.keepsText),
    ),
  ];
}

function ruleCard(rule, pattern) {
  const remove = (label, edit) =>
    button("×", () => apply({ rule: rule.number, ...edit }), { class: "plain", title: label, "aria-label": label });
  const line = (text, removal) => h("div.atom", {}, h("code.grows", {}, text), removal);
  return h(
    "div.rule",
    {},
    rule.atoms.map(({ text, place, optional }) =>
      line(text, optional && remove("Remove condition", { edit: "RemoveCondition", atom: place })),
    ),
    rule.range && line(`[${rule.range}]`, remove("Remove range", { edit: "SetRange", range: null })),
    h(
      "footer",
      {},
      pattern.kind !== "document" && button("Add condition", () => startCondition(rule)),
      rule.hasTree && button("Edit tree", () => editTree(rule.number)),
      h("span.grows"),
      (pattern.rules.length > 1 || !pattern.parent) &&
        button("Remove", () => apply({ edit: "RemoveRule", rule: rule.number }), { "aria-label": "Remove rule" }),
      pattern.kind !== "document" && h("span.count", {}, rule.count),
    ),
  );
}
