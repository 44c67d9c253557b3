// Lixto's way: a click starts a pattern, and further clicks say what it has wrong or has missed.

import { button, byId, field, h, menu } from "./dom.js";
import { draftPanel, nameField } from "./drafts.js";
import { spotting } from "./glass.js";
import { ancestorsAndSelf, instanceAround, instancesOf, nodeName, parentInHand, redraft, set, state } from "./store.js";

const MOST_CHOICES = 5;
const TAKES = {
  element: "The text",
  part: "A part of the text",
  lines: "Each line",
  source: "The HTML",
  group: "With the siblings up to the next one",
};
const FOLLOWS = { detail: "Follow the link to a detail page", next: "Follow the link to the next page" };

export function startPattern(node, selection) {
  Object.assign(state, { preview: null, problem: "" });
  const examples = { parent: parentInHand(node).name, positives: [node], negatives: [], selection };
  const draft = { kind: "point", examples, undoes: "examples", clicked: node };
  draft.edit = () => ({ edit: "AddPattern", examples: draft.examples });
  redraft(Object.assign(draft, { panel, pointed, describe, moved }));
}

function change(changes) {
  Object.assign(state.draft.examples, changes);
  redraft();
}

function meaningOf(node) {
  const { examples } = state.draft;
  const around = [...ancestorsAndSelf(node)];
  const rejected = examples.negatives.find((each) => around.includes(each));
  const match = instanceAround(node, instancesOf(state.preview.offer.name));
  return { rejected, match, example: match ? state.preview.offer.positives.indexOf(match.first) : -1 };
}

function describe(node) {
  if (!state.preview) return nodeName(node);
  const { rejected, match, example } = meaningOf(node);
  if (rejected) return "allow again";
  return example === 0 ? "your example" : match ? "− wrong match" : `+ missed: ${nodeName(node)}`;
}

function pointed(node, selection) {
  if (selection || !state.preview) return startPattern(node, selection);
  const { positives, negatives } = state.draft.examples;
  const { rejected, match, example } = meaningOf(node);
  if (rejected) return change({ negatives: negatives.filter((each) => each !== rejected), choice: 0 });
  if (example > 0) return change({ positives: positives.toSpliced(example, 1), choice: 0 });
  if (example < 0)
    return change(
      match ? { negatives: [...negatives, match.first], choice: 0 } : { positives: [...positives, node], choice: 0 },
    );
}

/** Another element is the example, as the one around it. */
function moved(node) {
  set({ node });
  change({ positives: [node], negatives: [], choice: 0, take: null, selection: null, regex: "", follow: null });
  byId("name")?.focus();
}

function panel() {
  const { examples, clicked } = state.draft;
  const offer = state.preview?.offer;
  const [example] = examples.positives;
  const wider = state.nodes[example].parent;
  const narrower = [...ancestorsAndSelf(clicked)].find((each) => state.nodes[each].parent === example);
  const step = (caption, node) =>
    button(caption, () => moved(node), { disabled: !node, ...spotting(node && { first: node }) });
  return draftPanel(
    ["New pattern in ", h("code", {}, examples.parent)],
    "Add pattern",
    nameField(examples.name, (name) => change({ name })),
    h(
      "div.field",
      {},
      h("span", {}, "Example"),
      h("code.grows", {}, nodeName(example)),
      step("Wider", wider),
      step("Narrower", narrower),
    ),
    offer && [
      field("Take", takeMenu(offer)),
      offer.take === "part" && regexField(offer),
      offer.record &&
        h("p.tip", {}, "Is each of these in a record? ", step(`Start with ${nodeName(offer.record)}`, offer.record)),
      h("p.faint", {}, "Click a wrong match to leave it out, or a missed one to take it in."),
      offer.choices.length > 1 && h("h3", {}, "Ways to find it"),
      offer.choices.length > 1 && offer.choices.slice(0, MOST_CHOICES).map(choice),
    ],
  );
}

function takeMenu(offer) {
  const options = offer.takes.map(({ take, attribute, example }) => [
    `${take} ${attribute}`,
    [TAKES[take] ?? attribute, example].filter(Boolean).join(": "),
  ]);
  if (offer.takes.some(({ attribute }) => attribute === "href")) options.push(...Object.entries(FOLLOWS));
  return menu("Take", options, state.draft.examples.follow ?? `${offer.take} ${offer.attribute}`, (value) => {
    const [take, attribute] = value.split(" ");
    change(value in FOLLOWS ? { follow: value, choice: 0 } : { take, attribute, follow: null, choice: 0 });
  });
}

function regexField(offer) {
  const { regex } = state.draft.examples;
  const oninput = (event) => change({ regex: event.target.value });
  return [
    field("Regex", h("input.code", { value: regex || offer.regex, oninput })),
    h(
      "div.chips",
      {},
      offer.regexes
        .slice(0, 5)
        .map((each) =>
          button(each, () => change({ regex: each }), { class: "code", "aria-pressed": each === offer.regex }),
        ),
    ),
  ];
}

function choice({ text, count }, place) {
  const checked = place === (state.draft.examples.choice ?? 0);
  return h(
    "label.choice",
    {},
    h("input", { type: "radio", name: "choice", checked, onchange: () => change({ choice: place }) }),
    h("code.grows", {}, text),
    h("span.count", {}, count),
  );
}
