// The menus that add a condition or a range to a rule.

import { button, checkbox, field, h, menu } from "./dom.js";
import { draftPanel } from "./drafts.js";
import { ask, nodeName, redraft, state } from "./store.js";

const KINDS = {
  before: "has something before it",
  after: "has something after it",
  contains: "contains an element",
  regex: "has text that fits a regex",
  concept: "is a number, a date, …",
  compare: "compares with a value",
  range: "is in a range of positions",
};
const NEEDS_PATH = ["before", "after", "contains"];

export function startCondition(rule, kind = "contains") {
  const draft = {
    kind: "condition",
    rule,
    panel,
    pointed,
    describe: nodeName,
    moved: pointed,
    edit: () => edit(draft),
  };
  redraft(Object.assign(draft, blank(rule, kind)));
}

const blank = (rule, test) => ({
  test,
  argument: test === "concept" ? "isNumber" : "",
  paths: [],
  operator: ">",
  negated: false,
  adjacent: true,
  range: [...(rule.range ?? [1, 1])],
});

function edit({ rule, test, argument, operator, negated, adjacent, range }) {
  if (test === "range") return range.every(Number.isInteger) && { edit: "SetRange", rule: rule.number, range };
  const kind = test === "compare" ? operator : test;
  return argument && { edit: "AddCondition", rule: rule.number, kind, argument, negated, adjacent };
}

const change = (changes) => redraft(Object.assign(state.draft, changes));

async function pointed(node) {
  if (!NEEDS_PATH.includes(state.draft.test)) return;
  const paths = await ask("landmarks", { node });
  if (state.draft) change({ paths, argument: paths[0] });
}

function panel() {
  const { rule, test, negated } = state.draft;
  return draftPanel(
    ["Condition on ", h("code", {}, state.selected)],
    "Add condition",
    field(
      "The match",
      menu("Condition", Object.entries(KINDS), test, (kind) => change(blank(rule, kind))),
    ),
    controls(state.draft),
    test !== "range" && checkbox("Keep those for which this is not so", negated, (on) => change({ negated: on })),
  );
}

function controls({ test, argument, paths, operator, adjacent, range }) {
  const typed = (placeholder) =>
    h("input.code", { value: argument, placeholder, oninput: (event) => change({ argument: event.target.value }) });
  const same = (values) => values.map((value) => [value, value]);
  const position = (caption, place) =>
    field(
      caption,
      h("input", {
        type: "number",
        value: String(range[place]),
        oninput: (event) => change({ range: range.with(place, event.target.valueAsNumber) }),
      }),
    );
  switch (test) {
    case "regex":
      return field("Regex", typed("^[0-9]+ points"));
    case "concept":
      return field(
        "Concept",
        menu("Concept", same(state.saved.concepts), argument, (name) => change({ argument: name })),
      );
    case "compare":
      return [
        field(
          "Is",
          menu("Comparison", same(["<", "<=", "=", ">=", ">"]), operator, (sign) => change({ operator: sign })),
        ),
        field("Value", typed("10")),
      ];
    case "range":
      return [
        position("From", 0),
        position("To", 1),
        h("p.faint", {}, "Within each parent, 1 is the first and −1 the last."),
      ];
  }
  return [
    field("Element", typed("Click one on the page")),
    h(
      "div.chips",
      {},
      paths.map((path) =>
        button(path, () => change({ argument: path }), { class: "code", "aria-pressed": path === argument }),
      ),
    ),
    test !== "contains" && checkbox("With no text between them", adjacent, (on) => change({ adjacent: on })),
  ];
}
