// Everything on the page is built here. Strings only ever become text nodes, so data cannot become markup.

const links = new WeakMap(); // For each link that depends on the current URL, the function that gives its own.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (typeof value === "function") follow(element, value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function follow(link, url) {
  links.set(link, url);
  link.setAttribute("href", url());
}

/** A link that was drawn for an earlier URL must not undo what has been chosen since. */
export function updateLinks() {
  for (const link of document.querySelectorAll("a")) if (links.has(link)) follow(link, links.get(link));
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const number = (value) => value.toLocaleString("en");

export const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);

export const counted = (count, noun) => `${number(count)} ${plural(count, noun)}`;

/** The service's messages put commands between backticks. */
export const withCode = (text = "") => text.split("`").map((part, n) => (n % 2 ? html("code", {}, part) : part));

export const announce = (text) => (document.getElementById("announcer").textContent = text);

/** Swaps the content, and gives the focus back to the control with the same `data-key`. */
export function replace(container, content) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(...[content].flat(Infinity).filter(Boolean));
  if (!focused) return;
  const controls = [...container.querySelectorAll("[data-key]")];
  const same = controls.find((control) => control.dataset.key === focused.dataset.key);
  (same ?? container.querySelector("#content"))?.focus({ preventScroll: true });
}
