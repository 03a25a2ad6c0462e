// The main column: what is selected, ways to narrow it, the hits and the pages.

import { hueOf } from "./colours.js";
import { askedRange, rangeText } from "./dates.js";
import { counted, html, number } from "./dom.js";
import { conceptLink, hitCard } from "./hit.js";
import { nameOf } from "./names.js";
import { notice } from "./notices.js";
import { FACETS, SEPARATOR, amended, current, fresh, noFilters, toggled } from "./state.js";
import { timelineCard } from "./timeline.js";

function pill(content, name, without, hue) {
  const remove = html("a", { class: "remove", href: without, "aria-label": `Remove ${name}` }, "×");
  return html("span", { class: "pill", "--hue": hue }, content, remove);
}

function conceptPill(path) {
  const steps = path.split(SEPARATOR);
  const above = steps.slice(0, -1).map((label, depth) => {
    const href = () => toggled("concept", steps.slice(0, depth + 1).join(SEPARATOR));
    return [html("a", { href }, label), " › "];
  });
  const crumbs = html("span", { class: "crumbs" }, above, html("b", {}, steps.at(-1)));
  return pill(crumbs, steps.at(-1), () => toggled("concept", path), hueOf(path));
}

function selectionPills() {
  const state = current();
  const plain = (facet, value) =>
    pill(html("b", { title: facet }, nameOf(facet, value)), nameOf(facet, value), () => toggled(facet, value));
  const bound = (name, sign) => {
    const text = `coherence ${sign} ${state.get(name)}`;
    return state.has(name) && pill(html("b", {}, text), text, () => amended({ [name]: null }));
  };
  const range = askedRange();
  const dates = (range.since || range.until) && rangeText(range);
  return [
    ...FACETS.flatMap((facet) =>
      state.getAll(facet).map((value) => value && (facet === "concept" ? conceptPill(value) : plain(facet, value))),
    ),
    bound("min_coherence", "≥"),
    bound("max_coherence", "≤"),
    dates && pill(html("b", {}, dates), dates, () => amended({ since: null, until: null })),
  ].filter(Boolean);
}

export function selection() {
  const pills = selectionPills();
  const clear = pills.length > 1 && html("a", { class: "clear", href: () => amended(noFilters()) }, "Clear all");
  return pills.length && html("div", { class: "chips", role: "group", "aria-label": "Selected" }, pills, clear);
}

function phraseChip({ value, label, count, selected }) {
  const link = { href: () => toggled("keyphrase", value), "aria-current": selected && "true", "data-key": `chip:${value}` };
  return html("a", { class: "chip", ...link }, label, html("span", { class: "count" }, selected ? "×" : number(count)));
}

function refinements({ facets, distinctive, related }) {
  const telling = distinctive.keyphrase ?? [];
  const byCount = !telling.length || current().get("by") === "count";
  const phrases = byCount ? facets.keyphrase : telling;
  const order = (text, by, on, title) =>
    html("a", { href: () => amended({ by }), "aria-current": on && "true", "data-key": text, title }, text);
  const orders = html(
    "div",
    { class: "switch" },
    order("Distinctive", null, !byCount, "Much commoner in these results than in the collection"),
    order("Commonest", "count", byCount),
  );
  if (!phrases.length) return null;
  return html(
    "section",
    { class: "refine card", "aria-label": "Keyphrases" },
    html("header", {}, html("h2", {}, "Keyphrases"), telling.length && orders),
    html("div", { class: "chips" }, phrases.map(phraseChip)),
    related.length &&
      html("div", { class: "related" }, html("h2", {}, "Related"), related.map(({ value }) => conceptLink(value))),
  );
}

function pager({ page, pages }) {
  if (pages < 2) return null;
  const link = (text, to, label) =>
    html("a", { href: () => amended({ page: to > 1 && to }), "aria-label": label, "aria-current": to === page && "page" }, text);
  const near = [...new Set([1, page - 1, page, page + 1, pages])].filter((n) => n >= 1 && n <= pages);
  return html(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    page > 1 && link("‹", page - 1, "Previous page"),
    near.map((n, at) => [n - near[at - 1] > 1 && html("span", {}, "…"), link(number(n), n, `Page ${n}`)]),
    page < pages && link("›", page + 1, "Next page"),
  );
}

function nothing({ total }, query, filtered) {
  const button = (text, href) => html("a", { class: "button", href }, text);
  if (total) return notice("No such page", "The results end sooner.", button("First page", () => amended({ page: null })));
  if (filtered) {
    const text = "No document is left once all of these filters apply.";
    return notice("Nothing matches", text, button("Clear the filters", () => amended(noFilters())));
  }
  if (!query) return notice("This index is empty", "Documents appear here as they are indexed.");
  const text = "No document has all of these words. Try fewer, or start from the concepts.";
  return notice("Nothing matches", text, button("Browse the concepts", fresh({ view: "overview" })));
}

export function resultsView(results, timeline) {
  const query = current().get("q");
  const selected = selection();
  return html(
    "div",
    { id: "content", class: "results", tabindex: "-1" },
    html(
      "header",
      { class: "summary" },
      html("h1", {}, counted(results.total, "document"), query && html("span", {}, " for ", html("q", {}, query))),
      selected,
    ),
    timelineCard(timeline),
    results.hits.length
      ? [refinements(results), html("ol", { class: "hits" }, results.hits.map((hit) => hitCard(hit))), pager(results)]
      : nothing(results, query, selected),
  );
}
