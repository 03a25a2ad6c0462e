// The facets beside the results: the concept tree, languages, labels, clusters and coherence.

import { coherenceSection } from "./coherence.js";
import { hueOf } from "./colours.js";
import { html, number, replace } from "./dom.js";
import { languageName, nameOf } from "./names.js";
import { go } from "./place.js";
import { ALL_LANGUAGES, amended, current, isUnder, sizeOf, toggled } from "./state.js";

export const MOST_VALUES = 10000; // All that the service will list of a facet.

const SHOWN = { top: 12, nested: 5 };

const phone = matchMedia("(max-width: 52rem)");
const unfolded = new Map(); // By path: the branches that were opened or closed by hand.
const lengthened = new Set(); // The lists whose rarer values were asked for.
let openOnPhone = false;

/** The number of results that ticking it gives, or where that widens them, the number that it adds. */
function outcome({ value, count, added, selected: isTicked }, facet, selected) {
  const narrows = facet === "concept" && selected.some((path) => isUnder(value, path));
  if (isTicked || narrows || !selected.length) return number(count);
  return added === null ? "+" : `+${number(added)}`;
}

function choice(facet, value, { most, selected }) {
  const onchange = () => {
    unfolded.delete(value.value);
    go(toggled(facet, value.value), { stay: true });
  };
  return html(
    "label",
    { class: "choice", "--share": value.count / (most || 1) },
    html("input", { type: "checkbox", checked: value.selected, onchange, "data-key": `${facet}:${value.value}` }),
    html("span", { class: "name" }, nameOf(facet, value.label)),
    html("span", { class: "count" }, outcome(value, facet, selected)),
  );
}

const leadsTo = (value, selected) => value.selected || selected.some((path) => isUnder(path, value.value));

function branch(value, context) {
  const open = unfolded.get(value.value) ?? leadsTo(value, context.selected);
  const onclick = () => {
    unfolded.set(value.value, !open);
    context.redraw();
  };
  const attributes = { "aria-label": `Under ${value.label}`, "aria-expanded": String(open), onclick };
  const twisty = value.children.length
    ? html("button", { class: "twisty", "data-key": `twisty:${value.value}`, ...attributes })
    : html("span", { class: "twisty" });
  return html(
    "li",
    { "--hue": hueOf(value.value) },
    html("div", { class: "row" }, twisty, choice("concept", value, context)),
    open && value.children.length && list("concept", value.children, { ...context, most: value.count }, value.value),
  );
}

function list(facet, values, context, parent = "") {
  const key = `${facet}:${parent}`;
  const limit = facet === "concept" && !parent ? SHOWN.top : SHOWN.nested;
  const few = values.filter((value, n) => n < limit || leadsTo(value, context.selected));
  const onclick = () => {
    if (!lengthened.delete(key)) lengthened.add(key);
    context.redraw();
  };
  const more = lengthened.has(key) ? "Fewer" : `${values.length - few.length} more`;
  return html(
    "ul",
    { class: facet === "concept" ? "tree" : "flat" },
    (lengthened.has(key) ? values : few).map((value) =>
      facet === "concept" ? branch(value, context) : html("li", {}, choice(facet, value, context)),
    ),
    few.length < values.length &&
      html("li", {}, html("button", { class: "more", onclick, "data-key": `more:${key}` }, more)),
  );
}

function facetSection(title, facet, values) {
  if (!values.length) return null;
  const selected = current().getAll(facet).filter((value) => value && (facet !== "language" || value !== ALL_LANGUAGES));
  const cut = sizeOf(values) >= MOST_VALUES && html("span", { class: "count" }, `the ${number(MOST_VALUES)} commonest`);
  const body = html("div");
  const redraw = () => replace(body, list(facet, values, { most: values[0].count, selected, redraw }));
  redraw();
  return html("section", { "aria-label": title }, html("h2", {}, title, cut), body);
}

function languageSection(values, listed) {
  if (values.length < 2) return null;
  const section = facetSection("Languages", "language", values);
  const all = { href: () => amended({ language: ALL_LANGUAGES }), "data-stay": true, "data-key": "all-languages" };
  const note = listed && [`Concepts and keyphrases are those in ${languageName(listed)}. `, html("a", all, "Show all languages")];
  if (note) section.append(html("p", { class: "note" }, note));
  return section;
}

export function sidebar({ facets, coherence, language }) {
  const sections = [
    languageSection(facets.language, language),
    facetSection("Concepts", "concept", facets.concept),
    facetSection("Labels", "label", facets.label),
    facetSection("Confidence of labels", "confidence", facets.confidence),
    facetSection("Clusters", "cluster", facets.cluster),
    coherenceSection(coherence),
  ];
  if (!sections.some(Boolean)) return null;
  const summary = html("summary", { onclick: () => (openOnPhone = !panel.open) }, "Concepts and filters");
  const panel = html("details", { class: "sidebar", open: !phone.matches || openOnPhone }, summary, sections);
  phone.onchange = () => (panel.open = !phone.matches || openOnPhone);
  return panel;
}
