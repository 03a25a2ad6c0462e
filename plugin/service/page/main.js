// Draws whatever the URL describes.

import { get, isTransient, latestOnly, rememberEditor } from "./api.js";
import { hueOf } from "./colours.js";
import { hideDocument, retryDocument, showDocument } from "./document.js";
import { announce, counted, html, replace, updateLinks } from "./dom.js";
import { editingView } from "./editing.js";
import { failure } from "./notices.js";
import { overviewView } from "./overview.js";
import { arrived, go } from "./place.js";
import { resultsView } from "./results.js";
import { MOST_VALUES, sidebar } from "./sidebar.js";
import { ALL_LANGUAGES, amended, current, nameByPaths, searchParameters } from "./state.js";
import { forgetStatus, isOutdated, noteStatus } from "./status.js";
import { offerSuggestions } from "./suggestions.js";
import { trendsView } from "./trends.js";

const POLL_MILLISECONDS = 3000;

const byId = (id) => document.getElementById(id);
const [view, input] = [byId("view"), byId("q")];
const nextSignal = latestOnly();

let collection; // What /api/overview last said.
let shown; // The state that the view was drawn for.
let problem; // Why there is no view, if there is none.

const viewUrl = () => amended({ doc: null, in: null });

async function loadCollection(signal, language = "") {
  collection = await get("overview", { language }, signal);
  for (const top of collection.concepts) hueOf(top.value);
  if (!collection.is_editable) rememberEditor(null);
  byId("edit-tab").hidden = !collection.is_editable;
  input.placeholder = `Search ${counted(collection.documents, "document")} in ${collection.index}`;
  return collection;
}

async function searchView(signal) {
  const [results, timeline] = await Promise.all([
    get("search", [...searchParameters(), ["values", MOST_VALUES], ["added", true]], signal),
    get("timeline", searchParameters(), signal).catch(() => null), // The results can do without it.
    collection ?? loadCollection(signal),
  ]);
  if (signal.aborted) return null;
  nameByPaths(results.breadcrumbs.map((trail) => trail.at(-1).value));
  shown = viewUrl();
  announce(counted(results.total, "document"));
  return html("div", { class: "columns" }, sidebar(results), resultsView(results, timeline));
}

async function changesView(signal) {
  const trends = get("trends", searchParameters(), signal).catch(async (error) => {
    if (error.status !== 400 || (await get("timeline", {}, signal))) throw error;
  });
  return trendsView((await Promise.all([trends, collection ?? loadCollection(signal)]))[0]);
}

async function glanceView(signal) {
  // A search may have left several languages in the URL, or one that has no model.
  const [language, ...others] = current().getAll("language");
  const glance = loadCollection(signal, others.length ? ALL_LANGUAGES : language);
  return overviewView(await glance.catch((error) => (error.status === 400 ? loadCollection(signal) : Promise.reject(error))));
}

const VIEWS = new Map([
  ["search", { content: searchView }],
  ["trends", { content: changesView, title: "Trends" }],
  ["overview", { content: glanceView, title: "Overview" }],
  ["edit", { content: async (signal) => editingView(collection ?? (await loadCollection(signal)), signal), title: "Edit" }],
]);

async function drawView(name) {
  const signal = nextSignal();
  view.ariaBusy = "true";
  try {
    await noteStatus(signal);
    const content = await VIEWS.get(name).content(signal);
    if (signal.aborted) return;
    problem = undefined;
    replace(view, content);
    view.querySelector("[data-first]")?.focus({ preventScroll: true });
    arrived();
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Error) throw error;
    [problem, shown] = [error, undefined];
    forgetStatus();
    if (error.status === 401) hideDocument();
    replace(view, failure(error, refresh));
  }
  view.ariaBusy = "false";
}

function draw() {
  const state = current();
  const chosen = VIEWS.has(state.get("view")) ? state.get("view") : "search";
  for (const name of VIEWS.keys()) {
    byId(`${name}-tab`).href = amended({ view: name !== "search" && name, task: null, doc: null, in: null });
    byId(`${name}-tab`).ariaCurrent = name === chosen ? "page" : null;
  }
  document.title = [VIEWS.get(chosen).title ?? state.get("q"), "aboutness"].filter(Boolean).join(" · ");
  updateLinks();
  showDocument(refresh);
  if (viewUrl() !== shown) {
    shown = viewUrl();
    drawView(chosen);
  } else if (view.ariaBusy !== "true") arrived();
}

function refresh() {
  [collection, shown] = [undefined, undefined];
  draw();
}

async function poll() {
  if (!document.hidden && view.ariaBusy !== "true") {
    const isEditing = current().get("view") === "edit"; // Nothing may move under an editor's hands.
    if (problem ? isTransient(problem) : !isEditing && (await isOutdated())) refresh();
    retryDocument();
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

function followUrl({ detail } = {}) {
  input.value = current().get("q") ?? "";
  if (detail?.again) refresh();
  else draw();
}

addEventListener("moved", followUrl);

// The view behind the document panel may show what was corrected in it.
addEventListener("corrected", () => {
  shown = undefined;
  draw();
});

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const url = link?.getAttribute("href");
  if (!url?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(url, { stay: "stay" in link.dataset });
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=checkbox], [type=range]), textarea")) return;
  event.preventDefault();
  input.select();
  input.focus();
});

// Following this link would change the URL, and so draw the page again.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  byId("content")?.focus();
});

byId("refresh").addEventListener("click", () => {
  forgetStatus();
  refresh();
});

offerSuggestions(input, byId("suggestions"));
followUrl();
setTimeout(poll, POLL_MILLISECONDS);
