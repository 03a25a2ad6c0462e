// One document, as a result and as the start of the document panel.

import { hueOf } from "./colours.js";
import { html } from "./dom.js";
import { SEPARATOR, amended, current, isUnder, lastOf, toggled } from "./state.js";

const MOST_CONCEPTS = 3;

/** The service counts in code points, which is not what JavaScript's indices are. */
export function marked({ text, marks }) {
  const characters = [...text];
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = marks.map(({ start, end, kind }, n) => [
    between(marks[n - 1]?.end ?? 0, start),
    html(kind === "phrase" ? "mark" : "b", {}, between(start, end)),
  ]);
  return [pieces, between(marks.at(-1)?.end ?? 0)];
}

export const titleOf = (hit) => hit.title.text || hit.keyphrases.slice(0, 3).join(" · ") || hit.id;

export const conceptLink = (path, url = amended({ concept: path })) =>
  html(
    "a",
    { class: "concept", href: url, title: path.replaceAll(SEPARATOR, " › ") },
    html("i", { class: "dot", "--hue": hueOf(path) }),
    lastOf(path),
  );

export function phraseChips(hit, most) {
  const selected = current().getAll("keyphrase");
  const chip = (phrase) =>
    html(
      "a",
      { class: "chip small", href: toggled("keyphrase", phrase), "aria-current": selected.includes(phrase) && "true" },
      phrase,
    );
  return html("div", { class: "chips" }, hit.keyphrases.slice(0, most).map(chip));
}

export function facts(hit, most = MOST_CONCEPTS) {
  const paths = hit.concept_paths;
  const narrowest = paths.filter((path) => !paths.some((other) => isUnder(other, path)));
  const tag = (facet, value) => html("a", { class: "tag", href: amended({ [facet]: value }), title: facet }, value);
  return html(
    "div",
    { class: "facts" },
    narrowest.slice(0, most).map((path) => conceptLink(path)),
    hit.labels.map((label) => tag("label", label)),
    most > MOST_CONCEPTS && hit.cluster && tag("cluster", hit.cluster),
    hit.coherence !== null &&
      html(
        "span",
        { class: "fit", title: "Coherence: how well it fits the collection" },
        html("i", { "--share": hit.coherence }),
        hit.coherence.toFixed(2),
      ),
  );
}

export function hitCard(hit) {
  const href = amended({ doc: hit.id, in: hit.index });
  const heading = hit.title.text && !hit.text.text ? marked(hit.title) : titleOf(hit);
  return html(
    "li",
    { class: "hit" },
    html("h3", { dir: "auto" }, html("a", { href, "data-stay": true }, heading)),
    hit.text.text && html("p", { dir: "auto" }, marked(hit.text)),
    html("footer", {}, phraseChips(hit, 5), facts(hit)),
  );
}
