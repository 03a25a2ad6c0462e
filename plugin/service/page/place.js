// Moving between URLs. Each entry of the history remembers how far down its reader was.

const PAUSE_MILLISECONDS = 150;

let arrive = null; // Scrolls to where the view that is being loaded should be shown.
let timer;

history.scrollRestoration = "manual";

function remember() {
  if (!arrive) history.replaceState({ top: scrollY }, "");
}

/** On a phone the open filters stand above the results, and may be screens long. */
function toResults() {
  const [filters, content] = [document.querySelector(".sidebar[open]"), document.getElementById("content")];
  if (filters && content && content.offsetTop > filters.offsetTop + filters.offsetHeight) content.scrollIntoView();
  else scrollTo(0, 0);
}

function toRemembered() {
  const top = history.state?.top ?? 0;
  arrive = () => scrollTo(0, top);
}

/** With `stay`, the page is not scrolled. Going to the current URL loads it again. */
export function go(url, { stay = false } = {}) {
  const again = url === (location.search || "?");
  remember();
  if (!again) history.pushState({ top: stay ? scrollY : 0 }, "", url);
  arrive = stay ? arrive : toResults;
  arrive?.();
  dispatchEvent(new CustomEvent("moved", { detail: { again } }));
}

export const reload = () => go(location.search || "?");

/** To be called once the URL's view is on the page. */
export function arrived() {
  arrive?.();
  arrive = null;
}

addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(remember, PAUSE_MILLISECONDS);
});

addEventListener("popstate", () => {
  toRemembered();
  dispatchEvent(new CustomEvent("moved", { detail: { again: false } }));
});

toRemembered();
