// Builds elements, and brings those on screen into line with them. Text only ever becomes text nodes.

const PROPERTIES = ["value", "checked", "onclick", "onchange", "oninput", "onsubmit", "onmouseenter", "onmouseleave"];

export const byId = (id) => document.getElementById(id);

/** h("button.primary", {onclick}, "Save") */
export function h(selector, given = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.append(...present(children));
  element.given = given;
  for (const [name, value] of Object.entries(given)) {
    if (name === "class") classes.push(value || "");
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (PROPERTIES.includes(name)) element[name] = value;
    else if (value || value === 0) element.setAttribute(name, value === true && !name.startsWith("aria") ? "" : value);
  }
  if (classes.length) element.className = classes.join(" ").trim();
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Elements that stay keep their focus, their scroll position and what is being typed in them. */
export function show(holder, ...children) {
  const fresh = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  fresh.forEach((child, place) => {
    const old = holder.childNodes[place];
    if (!old) holder.append(child);
    else if (old.nodeName !== child.nodeName || old.given?.key !== child.given?.key) old.replaceWith(child);
    else if (old instanceof Text) old.data = child.data;
    else update(old, child);
  });
  while (holder.childNodes.length > fresh.length) holder.lastChild.remove();
}

function update(old, fresh) {
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = value;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  show(old, ...fresh.childNodes);
  const isBeingTyped = old === document.activeElement && old.nodeName === "INPUT";
  for (const name of PROPERTIES) {
    const isKept = name === "value" && isBeingTyped && old.given.value === fresh.given.value;
    if (name.startsWith("on")) old[name] = fresh[name];
    else if (name in fresh.given && !isKept && old[name] !== fresh.given[name]) old[name] = fresh.given[name];
  }
  old.given = fresh.given;
}

export const button = (text, onclick, more = {}) => h("button", { type: "button", onclick, ...more }, text);

export const field = (caption, ...controls) => h("label.field", {}, h("span", {}, caption), ...controls);

export const checkbox = (caption, checked, changed) =>
  h("label.check", {}, h("input", { type: "checkbox", checked, onchange: (e) => changed(e.target.checked) }), caption);

/** `options` are pairs of a value and its caption. */
export function menu(name, options, value, changed) {
  const items = options.map(([each, caption]) => h("option", { value: each }, caption));
  return h("select", { "aria-label": name, value, onchange: (event) => changed(event.target.value) }, items);
}

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** A message, with what stands in backquotes as code. */
export const prose = (text) => text.split("`").map((piece, place) => (place % 2 ? h("code", {}, piece) : piece));
