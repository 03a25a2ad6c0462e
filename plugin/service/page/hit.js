// One document, as a result and as the start of the document panel.

import { hueOf } from "./colours.js";
import { dateText } from "./dates.js";
import { html } from "./dom.js";
import { percent } from "./names.js";
import { amended, current, fresh, isUnder, lastOf, shownPath, toggled } from "./state.js";

const MOST_CONCEPTS = 3;
const MOST_PHRASES = 5;
const NAMING_PHRASES = 3; // They stand for a missing title.

/** The service counts in code points, which is not what JavaScript's indices are. */
export function marked({ text, marks }) {
  const characters = /[\ud800-\udbff]/.test(text) && [...text];
  const between = (start, end) => (characters ? characters.slice(start, end).join("") : text.slice(start, end));
  const pieces = marks.map(({ start, end, kind, has_query }, n) => [
    between(marks[n - 1]?.end ?? 0, start),
    html(kind === "phrase" ? "mark" : "b", { class: has_query && "match" }, between(start, end)),
  ]);
  return [pieces, between(marks.at(-1)?.end ?? 0)];
}

export const titleOf = (hit) => hit.title.text || hit.keyphrases.slice(0, NAMING_PHRASES).join(" · ") || hit.id;

/** With `anew` a value's link starts a new search. Otherwise it changes the current one. */
function linkTo(facet, value, anew) {
  if (anew) return fresh({ [facet]: value });
  return () => (facet === "keyphrase" ? toggled(facet, value) : amended({ [facet]: value }));
}

export const conceptLink = (path, anew = false) =>
  html(
    "a",
    { class: "concept", href: linkTo("concept", path, anew), title: shownPath(path) },
    html("i", { class: "dot", "--hue": hueOf(path) }),
    lastOf(path),
  );

export function phraseChips(hit, { whole, anew }) {
  const selected = anew ? [] : current().getAll("keyphrase");
  const chip = (phrase) =>
    html(
      "a",
      { class: "chip small", href: linkTo("keyphrase", phrase, anew), "aria-current": selected.includes(phrase) && "true" },
      phrase,
    );
  return html("div", { class: "chips" }, hit.keyphrases.slice(0, whole ? Infinity : MOST_PHRASES).map(chip));
}

export const confidence = (score) =>
  score !== undefined && html("small", { title: "The probability that this label is right" }, ` ${percent(score)}`);

export function facts(hit, { whole, anew }) {
  const paths = hit.concept_paths;
  const narrowest = paths.filter((path) => !paths.some((other) => isUnder(other, path)));
  const tag = (facet, value, more) => html("a", { class: "tag", href: linkTo(facet, value, anew), title: facet }, value, more);
  return html(
    "div",
    { class: "facts" },
    hit.date && html("time", { datetime: hit.date, title: dateText(hit.date) }, dateText(hit.date.slice(0, 10))),
    narrowest.slice(0, whole ? Infinity : MOST_CONCEPTS).map((path) => conceptLink(path, anew)),
    hit.labels.map((label, n) => tag("label", label, confidence(hit.label_scores[n]))),
    whole && hit.cluster && tag("cluster", hit.cluster),
    hit.coherence !== null &&
      html(
        "span",
        { class: "fit", title: "Coherence: how well it fits the collection" },
        html("i", { "--share": hit.coherence }),
        hit.coherence.toFixed(2),
      ),
  );
}

export function hitCard(hit, options = {}) {
  const href = () => amended({ doc: hit.id, in: hit.index });
  // A title shows its marks when it is all there is, or may be why the document was found.
  const isTelling = hit.title.text && (!hit.text.text || !hit.text.marks.some((mark) => mark.has_query));
  const marks = hit.title.marks.filter((mark) => !hit.text.text || mark.has_query);
  const heading = isTelling ? marked({ ...hit.title, marks }) : titleOf(hit);
  return html(
    "li",
    { class: "hit" },
    html("h3", { dir: "auto" }, html("a", { href, "data-stay": true, "data-key": `hit:${hit.id}` }, heading)),
    hit.text.text && html("p", { dir: "auto" }, marked(hit.text)),
    html("footer", {}, phraseChips(hit, options), facts(hit, options)),
  );
}
