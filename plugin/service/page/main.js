// Draws whatever the URL describes.

import { get, latestOnly } from "./api.js";
import { hueOf } from "./colours.js";
import { showDocument } from "./document.js";
import { counted, html, replace } from "./dom.js";
import { failure } from "./notices.js";
import { overviewView } from "./overview.js";
import { resultsView } from "./results.js";
import { sidebar } from "./sidebar.js";
import { amended, current, go, searchParameters } from "./state.js";
import { offerSuggestions } from "./suggestions.js";

const RETRY_MILLISECONDS = 5000;

const byId = (id) => document.getElementById(id);
const [view, input] = [byId("view"), byId("q")];
const nextSignal = latestOnly();

let collection; // What /api/overview last said.
let shown; // The state that the view was drawn for.
let retry;

async function loadCollection(signal) {
  collection = await get("overview", {}, signal);
  for (const top of collection.concepts) hueOf(top.value);
  input.placeholder = `Search ${counted(collection.documents, "document")} in ${collection.index}`;
}

async function searchView(signal) {
  const [results] = await Promise.all([
    get("search", searchParameters(), signal),
    collection ?? loadCollection(signal),
  ]);
  byId("announcer").textContent = counted(results.total, "document");
  return html("div", { class: "columns" }, sidebar(results), resultsView(results));
}

async function drawView(isOverview) {
  const signal = nextSignal();
  clearTimeout(retry);
  view.ariaBusy = "true";
  try {
    const content = await (isOverview ? loadCollection(signal) : searchView(signal));
    if (!signal.aborted) replace(view, content ?? overviewView(collection));
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Error) throw error;
    shown = undefined;
    replace(view, failure(error, draw));
    if (!error.status || error.status >= 500) retry = setTimeout(draw, RETRY_MILLISECONDS);
  }
  if (!signal.aborted) view.ariaBusy = "false";
}

async function draw() {
  const state = current();
  const isOverview = state.get("view") === "overview";
  for (const [id, name] of [["search-tab", null], ["overview-tab", "overview"]]) {
    byId(id).href = amended({ view: name, doc: null, in: null });
    byId(id).ariaCurrent = isOverview === Boolean(name) ? "page" : null;
  }
  document.title = [isOverview ? "Overview" : state.get("q"), "aboutness"].filter(Boolean).join(" · ");
  showDocument(byId("document"));
  const wanted = amended({ doc: null, in: null });
  if (wanted === shown) return;
  shown = wanted;
  await drawView(isOverview);
}

function followUrl() {
  input.value = current().get("q") ?? "";
  draw();
}

addEventListener("popstate", followUrl);

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const url = link?.getAttribute("href");
  if (!url?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!("stay" in link.dataset)) scrollTo(0, 0);
  go(url);
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input[type=search], input[type=password]")) return;
  event.preventDefault();
  input.select();
  input.focus();
});

// Following this link would change the URL, and so draw the page again.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  byId("content")?.focus();
});

offerSuggestions(input, byId("suggestions"));
followUrl();
