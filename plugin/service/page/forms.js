// The controls that the editor's views are made of, and the panel that their forms open in.

import { causeOf } from "./api.js";
import { html, withCode } from "./dom.js";

const panel = html("dialog", { id: "panel", "aria-labelledby": "panel-title" });

let lists = 0;

export const action = (text, onclick, attributes = {}) =>
  html("button", { type: "button", class: "action", onclick, "data-key": text, ...attributes }, text);

/** With `choices`, the browser completes what is typed. */
export function field(label, { choices, hint, ...attributes }) {
  const list = choices && `choices-${++lists}`;
  return html(
    "div",
    { class: "field" },
    html("label", {}, html("span", {}, label), html("input", { autocomplete: "off", dir: "auto", list, ...attributes })),
    hint && html("small", {}, hint),
    list && html("datalist", { id: list }, choices.map((value) => html("option", { value }))),
  );
}

/** A place for what went wrong. `attempt` runs one request at a time, and tells whether it succeeded. */
export function problems() {
  const message = html("p", { class: "problem", role: "alert" });
  const say = (text) => message.replaceChildren(...(text ? withCode(text) : []));
  let isBusy = false;

  async function attempt(work) {
    if (isBusy) return false;
    const region = message.parentNode;
    isBusy = true;
    region?.setAttribute("aria-busy", "true");
    say("");
    try {
      await work();
      return true;
    } catch (error) {
      if (error instanceof Error) throw error;
      say(causeOf(error));
      message.scrollIntoView({ block: "nearest" });
      return false;
    } finally {
      isBusy = false;
      region?.removeAttribute("aria-busy");
    }
  }

  return { message, say, attempt };
}

/** `submit` is given the fields by name, and may throw `{detail}`. `buttons` is one's text, or several buttons. */
export function form(fields, buttons, submit) {
  const { message, attempt } = problems();
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => submit(Object.fromEntries(new FormData(event.target, event.submitter))));
  };
  const shown = typeof buttons === "string" ? html("button", { class: "button" }, buttons) : buttons;
  return html("form", { class: "form", onsubmit }, fields, html("div", { class: "buttons" }, shown), message);
}

export function openPanel(title, ...content) {
  const close = html("button", { class: "close", "aria-label": "Close", onclick: closePanel }, "×");
  const heading = html("h2", { id: "panel-title", class: "title", dir: "auto" }, title);
  panel.replaceChildren(html("article", {}, close, html("div", {}, heading, content)));
  if (!panel.isConnected) document.body.append(panel);
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  const first = panel.querySelector("input, .action");
  first?.focus();
  first?.select?.();
}

/** Tells whether it was open. */
export function closePanel() {
  const wasOpen = panel.open;
  panel.close();
  return wasOpen;
}

// A selection that is dragged out of a field ends in a click on the backdrop.
panel.addEventListener("mousedown", (event) => event.target === panel && closePanel());
addEventListener("moved", closePanel);
