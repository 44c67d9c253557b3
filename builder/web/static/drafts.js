// What the panels of all drafts share: a title, the count of matches, and the buttons that end them.

import { button, counted, field, h, prose } from "./dom.js";
import { cancel, commit, inHand, overview, patternNamed, state } from "./store.js";

function tally() {
  const pattern = inHand();
  const matches = counted(pattern.count, "match", "matches");
  const parent = patternNamed(pattern.parent);
  if (!parent || parent.kind === "document") return matches;
  const served = new Set(
    overview()
      .instances.filter((each) => each.pattern === pattern.name)
      .map((each) => each.parent),
  );
  return `${served.size === pattern.count ? "Found" : pattern.count} in ${served.size} of ${parent.count}`;
}

export function draftPanel(title, verb, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    commit();
  };
  const isReady = state.preview && !state.problem;
  return h(
    "form.draft",
    { key: state.draft.kind, onsubmit },
    h("h2", {}, title),
    h("div.scrolls.padded", {}, content),
    state.problem && h("p.error", { role: "alert" }, prose(state.problem)),
    h(
      "footer",
      {},
      h("b.grows", { id: "tally" }, isReady && tally()),
      button("Cancel", cancel),
      h("button.primary", { class: !isReady && "idle" }, verb),
    ),
  );
}

/** Left empty, it takes the name that the server guessed. */
export const nameField = (name, changed) =>
  field(
    "Name",
    h("input", {
      id: "name",
      value: name ?? "",
      placeholder: state.preview?.offer.name,
      autocomplete: "off",
      oninput: (event) => changed(event.target.value),
    }),
  );
