// The forms that turn an editor's choices into edits of the tree.

import { get } from "./api.js";
import { counted, html } from "./dom.js";
import { action, field, form, openPanel } from "./forms.js";
import { titleOf } from "./hit.js";
import { SEPARATOR, fresh, isUnder, shownPath } from "./state.js";

const SAMPLE = { pages: 4, size: 3 };
const MOST_RESULTS = 10000; // How deep the service pages.

const newId = () => [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const listOf = (typed) => typed.split(";").map((name) => name.trim()).filter(Boolean);

const named = (chosen) => (chosen.length === 1 ? `“${chosen[0].label}”` : counted(chosen.length, "concept"));

const listing = (chosen) => chosen.length > 1 && html("p", { class: "quiet" }, chosen.map(({ label }) => label).join(" · "));

/** Those that do not go along with another. */
const outermost = (chosen) => chosen.filter((place) => !chosen.some((other) => isUnder(place.path, other.path)));

const option = (name, value, text) => html("button", { class: "action", name, value }, text);

/** A name is judged by the documents that it stands for. An index is often in order, so they come from all along it. */
function sampleOf({ id, documents }) {
  const sample = html("section", { class: "sample", "aria-label": "Its documents" });
  const pages = Math.ceil(Math.min(documents, MOST_RESULTS) / SAMPLE.size);
  const spread = new Set([...Array(SAMPLE.pages).keys()].map((n) => 1 + Math.floor((n * pages) / SAMPLE.pages)));
  const show = (replies) => {
    const [{ total, distinctive }] = replies;
    const link = { href: `./${fresh({ concept: id })}`, target: "_blank", rel: "opener" }; // It then has the tokens too.
    if (!total) return;
    sample.append(
      html("h2", {}, "Its documents now"),
      html("div", { class: "chips" }, (distinctive.keyphrase ?? []).map(({ label }) => html("span", { class: "chip small" }, label))),
      html("ul", {}, replies.flatMap(({ hits }) => hits).map((hit) => html("li", { dir: "auto" }, titleOf(hit)))),
      html("a", link, `Read ${counted(total, "document")} in a new tab`),
    );
  };
  const asked = [...spread].map((page) => get("search", { concept: id, size: SAMPLE.size, page }));
  Promise.all(asked).then(show, () => {}); // The form can do without it.
  return sample;
}

/** `places` are those of the tree as it is shown, and `stage` takes a list of edits. */
export function conceptForms(places, stage, language = "") {
  const conceptField = (label, attributes, without = []) => {
    const isOutside = ({ path }) => !without.some((other) => path === other.path || isUnder(path, other.path));
    return field(label, { choices: places.filter(isOutside).map(({ path }) => path), ...attributes });
  };
  const parentField = (value, without) => conceptField("Under", { name: "parent", value, placeholder: "The top level" }, without);
  const synonymsField = (synonyms = []) => field("Synonyms", { name: "synonyms", value: synonyms.join("; "), hint: "With a semicolon between them." });

  /** The id of the concept that a path or a name stands for. */
  function idOf(typed) {
    const text = typed.trim().toLowerCase().replaceAll(" › ", SEPARATOR);
    const matching = (name) => places.filter((place) => place[name].toLowerCase() === text);
    const found = [places.filter(({ path }) => path === typed), matching("path"), matching("label")].find((some) => some.length);
    if (!found) throw { detail: `There is no concept “${typed}”. Choose one from the list.` };
    if (found.some(({ id }) => id !== found[0].id)) throw { detail: `Several concepts are named so: ${found.map(({ path }) => path).join("; ")}.` };
    return found[0].id;
  }

  const parentsOf = (typed) => (typed.trim() ? [idOf(typed)] : []);

  /** Its other parents stay. */
  function moved(place, parents) {
    const others = places.filter(({ id, parent }) => id === place.id && parent && parent.id !== place.parent?.id);
    const all = [...new Set([...others.map(({ parent }) => parent.id), ...parents])];
    return parents[0] === place.parent?.id ? [] : [{ op: "move", concept: place.id, parents: all }];
  }

  function edit(place) {
    const { id: concept, parent } = place;
    const submit = ({ label, synonyms, description, parent: under }) =>
      stage(
        [
          label.trim() !== place.label && { op: "rename", concept, label },
          synonyms !== place.synonyms.join("; ") && { op: "synonyms", concept, synonyms: listOf(synonyms) },
          description !== place.description && { op: "describe", concept, description },
          ...(under === (parent?.path ?? "") ? [] : moved(place, parentsOf(under))),
        ].filter(Boolean),
      );
    const fields = [
      field("Name", { name: "label", value: place.label, required: true }),
      parentField(parent?.path, [place]),
      synonymsField(place.synonyms),
      field("Description", { name: "description", value: place.description }),
    ];
    const buttons = [
      html("button", { class: "button" }, "Preview"),
      action("Merge…", () => merge([place])),
      action("Drop…", () => drop([place])),
      action("Add under it…", () => add(place)),
    ];
    openPanel(shownPath(place.path), form(fields, buttons, submit), sampleOf(place));
  }

  function add(parent) {
    const submit = ({ label, parent: under, synonyms, description, heading }) =>
      stage([{ op: "add", concept: newId(), label, parents: parentsOf(under), synonyms: listOf(synonyms), description, heading: Boolean(heading), language }]);
    const fields = [
      field("Name", { name: "label", required: true }),
      parentField(parent?.path),
      synonymsField(),
      field("Description", { name: "description", hint: "Documents that are about this get it, whatever words they use." }),
      html("label", { class: "tick" }, html("input", { type: "checkbox", name: "heading" }), "Only a heading, to group other concepts"),
    ];
    openPanel("Add a concept", form(fields, "Preview", submit));
  }

  function move(chosen) {
    const submit = ({ parent }) => stage(outermost(chosen).flatMap((place) => moved(place, parentsOf(parent))));
    openPanel(`Move ${named(chosen)}`, listing(chosen), form([parentField("", chosen)], "Preview", submit));
  }

  function merge(chosen) {
    const submit = ({ into: typed }) => {
      const into = idOf(typed);
      return stage(chosen.filter(({ id }) => id !== into).map(({ id }) => ({ op: "merge", concept: id, into })));
    };
    const largest = chosen.length > 1 && chosen.reduce((most, place) => (place.documents > most.documents ? place : most));
    const hint = "It gets the documents, the narrower concepts and the names of the others.";
    const into = conceptField("Into", { name: "into", value: largest && largest.path, required: true, hint });
    openPanel(`Merge ${named(chosen)}`, listing(chosen), form([into], "Preview", submit));
  }

  function group(chosen) {
    const [concept, grouped] = [newId(), outermost(chosen)];
    const shared = grouped.every(({ parent }) => parent === grouped[0].parent) && grouped[0].parent?.path;
    const submit = ({ label, parent }) =>
      stage([{ op: "add", concept, label, parents: parentsOf(parent), heading: true, language }, ...grouped.flatMap((place) => moved(place, [concept]))]);
    const name = field("Heading", { name: "label", required: true, hint: "It has their documents and no others, and is never a keyphrase." });
    openPanel(`Group ${named(chosen)}`, listing(chosen), form([name, parentField(shared, chosen)], "Preview", submit));
  }

  function drop(chosen) {
    const submit = ({ extent }) => {
      const branch = extent === "branch";
      return stage((branch ? outermost(chosen) : chosen).map(({ id }) => ({ op: "drop", concept: id, branch })));
    };
    const below = places.filter(({ path }) => chosen.some((other) => isUnder(path, other.path))).length;
    const buttons = below
      ? [option("extent", "branch", `Drop with the ${counted(below, "concept")} below`), option("extent", "alone", "Drop, and move those up")]
      : [option("extent", "branch", "Drop")];
    const text = html("p", {}, "The documents stay with the concept above, if there is one, and keep their keyphrases.");
    openPanel(`Drop ${named(chosen)}`, listing(chosen), form([text], buttons, submit));
  }

  function restore(gone) {
    const submit = ({ parent }) => stage([{ op: "restore", concept: gone.id, parents: parentsOf(parent) }]);
    openPanel(`Restore ${named([gone])}`, form([parentField()], "Preview", submit));
  }

  return { edit, add, move, merge, group, drop, restore };
}
