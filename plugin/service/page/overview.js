// The collection at a glance.

import { histogram, rankCurve } from "./charts.js";
import { html, number } from "./dom.js";
import { treemap } from "./treemap.js";

const sizeOf = (concepts) => concepts.reduce((total, { children }) => total + 1 + sizeOf(children), 0);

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

export function overviewView({ index, documents, concepts, coherence, vocabulary }) {
  const legend = [html("i", { class: "dot" }), " marks those kept in the reduced vocabulary."];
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
        figure(documents, "documents"),
        figure(sizeOf(concepts), "concepts"),
        figure(vocabulary.words, "distinct terms"),
        figure(vocabulary.vocabulary, "in the reduced vocabulary"),
      ),
    ),
    concepts.length &&
      picture("map", "Concepts", "The more documents, the larger. Choose one to read them.", (...size) =>
        treemap(concepts, ...size),
      ),
    picture("fit-chart", "Coherence", "How well documents fit the collection. Choose a bar to read them.", (...size) =>
      histogram(coherence, ...size),
    ),
    vocabulary.curve?.length &&
      picture("words", "Vocabulary", ["Nouns by how often they occur. ", legend], (...size) =>
        rankCurve(vocabulary.curve, ...size),
      ),
  );
}
