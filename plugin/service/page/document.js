// The panel that shows one document whole, with those most like it.

import { get, latestOnly } from "./api.js";
import { html } from "./dom.js";
import { facts, hitCard, marked, phraseChips, titleOf } from "./hit.js";
import { notice } from "./notices.js";
import { amended, current, go } from "./state.js";

const nextSignal = latestOnly();

function article({ document: hit, similar }) {
  return [
    html("h2", { class: "title", dir: "auto" }, titleOf(hit)),
    facts(hit, Infinity),
    phraseChips(hit),
    html("p", { class: "text", dir: "auto", tabindex: "0" }, marked(hit.text)),
    html("h2", {}, "Similar documents"),
    similar.length
      ? html("ol", { class: "hits" }, similar.map(hitCard))
      : html("p", { class: "quiet" }, "No other document shares its phrases."),
  ];
}

export async function showDocument(dialog) {
  const [id, index] = [current().get("doc"), current().get("in")];
  const signal = nextSignal();
  if (!id) return dialog.close();
  const close = html("button", { class: "close", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  const body = html("div", { class: "skeleton" }, html("i"), html("i"));
  dialog.replaceChildren(html("article", {}, close, body));
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.onclose = () => !dialog.open && current().has("doc") && go(amended({ doc: null, in: null }));
  if (dialog.open) close.focus();
  else dialog.showModal();
  const content = await get("similar", { id, ...(index && { index }) }, signal).then(article, ({ detail }) =>
    notice("This document cannot be shown", detail ?? "The service is not answering."),
  );
  if (!signal.aborted) body.replaceWith(html("div", {}, content));
}
