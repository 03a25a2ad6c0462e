// Everything on the page is built here. Strings only ever become text nodes, so data cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Swaps the content, and gives the focus back to the control with the same `data-key`. */
export function replace(container, content) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(content);
  if (!focused) return;
  const controls = [...container.querySelectorAll("[data-key]")];
  const same = controls.find((control) => control.dataset.key === focused.dataset.key);
  (same ?? container.querySelector("#content"))?.focus({ preventScroll: true });
}
