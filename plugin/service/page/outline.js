// The tree as an editor sees it, beside the changes that wait to be applied.

import { get } from "./api.js";
import { hueOf } from "./colours.js";
import { conceptForms } from "./concept-forms.js";
import { announce, counted, html, number, replace, withCode } from "./dom.js";
import { Draft } from "./draft.js";
import { action, closePanel, problems } from "./forms.js";
import { entryText } from "./history.js";
import { languageName } from "./names.js";
import { reload } from "./place.js";
import { SEPARATOR } from "./state.js";

const MOST_FOUND = 200;
const MOST_PINNED_LEVELS = 4;

const unfolded = new Set(); // Of ids.
let language; // Whose tree is shown, where each language has one.

/** Every place in the tree, parents first. A concept with several parents has several. */
function placesOf(concepts, parent = null) {
  return concepts.flatMap((concept) => {
    const place = { ...concept, parent, path: parent ? parent.path + SEPARATOR + concept.label : concept.label };
    return [place, ...placesOf(concept.children, place)];
  });
}

const ancestorsOf = ({ parent }) => (parent ? [parent, ...ancestorsOf(parent)] : []);

const card = (title, ...content) => html("section", { class: "card", "aria-label": title }, html("h2", {}, title), content);

function moveFocus(event) {
  const row = event.target.closest(".row");
  const rows = [...event.currentTarget.querySelectorAll(".row")];
  const twisty = row?.querySelector("button.twisty");
  const step = (by) => rows[rows.indexOf(row) + by]?.querySelector(".name").focus();
  const act = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowRight: () => twisty?.ariaExpanded === "false" && twisty.click(),
    ArrowLeft: () => twisty?.ariaExpanded === "true" && twisty.click(),
    x: () => row.querySelector("input").click(),
  }[event.key];
  if (!row || !act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
}

