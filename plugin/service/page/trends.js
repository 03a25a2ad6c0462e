// What rose and fell in a period, each story with a small chart of its share.

import { hueOf } from "./colours.js";
import { overlaps, rangeText } from "./dates.js";
import { counted, html, number } from "./dom.js";
import { languageName, percent } from "./names.js";
import { notice } from "./notices.js";
import { selection } from "./results.js";
import { ALL_LANGUAGES, amended, current } from "./state.js";
import { timelineCard } from "./timeline.js";

const MOST_VARIANTS = 6;

/** The search that gives exactly the documents that were counted. Keyphrases narrow, so the others stay. */
function documentsOf({ facet, value }, { since, until, language }) {
  const kept = () => (facet === "keyphrase" ? current().getAll(facet) : []);
  return () => amended({ [facet]: [...kept(), value], since, until, view: null, ...(language && { language }) });
}

function smallChart({ series, label }, { steps, period }) {
  // A step with a handful of documents would tower over the rest.
  const filled = steps.filter((step) => step.documents);
  const least = filled.reduce((total, step) => total + step.documents, 0) / filled.length / 4;
  const shares = series.map((count, n) => count / Math.max(steps[n].documents, least));
  const tallest = Math.max(...shares);
  const column = (step, n) =>
    html("i", {
      class: step.documents ? overlaps(step, period) && "period" : "gap",
      "--share": shares[n] / tallest,
      title: `${rangeText(step)}: ${number(series[n])} of ${counted(step.documents, "document")}`,
    });
  return html("div", { class: "spark", role: "img", "aria-label": `The share of ${label} over time` }, steps.map(column));
}

function variantChips({ label, variants }, range) {
  const names = new Set([label.toLowerCase()]);
  const distinct = variants.filter((variant) => names.size < names.add(variant.label.toLowerCase()).size);
  const chip = (variant) =>
    html("a", { class: "chip small", href: documentsOf(variant, range), title: variant.facet }, variant.label);
  return distinct.length && html("div", { class: "chips" }, distinct.slice(0, MOST_VARIANTS).map(chip));
}

function story(trend, trends, range) {
  const { facet, value, label, count, count_before: before } = trend;
  const name = html("a", { href: documentsOf(trend, range), title: `Read those of ${rangeText(range)}` }, label);
  const dot = facet === "concept" && html("i", { class: "dot", "--hue": hueOf(value) });
  const heading = html("h3", { dir: "auto" }, dot, name, trend.new && html("span", { class: "new" }, "new"));
  const shares = `${percent(trend.share_before)} → ${percent(trend.share)}`;
  const figures = [facet, shares, `${number(before)} → ${counted(count, "document")}`];
  const summary = html("div", {}, heading, html("p", {}, figures.map((text) => html("span", {}, text))));
  return html("li", {}, summary, smallChart(trend, trends), variantChips(trend, range));
}

function stories(title, kind, trends, range) {
  const listed = trends[kind].map((trend) => story(trend, trends, range));
  const body = listed.length ? html("ol", {}, listed) : html("p", {}, "Nothing, beyond what chance would explain.");
  return html("section", { class: `stories card ${kind}`, "aria-label": title }, html("h2", {}, title), body);
}

function comparison(trends) {
  const { period, baseline } = trends;
  const latest = html("a", { class: "button", href: () => amended({ since: null, until: null }) }, "Show the latest period");
  if (!period) return notice("Nothing matches", "No enriched document with a date is among these results.");
  if (!period.documents) return notice("No documents in this period", "Choose one that the timeline has bars for.", latest);
  if (!baseline.documents) return notice("Nothing came before", "Choose a later period, to compare with an earlier one.");
  const within = (range) => ({ ...range, language: trends.language });
  return [stories("Rising", "rising", trends, within(period)), stories("Falling", "falling", trends, within(baseline))];
}

function languageNote(code) {
  const all = html("a", { href: () => amended({ language: ALL_LANGUAGES }) }, "Compare all languages");
  return code && html("p", { class: "compared" }, `Documents in ${languageName(code)}. `, all);
}

export function trendsView(trends) {
  const frame = (...content) => html("div", { id: "content", class: "trends", tabindex: "-1" }, content);
  if (!trends) return frame(notice("No dates", "Trends need a field that is mapped as a date, and this index has none."));
  const { period, baseline, timeline } = trends;
  const query = current().get("q");
  const named = (kind, span) => html("b", { class: kind }, rangeText(span));
  const sized = (span) => ` (${counted(span.documents, "document")})`;
  return frame(
    html("header", { class: "summary" }, html("h1", {}, "What changed", query && html("span", {}, " for ", html("q", {}, query))), selection()),
    period && html("p", { class: "compared" }, named("period", period), sized(period), " against ", named("baseline", baseline), sized(baseline)),
    languageNote(trends.language),
    timelineCard(timeline, period ?? {}, baseline),
    comparison(trends),
  );
}
