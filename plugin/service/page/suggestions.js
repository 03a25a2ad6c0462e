// The search box, as an ARIA combobox.

import { get, latestOnly } from "./api.js";
import { hueOf } from "./colours.js";
import { html, number } from "./dom.js";
import { go } from "./place.js";
import { amended, current, filterParameters, parentOf, shownPath } from "./state.js";

const PAUSE_MILLISECONDS = 80;

/** A suggestion takes the place of the typed text, and a concept that of other concepts. The other filters stay. */
function urlOf({ facet, value }) {
  const kept = facet === "keyphrase" ? current().getAll(facet).filter((other) => other !== value) : [];
  return amended({ q: null, [facet]: [...kept, value] });
}

function option(suggestion, position, choose) {
  const { facet, value, label, count } = suggestion;
  const above = shownPath(parentOf(value));
  const kind = facet === "concept" ? `concept${above && ` in ${above}`}` : "keyphrase";
  return html(
    "li",
    { id: `suggestion-${position}`, role: "option", onclick: () => choose(urlOf(suggestion)) },
    html("i", facet === "concept" ? { class: "dot", "--hue": hueOf(value) } : { class: "dot hollow" }),
    html("span", {}, label),
    html("small", {}, kind),
    html("span", { class: "count" }, number(count)),
  );
}

export function offerSuggestions(input, list) {
  const nextSignal = latestOnly();
  let [suggestions, active, timer] = [[], -1, undefined];

  function activate(position) {
    active = position;
    [...list.children].forEach((item, n) => (item.ariaSelected = String(n === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function show(found) {
    suggestions = found;
    list.replaceChildren(...found.map((suggestion, n) => option(suggestion, n, choose)));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function close() {
    clearTimeout(timer);
    nextSignal();
    show([]);
  }

  function choose(url) {
    close();
    go(url);
  }

  async function ask() {
    const signal = nextSignal();
    const found = await get("suggest", [["q", input.value], ...filterParameters()], signal).catch(() => []);
    if (!signal.aborted) show(found);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    activate(-1);
    timer = setTimeout(ask, PAUSE_MILLISECONDS);
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden || !["ArrowDown", "ArrowUp", "Escape"].includes(event.key)) return;
    event.preventDefault();
    // The box itself is one more stop on the way round.
    const stops = suggestions.length + 1;
    if (event.key === "Escape") close();
    else activate(((active + 1 + (event.key === "ArrowDown" ? 1 : -1) + stops) % stops) - 1);
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(active < 0 ? amended({ q: input.value.trim() }) : urlOf(suggestions[active]));
  });
}
