// The bar at the top: the sample pages, undo, save and export.

import { button, byId, h, show } from "./dom.js";
import { inTurn, isDirty, redo, request, save, send, state, undo } from "./store.js";

const download = (what) =>
  inTurn(async () => {
    byId("exports").hidePopover();
    const response = await request("export", { what });
    const name = decodeURIComponent(response.headers.get("X-File-Name"));
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

function openSample(message) {
  byId("more-pages").hidePopover();
  send("samples/open", message);
}

function tab(sample, _, samples) {
  const close = () => send("samples/close", { sample: sample.id });
  return h(
    "span.tab",
    { class: sample.id === state.saved.sample && "current" },
    button(sample.title, () => send("samples/show", { sample: sample.id }), { title: sample.address, role: "tab" }),
    samples.length > 1 && button("×", close, { "aria-label": `Close ${sample.title}` }),
  );
}

function morePages() {
  const onsubmit = (event) => {
    event.preventDefault();
    openSample({ address: event.target.elements.address.value });
  };
  const link = ({ entry, url }) => button([h("b", {}, `${entry} `), url], () => openSample({ address: url, entry }));
  return h(
    "div.popover",
    { id: "more-pages", popover: "auto" },
    h(
      "form.field",
      { onsubmit },
      h("input", {
        name: "address",
        "aria-label": "File or URL",
        placeholder: "A file or a URL",
        required: true,
        autofocus: true,
      }),
      h("button.primary", {}, "Open"),
    ),
    state.saved.links.length > 0 && h("h3", {}, "Links that the wrapper follows"),
    state.saved.links.map(link),
  );
}

export function showTop() {
  const { file, samples, canUndo, canRedo, exports } = state.saved;
  document.title = `${isDirty() ? "• " : ""}${file} – elog2xslt`;
  show(
    byId("top"),
    h("h1", {}, file, isDirty() && h("span", {}, "unsaved")),
    h("div.tabs", { role: "tablist" }, samples.map(tab)),
    h("button", { popovertarget: "more-pages" }, "+ Page"),
    morePages(),
    h("span.grows"),
    button("Undo", undo, { disabled: !canUndo && !state.draft, title: "Ctrl+Z" }),
    button("Redo", redo, { disabled: !canRedo, title: "Ctrl+Shift+Z" }),
    h("button", { popovertarget: "exports" }, "Export"),
    h(
      "div.popover",
      { id: "exports", popover: "auto" },
      exports.map(([heading, choices]) => [
        h("h3", {}, heading),
        choices.map(([what, caption]) => button(caption, () => download(what))),
      ]),
    ),
    button("Save", () => save(), { class: "primary", title: "Ctrl+S" }),
  );
}
