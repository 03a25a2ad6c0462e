// The collection at a glance.

import { histogram, rankCurve } from "./charts.js";
import { html, number, plural } from "./dom.js";
import { languageName } from "./names.js";
import { ALL_LANGUAGES, fresh, sizeOf } from "./state.js";
import { treemap } from "./treemap.js";

const figure = (value, name) =>
  value !== undefined && html("div", {}, html("dt", {}, name), html("dd", {}, number(value)));

/** A card whose picture is drawn again whenever its size changes, so that its text never scales. */
function picture(kind, title, caption, draw) {
  const canvas = html("div", { class: "canvas" });
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) canvas.replaceChildren(...[draw(contentRect.width, contentRect.height)].flat());
  }).observe(canvas);
  return html("section", { class: `card ${kind}` }, html("h2", {}, title), html("p", {}, caption), canvas);
}

function languageSwitch(languages, shown) {
  const link = (code) =>
    html(
      "a",
      { href: fresh({ view: "overview", language: code }), "aria-current": code === shown && "true", "data-key": code },
      languageName(code),
    );
  const codes = [...languages.map(({ value }) => value), ALL_LANGUAGES];
  return shown && html("nav", { class: "switch", "aria-label": "Languages" }, codes.map(link));
}

export function overviewView({ index, documents, unenriched, concepts, coherence, vocabulary, languages, language }) {
  const legend = [html("i", { class: "dot" }), " marks those kept in the reduced vocabulary."];
  const caption = vocabulary.counted
    ? "The commonest words of the reduced vocabulary, by the documents that have them."
    : ["Nouns by how often they occur. ", legend];
  return html(
    "div",
    { id: "content", class: "overview", tabindex: "-1" },
    html(
      "header",
      {},
      html("h1", {}, html("span", {}, "What "), index, html("span", {}, " is about")),
      html(
        "dl",
        {},
        figure(documents, plural(documents, "document")),
        figure(unenriched || undefined, "not enriched"),
        figure(sizeOf(concepts), plural(sizeOf(concepts), "concept")),
        figure(vocabulary.words, plural(vocabulary.words, "distinct term")),
        figure(vocabulary.vocabulary, "in the reduced vocabulary"),
      ),
    ),
    languageSwitch(languages, language),
    concepts.length &&
      picture("map", "Concepts", "The more documents, the larger. Choose one to read them.", (...size) =>
        treemap(concepts, ...size),
      ),
    picture("fit-chart", "Coherence", "How well documents fit the collection. Choose a bar to read them.", (...size) =>
      histogram(coherence, ...size),
    ),
    vocabulary.curve?.length &&
      picture("words", "Vocabulary", caption, (...size) =>
        rankCurve(vocabulary.curve, ...size),
      ),
  );
}
