// The panel that shows one document whole, with those most like it.

import { editor, get, isTransient, latestOnly } from "./api.js";
import { corrections } from "./corrections.js";
import { html, number } from "./dom.js";
import { facts, hitCard, marked, phraseChips, titleOf } from "./hit.js";
import { notice } from "./notices.js";
import { go } from "./place.js";
import { amended, current } from "./state.js";

const dialog = document.getElementById("document");
const nextSignal = latestOnly();

let shown; // The parameters of the document that the panel has, or is loading.
let retry; // Loads it again, after a failure that may pass.

const dismiss = () => current().has("doc") && go(amended({ doc: null, in: null }), { stay: true });

/** Steps through the places where the text has the query's words, starting at the first. */
function finder(text) {
  const matches = text.querySelectorAll(".match");
  if (!matches.length) return null;
  const reading = html("span", { role: "status" });
  let at = 0;
  const step = (by) => {
    matches[at].classList.remove("current");
    at = (at + by + matches.length) % matches.length;
    matches[at].classList.add("current");
    text.scrollTop = matches[at].offsetTop - text.clientHeight / 2;
    reading.textContent = `Match ${number(at + 1)} of ${number(matches.length)}`;
  };
  const button = (label, sign, by) => html("button", { "aria-label": label, onclick: () => step(by) }, sign);
  requestAnimationFrame(() => step(0));
  return html("div", { class: "finder" }, reading, button("Previous match", "↑", -1), button("Next match", "↓", 1));
}

// A document here need not be among the results, so its links start a new search.
function article({ document: hit, similar }) {
  const text = html("p", { class: "text", dir: "auto", tabindex: "0" }, marked(hit.text));
  return [
    html("h2", { class: "title", dir: "auto" }, hit.title.text ? marked(hit.title) : titleOf(hit)),
    !editor() && [facts(hit, { whole: true, anew: true }), phraseChips(hit, { whole: true, anew: true })],
    finder(text),
    text,
    editor() && corrections(hit),
    html("h2", {}, "Similar documents"),
    similar.length
      ? html("ol", { class: "hits" }, similar.map((other) => hitCard(other, { anew: true })))
      : html("p", { class: "quiet" }, "No other document is like it."),
  ];
}

async function load(parameters, askForToken) {
  const signal = nextSignal();
  retry = undefined;
  const content = await get("similar", parameters, signal).then(article, (error) => {
    if (signal.aborted) return null;
    if (error.status === 401) return askForToken();
    if (isTransient(error)) retry = () => load(parameters, askForToken);
    const cause = error.detail ?? "The service is not answering.";
    return notice("This document cannot be shown", retry ? `${cause} This page will keep trying.` : cause);
  });
  if (!signal.aborted) dialog.querySelector("article > div").replaceWith(html("div", {}, content));
}

/** Shows the URL's document, if it has one. `askForToken` is called if the service refuses to give it. */
export function showDocument(askForToken) {
  const state = current();
  if (!state.get("doc")) return hideDocument();
  const parameters = { id: state.get("doc"), q: state.get("q") ?? "", ...(state.get("in") && { index: state.get("in") }) };
  if (shown === JSON.stringify(parameters)) return;
  shown = JSON.stringify(parameters);
  const close = html("button", { class: "close", "aria-label": "Close", onclick: dismiss }, "×");
  dialog.replaceChildren(html("article", {}, close, html("div", { class: "skeleton" }, html("i"), html("i"))));
  if (dialog.open) close.focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
  load(parameters, askForToken);
}

/** The URL keeps the document, so it comes back with the next drawing. */
export function hideDocument() {
  nextSignal();
  [shown, retry] = [undefined, undefined];
  dialog.close();
}

export const retryDocument = () => retry?.();

dialog.addEventListener("click", (event) => event.target === dialog && dismiss());
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  if (shown) dismiss();
  document.querySelector("[data-first]")?.focus({ preventScroll: true }); // What had the focus may have been redrawn.
});
