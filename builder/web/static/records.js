// The table of the records on the sample page. Each value outlines its place on the page.

import { byId, h, prose, show } from "./dom.js";
import { spotting } from "./glass.js";
import { reveal } from "./likeness.js";
import { colourOf, inHand, instancesOf, overview, patternNamed, set } from "./store.js";

const MOST_ROWS = 200;
const MOST_VALUES = 12;

let scrolledTo = "";

const childrenHere = (pattern) => pattern.children.map(patternNamed).filter((child) => child.kind !== "document");

/** The pattern that has a row for each instance: the one in hand, or its nearest relative that holds fields. */
function recordPattern() {
  const pattern = inHand();
  if (pattern.kind === "document") {
    const children = childrenHere(pattern).filter((child) => !child.hidden || childrenHere(child).length);
    const isList = (child) => childrenHere(child).length || (children.length === 1 && child.count > 1);
    const outer = children.find(isList) ?? pattern;
    const inner =
      outer.count === 1 && childrenHere(outer).find((child) => child.count > 1 && childrenHere(child).length);
    return inner || outer;
  }
  const parent = patternNamed(pattern.parent);
  if (!parent || (childrenHere(pattern).length && !pattern.hidden)) return pattern;
  return parent.kind === "document" && childrenHere(parent).some((child) => child.count > 1) ? pattern : parent;
}

function columnsOf(record) {
  const below = new Set([record]);
  for (const pattern of below) childrenHere(pattern).forEach((child) => below.add(child));
  const isColumn = (pattern) => pattern.kind !== "document" && (pattern.hasText || !childrenHere(pattern).length);
  return overview().patterns.filter((pattern) => below.has(pattern) && isColumn(pattern));
}

export function showRecords() {
  const { instances, warnings } = overview();
  const record = recordPattern();
  const columns = columnsOf(record);
  const rows = new Map(instancesOf(record.name).map((instance) => [instance, []]));
  for (const instance of instances) {
    let holder = instance;
    while (holder && !rows.has(holder)) holder = instances[holder.parent];
    rows.get(holder)?.push(instance);
  }
  const heading = (pattern) =>
    h(
      "th",
      {
        "aria-current": pattern === inHand(),
        class: pattern.hidden && "faint",
        style: { "--colour": colourOf(pattern.name) },
      },
      pattern.element,
    );
  const line = ([instance, values], place) =>
    h(
      "tr",
      {},
      h("th", leadingTo(instance), place + 1),
      columns.map((column) => cell(values.filter((value) => value.pattern === column.name))),
    );
  const isEmpty = !columns.length || !rows.size;
  const total =
    record.count > MOST_ROWS ? `the first ${MOST_ROWS} of ${record.count.toLocaleString("en")}` : record.count;
  show(
    byId("records"),
    h("h2", {}, "Records ", !isEmpty && h("span", {}, `${record.name}: ${total}`)),
    isEmpty
      ? h("p.empty", {}, columns.length ? "No matches on this page." : "Nothing is extracted yet.")
      : h(
          "div.scrolls",
          {},
          h(
            "table",
            {},
            h("thead", {}, h("tr", {}, h("th"), columns.map(heading))),
            h("tbody", {}, [...rows].slice(0, MOST_ROWS).map(line)),
          ),
        ),
    warnings.map((warning) => h("p.warning", {}, prose(warning))),
  );
  if (scrolledTo !== inHand().name)
    byId("records").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrolledTo = inHand().name;
}

function leadingTo(instance) {
  const onclick = () => {
    reveal(instance.first);
    set({ node: instance.first || null });
  };
  return { onclick, ...spotting({ ...instance, caption: instance.pattern }) };
}

function cell(values) {
  const shown = values
    .slice(0, MOST_VALUES)
    .map((value) => h("span", { title: value.text, ...leadingTo(value) }, value.text));
  const more = values.length > MOST_VALUES && h("span.faint", {}, `+${values.length - MOST_VALUES}`);
  return h("td", { class: values.length > 1 ? "several" : !values.length && "absent" }, shown, more);
}
