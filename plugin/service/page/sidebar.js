// The facets beside the results: the concept tree, labels, clusters and coherence.

import { hueOf } from "./colours.js";
import { html, number, replace } from "./dom.js";
import { amended, current, go, isUnder, toggled } from "./state.js";

const SHOWN = { top: 8, nested: 5 };

const phone = matchMedia("(max-width: 52rem)");
const unfolded = new Map(); // By path: the branches that were opened or closed by hand.
const lengthened = new Set(); // The lists whose rarer values were asked for.
let openOnPhone = false;

function choice(facet, value, { most, selected }) {
  const onchange = () => {
    unfolded.delete(value.value);
    go(toggled(facet, value.value, selected));
  };
  return html(
    "label",
    { class: "choice", "--share": value.count / (most || 1) },
    html("input", { type: "checkbox", checked: value.selected, onchange, "data-key": `${facet}:${value.value}` }),
    html("span", { class: "name" }, value.label),
    html("span", { class: "count" }, number(value.count)),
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

function facetSection(title, facet, values, selected = current().getAll(facet)) {
  if (!values.length) return null;
  const body = html("div");
  const redraw = () => replace(body, list(facet, values, { most: values[0].count, selected, redraw }));
  redraw();
  return html("section", { "aria-label": title }, html("h2", {}, title), body);
}

function coherenceSection(bins) {
  const most = Math.max(...bins.map((bin) => bin.count));
  if (!most) return null;
  const value = Number(current().get("min_coherence"));
  const bars = bins.map((bin) => html("i", { "--share": bin.count / most }));
  const reading = html("span", { class: "count" });
  const preview = (least) => {
    reading.textContent = least ? `at least ${least.toFixed(2)}` : "any";
    bars.forEach((bar, n) => bar.classList.toggle("out", bins[n].start < least - 0.001));
  };
  preview(value);
  const slider = html("input", {
    type: "range",
    max: 1,
    step: 1 / bins.length,
    value,
    "aria-label": "Least coherence",
    "data-key": "coherence",
    oninput: () => preview(slider.valueAsNumber),
    onchange: () => go(amended({ min_coherence: slider.valueAsNumber })),
  });
  return html(
    "section",
    { class: "coherence" },
    html("h2", { title: "How well a document fits the collection" }, "Coherence", reading),
    html("div", { class: "bars", "aria-hidden": "true" }, bars),
    slider,
  );
}

export function sidebar({ facets, breadcrumbs, coherence }) {
  const sections = [
    facetSection("Concepts", "concept", facets.concept, breadcrumbs.map((trail) => trail.at(-1).value)),
    facetSection("Labels", "label", facets.label),
    facetSection("Clusters", "cluster", facets.cluster),
    coherenceSection(coherence),
  ];
  if (!sections.some(Boolean)) return null;
  const summary = html("summary", { onclick: () => (openOnPhone = !panel.open) }, "Concepts and filters");
  const panel = html("details", { class: "sidebar", open: !phone.matches || openOnPhone }, summary, sections);
  phone.onchange = () => (panel.open = !phone.matches || openOnPhone);
  return panel;
}
