// The URL is the page's only state, so every view can be bookmarked, shared and gone back to.

export const FACETS = ["concept", "keyphrase", "label", "cluster"];
export const SEPARATOR = " > ";

const FILTERS = [...FACETS, "min_coherence", "max_coherence"];
const SEARCH = ["q", ...FILTERS, "page"];

export const current = () => new URLSearchParams(location.search);

/** The part of the state that /api/search takes. */
export const searchParameters = () =>
  new URLSearchParams([...current()].filter(([name]) => SEARCH.includes(name)));

export const noFilters = () => Object.fromEntries(FILTERS.map((name) => [name, null]));

/** The current URL with some parameters replaced. A different search starts on its first page. */
export function amended(changes) {
  const state = current();
  if (Object.keys(changes).some((name) => SEARCH.includes(name))) {
    for (const name of ["page", "view", "doc", "in"]) state.delete(name);
  }
  for (const [name, values] of Object.entries(changes)) {
    state.delete(name);
    for (const value of [values].flat()) if (value) state.append(name, value);
  }
  return `?${state}`;
}

export const fresh = (parameters) => `?${new URLSearchParams(parameters)}`;

export const isUnder = (path, above) => path.startsWith(above + SEPARATOR);

export const lastOf = (path) => path.split(SEPARATOR).at(-1);

/** The URL with one value switched on or off. A concept takes the place of those above and below it. */
export function toggled(facet, value, selected = current().getAll(facet)) {
  const inTheWay = (other) => facet === "concept" && (isUnder(other, value) || isUnder(value, other));
  const others = selected.filter((other) => other !== value && !inTheWay(other));
  return amended({ [facet]: selected.includes(value) ? others : [...others, value] });
}

export function go(url) {
  if (url !== (location.search || "?")) history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}
