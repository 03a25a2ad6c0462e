// The range of coherence: a histogram with a slider for each end.

import { html } from "./dom.js";
import { go } from "./place.js";
import { amended, current } from "./state.js";

const ROUNDING = 0.001;

export function coherenceSection(bins) {
  const tallest = Math.max(...bins.map((bin) => bin.count));
  if (!tallest) return null;
  const state = current();
  const range = { min_coherence: Number(state.get("min_coherence")), max_coherence: Number(state.get("max_coherence") ?? 1) };
  const bars = bins.map((bin) => html("i", { "--share": bin.count / tallest, class: !bin.count && "none" }));
  const [reading, ends] = [html("span", { class: "count" }), html("div", { class: "ends" })];

  function preview() {
    const { min_coherence: least, max_coherence: most } = range;
    reading.textContent = least || most < 1 ? `${least.toFixed(2)} to ${most.toFixed(2)}` : "any";
    bars.forEach((bar, n) => bar.classList.toggle("out", bins[n].start < least - ROUNDING || bins[n].start > most));
    // When the two meet, the one on top must be the one that has room to move.
    ends.classList.toggle("high", least > 0.5);
  }

  /** `limit` stops it at the other end, and `open` is its value when it leaves nothing out. */
  function slider(name, label, open, limit) {
    const oninput = () => {
      input.value = range[name] = limit(input.valueAsNumber);
      preview();
    };
    const onchange = () => go(amended({ [name]: range[name] !== open && String(range[name]) }), { stay: true });
    const scale = { type: "range", max: 1, step: 1 / bins.length, value: range[name] };
    const input = html("input", { ...scale, "aria-label": label, "data-key": name, oninput, onchange });
    return input;
  }

  ends.append(
    slider("min_coherence", "Least coherence", 0, (value) => Math.min(value, range.max_coherence)),
    slider("max_coherence", "Most coherence", 1, (value) => Math.max(value, range.min_coherence)),
  );
  preview();
  return html(
    "section",
    { class: "coherence" },
    html("h2", { title: "How well a document fits the collection" }, "Coherence", reading),
    html("div", { class: "bars", "aria-hidden": "true" }, bars),
    ends,
  );
}
