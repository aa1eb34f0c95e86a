// Building the page. Text only ever becomes a text node or an attribute, never markup.

/**
 * Sets an element's attributes, and replaces its children.
 * @template {Element} T
 * @param {T} element @param {Attributes} attributes @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {Attributes} attributes @param {Child[]} children
 */
function tag(name, attributes = {}, ...children) {
  return filled(document.createElement(name), attributes, children);
}

/** @param {string} name @param {Attributes} attributes @param {Child[]} children */
function shape(name, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

/** @param {string} label @param {() => void} action @param {Attributes} attributes */
function button(label, action, attributes = {}) {
  const element = tag("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * A button whose action redraws the page. The second half of a double click would hit whatever
 * button is then in its place, so such a click is ignored.
 * @param {string} label @param {() => void} action @param {Attributes} attributes
 */
function singleClickButton(label, action, attributes = {}) {
  const element = tag("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", (event) => event.detail <= 1 && action());
  return element;
}

/** @param {Child[]} header @param {Child[][]} rows */
function table(header, rows) {
  const head = tag("tr", {}, ...header.map((cell) => tag("th", {}, cell)));
  const body = rows.map((row) => tag("tr", {}, ...row.map((cell) => tag("td", {}, cell))));
  return tag("table", {}, tag("thead", {}, head), tag("tbody", {}, ...body));
}

/** @param {number | null} value */
function percent(value) {
  return value === null ? "–" : `${value.toFixed(1)}%`;
}

/** Such as `1 game` or `2 games`. @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} href @param {Child[]} children */
function link(href, ...children) {
  return tag("a", { href }, ...children);
}

/** A user's text, whose direction must not reorder what stands around it. @param {string | null} text */
function isolated(text) {
  return tag("bdi", {}, text);
}

/** The data in a script element. @param {Element | null} block */
function dataOf(block) {
  return JSON.parse(block?.textContent ?? "null");
}
