// The URL is the page's only state, so every view can be bookmarked, shared and gone back to.

export const FACETS = ["concept", "keyphrase", "label", "cluster", "language", "confidence"];
export const SEPARATOR = " > ";
export const ALL_LANGUAGES = "all";

const FILTERS = [...FACETS, "min_coherence", "max_coherence", "unsure_below", "since", "until"];
const CALENDAR = ["date_field", "time_zone"];
const SEARCH = ["q", ...FILTERS, ...CALENDAR, "page"];

export const current = () => new URLSearchParams(location.search);

function only(names) {
  const zone = current().has("time_zone") ? [] : [["time_zone", Intl.DateTimeFormat().resolvedOptions().timeZone]];
  return [...[...current()].filter(([name]) => names.includes(name)), ["keyphrase_match", "all"], ...zone];
}

/** The parts of the state that /api/search and /api/suggest take. On the page, keyphrases narrow, and days are the reader's. */
export const searchParameters = () => only(SEARCH);
export const filterParameters = () => only([...FILTERS, ...CALENDAR]);

export const noFilters = () => Object.fromEntries(FILTERS.map((name) => [name, null]));

/** The current URL with some parameters replaced. A different search starts on its first page. */
export function amended(changes) {
  const state = current();
  if (Object.keys(changes).some((name) => SEARCH.includes(name))) {
    for (const name of ["page", "doc", "in"]) state.delete(name);
    if (state.get("view") !== "trends") for (const name of ["view", "task"]) state.delete(name); // Only trends follow the search.
  }
  for (const [name, values] of Object.entries(changes)) {
    state.delete(name);
    for (const value of [values].flat()) if (value) state.append(name, value);
  }
  return `?${state}`;
}

export const fresh = (parameters) => `?${new URLSearchParams(parameters)}`;

export const isUnder = (path, above) => path.startsWith(above + SEPARATOR);

export const sizeOf = (values) => values.reduce((total, { children }) => total + 1 + sizeOf(children), 0);

export const shownPath = (path) => path.replaceAll(SEPARATOR, " › ");

export const lastOf = (path) => path.split(SEPARATOR).at(-1);

export const parentOf = (path) => path.split(SEPARATOR).slice(0, -1).join(SEPARATOR);

/** A concept under a selected one narrows to itself. Taking one away steps up to its parent. */
function withConceptToggled(selected, path) {
  const [others, parent] = [selected.filter((other) => other !== path), parentOf(path)];
  if (selected.includes(path)) return others.some((other) => isUnder(other, parent)) ? others : [...others, parent];
  if (selected.some((other) => isUnder(path, other))) return [path];
  return [...others.filter((other) => !isUnder(other, path)), path];
}

/** The URL with one value switched on or off. */
export function toggled(facet, value) {
  const selected = current().getAll(facet);
  if (facet === "concept") return amended({ concept: withConceptToggled(selected, value) });
  const others = selected.filter((other) => other !== value && (facet !== "language" || other !== ALL_LANGUAGES));
  return amended({ [facet]: selected.includes(value) ? others : [...others, value] });
}

/** A link may name concepts by id or label. From then on the page knows them by the paths that they stand for. */
export function nameByPaths(paths) {
  const state = current();
  const named = state.getAll("concept");
  if (paths.length < named.length || String(paths) === String(named)) return;
  state.delete("concept");
  for (const path of paths) state.append("concept", path);
  history.replaceState(history.state, "", `?${state}`);
}