export async function outlineView() {
  const draft = new Draft();
  await draft.load();
  const ticked = new Set();
  const { message, say, attempt } = problems();
  const finder = html("input", { type: "search", placeholder: "Find a concept", "aria-label": "Find a concept", oninput: drawTree });
  const [tools, tree, bar] = [html("div", { class: "buttons" }), html("div", { onkeydown: moveFocus }), html("div", { class: "ticked" })];
  const [changes, more] = [html("div"), html("div")];
  const waiting = html("section", { class: "card changes", "aria-label": "Changes", tabindex: "-1" }, html("h2", {}, "Changes"), changes, message);
  let [places, merges, theirs] = [[], [], null];

  const forms = () => conceptForms(places, stage, language);
  const isEdited = (id) => draft.edits.some((edit) => edit.concept === id || edit.into === id);

  /** The focus follows the concept, which a new name or parent may have taken far away. */
  async function stage(edits) {
    if (edits.length) await draft.add(edits);
    const wasInPanel = closePanel();
    const ids = edits.map((edit) => edit.into ?? edit.concept);
    const names = () => [...tree.querySelectorAll(".name")];
    const isEditedRow = ({ dataset }) => ids.some((id) => dataset.key === `name:${id}`);
    const position = names().findIndex(isEditedRow);
    ticked.clear();
    findPlaces();
    for (const { id } of places.filter(({ id }) => ids.includes(id)).flatMap(ancestorsOf)) unfolded.add(id);
    draw();
    announce(`${counted(draft.edits.length, "change")} waiting. ${draft.changes.at(-1)?.text ?? ""}`);
    if (wasInPanel && edits.length) (names().find(isEditedRow) ?? names()[position] ?? finder).focus();
    else if (!view.contains(document.activeElement)) waiting.focus({ preventScroll: true });
  }

  const after = (work) => () =>
    attempt(work).then(() => {
      const hadFocus = waiting.contains(document.activeElement);
      draw();
      if (hadFocus && !waiting.contains(document.activeElement)) waiting.focus({ preventScroll: true });
    });

  async function apply() {
    theirs = await draft.apply();
    if (theirs) return say("Nothing was applied, since the tree has been edited meanwhile. Check your changes against it, then apply them again.");
    announce("The changes are applied.");
    reload();
  }

  async function discard() {
    if (draft.edits.length > 1 && !confirm(`Discard ${counted(draft.edits.length, "change")}?`)) return;
    theirs = null;
    await draft.discard();
  }

  function row(place, isOpen) {
    const { id, label, path, kind, synonyms, documents, children } = place;
    const fold = () => {
      if (!unfolded.delete(id)) unfolded.add(id);
      drawTree();
    };
    const tick = () => {
      if (!ticked.delete(id)) ticked.add(id);
      drawBar();
    };
    const twisty = { class: "twisty", "aria-label": `Under ${label}`, "aria-expanded": String(isOpen), onclick: fold };
    return html(
      "div",
      { class: isEdited(id) ? "row edited" : "row" },
      children.length ? html("button", { ...twisty, "data-key": `twisty:${id}` }) : html("span", { class: "twisty" }),
      html("input", { type: "checkbox", checked: ticked.has(id), onchange: tick, "aria-label": `Select ${label}`, "data-key": `tick:${id}` }),
      html("button", { class: "name", title: path, onclick: () => forms().edit(place), "data-key": `name:${id}` }, html("bdi", {}, label)),
      html("small", {}, [isEdited(id) && "changed", kind !== "learned" && kind, ...synonyms].filter(Boolean).join(" · ")),
      html("span", { class: "count" }, number(documents)),
    );
  }

  function drawTree() {
    const text = finder.value.trim().toLowerCase();
    const found = places.filter(({ label, synonyms }) => text && [label, ...synonyms].some((name) => name.toLowerCase().includes(text)));
    const leading = new Set(found.slice(0, MOST_FOUND).flatMap(ancestorsOf));
    const under = Map.groupBy(places, ({ parent }) => parent);
    const list = (parent, isFiltered) => {
      const shown = (under.get(parent) ?? []).filter((place) => !isFiltered || leading.has(place) || found.includes(place));
      const item = (place) => {
        const isOpen = leading.has(place) || unfolded.has(place.id);
        return html("li", { "--hue": hueOf(place.path) }, row(place, isOpen), isOpen && list(place, leading.has(place)));
      };
      return shown.length && html("ul", { class: "tree" }, shown.map(item));
    };
    replace(tree, list(null, Boolean(text)) || html("p", { class: "quiet" }, text ? "No concept has that in its name." : "The tree is empty."));
  }

  function drawBar() {
    const chosen = [...ticked].map((id) => places.find((place) => place.id === id)).filter(Boolean);
    const untick = () => (ticked.clear(), draw());
    const see = () => (waiting.scrollIntoView(), waiting.focus());
    replace(
      bar,
      chosen.length
        ? [
            html("b", {}, `${number(chosen.length)} selected`),
            ["Move", "Merge", "Group", "Drop"].map((verb) => action(`${verb}…`, () => forms()[verb.toLowerCase()](chosen))),
            action("Clear", untick),
          ]
        : draft.edits.length && action(`See ${counted(draft.edits.length, "change")}`, see, { class: "button narrow" }),
    );
  }

  function changeList() {
    if (!draft.edits.length) return html("p", { class: "quiet" }, "Choose a concept, or select several. Nothing changes for readers until you apply it here.");
    const item = ({ text, documents, is_estimate }, n) =>
      html(
        "li",
        {},
        html("span", {}, text, documents !== undefined && html("small", {}, `${is_estimate ? "about " : ""}${counted(documents, "document")}`)),
        html("button", { class: "remove", "aria-label": `Take back: ${text}`, onclick: after(() => draft.remove(n)), "data-key": `change:${n}` }, "×"),
      );
    return [
      html("ol", { class: "listed", reversed: true }, draft.changes.map(item).reverse()),
      draft.misfit && html("p", { class: "problem" }, withCode(draft.misfit), " Take back the changes that no longer fit."),
      theirs && html("ul", { class: "listed meanwhile", "aria-label": "Edited meanwhile" }, theirs.map((entry) => html("li", {}, entryText(entry)))),
      html(
        "div",
        { class: "buttons" },
        action(`Apply ${counted(draft.edits.length, "change")}`, after(apply), { class: "button", disabled: Boolean(draft.misfit), "data-key": "apply" }),
        action("Discard", after(discard)),
      ),
    ];
  }

  function mergesCard() {
    const placeOf = (id) => places.find((place) => place.id === id);
    const open = merges.filter(({ concept, into }) => placeOf(concept) && placeOf(into));
    const item = ({ concept, into, reason }) => {
      const pair = [concept, into].map(placeOf);
      const text = html("span", { title: pair.map(({ path }) => path).join("\n") }, html("bdi", {}, pair[0].label), " → ", html("bdi", {}, pair[1].label), html("small", {}, reason));
      const attributes = { "aria-label": `Merge ${pair[0].label} into ${pair[1].label}`, "data-key": `merge:${concept}` };
      return html("li", {}, text, action("Merge", () => attempt(() => stage([{ op: "merge", concept, into }])), attributes));
    };
    return open.length && card("Likely merges", html("ul", { class: "listed" }, open.map(item)));
  }

  function pinCard() {
    const pinned = draft.outline.pinned_levels;
    const name = (levels) => ["Nothing", "The top level"][levels] ?? `The top ${levels} levels`;
    const levels = [...new Set([...Array(MOST_PINNED_LEVELS + 1).keys(), pinned])];
    const onchange = ({ target }) => attempt(() => stage([{ op: "pin", levels: Number(target.value) }]));
    const select = html("select", { onchange, "data-key": "pin" }, levels.map((value) => html("option", { value, selected: value === pinned }, name(value))));
    const hint = html("small", {}, "A refit adds no concept to a pinned level, and takes none away.");
    return card("Refits", html("div", { class: "field" }, html("label", {}, html("span", {}, "Pin"), select), hint));
  }

  function droppedCard() {
    const item = (gone) => {
      const attributes = { "aria-label": `Restore ${gone.label}`, "data-key": `restore:${gone.id}` };
      const text = html("span", {}, html("bdi", {}, gone.label), gone.merged_into && html("small", {}, "merged"));
      return html("li", {}, text, action("Restore…", () => forms().restore(gone), attributes));
    };
    const { dropped } = draft.outline;
    return dropped.length && card("Dropped or merged", html("ul", { class: "listed" }, dropped.map(item)));
  }

  function findPlaces() {
    const codes = draft.outline.languages;
    language = codes.length > 1 ? (codes.includes(language) ? language : codes[0]) : undefined;
    places = placesOf(draft.outline.concepts.filter((top) => !language || top.language === language));
    return language ? codes : [];
  }

  function draw() {
    const codes = findPlaces();
    const onchange = ({ target }) => ((language = target.value), ticked.clear(), draw());
    const options = codes.map((value) => html("option", { value, selected: value === language }, languageName(value)));
    const isAnyOpen = places.some(({ id }) => unfolded.has(id));
    const foldAll = () => (isAnyOpen ? unfolded.clear() : places.forEach(({ id }) => unfolded.add(id)), draw());
    replace(tools, [
      codes.length && html("select", { "aria-label": "Language", onchange, "data-key": "language" }, options),
      action(isAnyOpen ? "Fold all" : "Unfold all", foldAll, { "data-key": "fold" }),
      action("Add a concept…", () => forms().add()),
    ]);
    drawTree();
    drawBar();
    replace(changes, changeList());
    replace(more, [mergesCard(), pinCard(), droppedCard()]);
  }

  const view = html(
    "div",
    { class: "outline", onrewritten: after(() => draft.load()) },
    html("section", { class: "card", "aria-label": "The tree" }, html("header", {}, finder, tools), tree, bar),
    html("aside", {}, waiting, more),
  );
  draw();
  get("edit/merges").then((found) => ((merges = found), replace(more, [mergesCard(), pinCard(), droppedCard()])), () => {});
  return view;
}
