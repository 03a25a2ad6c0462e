// Follows the index while the page is open: says what the counts lack, and when they are out of date.

import { get } from "./api.js";
import { counted, html, number } from "./dom.js";

const MISSING_SHARE = 0.01; // A live index always has a few new documents, which are no reason to redraw.

const banner = document.getElementById("status");

let seen; // The status that the view was drawn for.
let filling = false; // Whether an enrichment is catching up.

function show(...parts) {
  banner.replaceChildren(...parts.flat().filter(Boolean));
  banner.hidden = !banner.firstChild;
}

function describe({ documents, enriched, closed }) {
  const missing = documents - enriched;
  show(
    missing && [
      html("progress", { max: documents, value: enriched, "aria-label": "Enriched documents" }),
      html("span", {}, `Enriched: ${number(enriched)} of ${counted(documents, "document")}. The facets count only those.`),
    ],
    closed.length && html("span", {}, `Closed, and so left out: ${closed.join(", ")}.`),
  );
  filling = missing > (filling ? 0 : MISSING_SHARE * documents);
}

/** Asks before a view is drawn, so that any later change is noticed. */
export async function noteStatus(signal) {
  if (!seen) describe((seen = await get("status", {}, signal)));
}

export function forgetStatus() {
  seen = undefined;
  show();
}

/** Whether the view no longer shows what the index holds. */
export async function isOutdated() {
  try {
    const [now, wasFilling] = [await get("status"), filling];
    if (!seen) return false;
    describe(now);
    const differs = (name) => String(now[name]) !== String(seen[name]);
    const outdated = differs("version") || differs("closed") || ((filling || wasFilling) && differs("enriched"));
    if (outdated) seen = now;
    return outdated;
  } catch ({ status, reason }) {
    if (status && reason !== "engine") return true;
    show(html("span", {}, "The index cannot be reached just now, so this may be out of date."));
    return false;
  }
}
