// The results over time, and the ways to choose a range of dates: a bar, a drag across bars, or two boxes.

import { askedRange, overlaps, rangeText, tickText } from "./dates.js";
import { counted, html } from "./dom.js";
import { go } from "./place.js";
import { amended } from "./state.js";

const TICKS = 4;

/** The first or last day of whatever a link named: a year, a month, a day or a moment. */
function dayOf(text, isEnd) {
  if (!text || text.length >= 10) return text?.slice(0, 10);
  const [year, month] = text.split("-").map(Number);
  const day = new Date(isEnd ? Date.UTC(year, month ?? 12, 0) : Date.UTC(year, (month ?? 1) - 1));
  return isNaN(day) ? null : day.toISOString().slice(0, 10);
}

function dateBoxes({ since, until }) {
  const box = (name, label, value) => html("input", { type: "date", name, value, "aria-label": label, max: "9999-12-31" });
  const boxes = [box("since", "From", dayOf(since, false)), box("until", "To", dayOf(until, true))];
  // A box changes with every digit that is typed, so the range waits for the button.
  const onsubmit = (event) => {
    event.preventDefault();
    const ends = boxes.map((input) => input.value);
    if (ends.every(Boolean)) ends.sort();
    go(amended({ since: ends[0], until: ends[1] }), { stay: true });
  };
  return html("form", { onsubmit }, boxes[0], "to", boxes[1], html("button", { "data-key": "dates" }, "Apply"));
}

function fieldChoice({ date_field: chosen, date_fields: names }) {
  if (names.length < 2) return null;
  const onchange = ({ target }) => go(amended({ date_field: target.value }), { stay: true });
  const options = names.map((name) => html("option", { value: name, selected: name === chosen }, name));
  return html("select", { "aria-label": "Date field", "data-key": "date_field", onchange }, options);
}

function columns(bars, kindOf) {
  const tallest = Math.max(...bars.map((bar) => bar.documents));
  const links = bars.map((bar) => {
    const title = `${rangeText(bar)}: ${counted(bar.documents, "document")}`;
    const href = bar.documents ? () => amended({ since: bar.since, until: bar.until }) : null;
    const attributes = { href, title, class: kindOf(bar), tabindex: "-1", draggable: "false", "data-stay": true };
    return html("a", attributes, bar.documents && html("i", { "--share": bar.documents / tallest }));
  });
  let start = null; // The bar that a drag began on.
  const at = ({ clientX }) => Math.max(0, links.findLastIndex((link) => link.getBoundingClientRect().left <= clientX));
  const swept = (event) => [Math.min(start, at(event)), Math.max(start, at(event))];
  const mark = (first, last) => links.forEach((link, n) => link.classList.toggle("swept", first <= n && n <= last));
  const handlers = {
    onpointerdown: (event) => (start = event.button ? null : at(event)),
    onpointermove(event) {
      if (!event.buttons) start = null;
      if (start === null || at(event) === start) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      mark(...swept(event));
    },
    onpointerup(event) {
      if (start === null || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
      const [first, last] = swept(event);
      go(amended({ since: bars[first].since, until: bars[last].until }), { stay: true });
    },
    onlostpointercapture: () => mark(0, -1),
  };
  return html("div", { class: "lanes", "aria-hidden": "true", ...handlers }, links);
}

function axis({ bars, unit }) {
  const places = Array.from({ length: TICKS + 1 }, (_, n) => Math.round((n * (bars.length - 1)) / TICKS));
  const tick = (n) => html("span", { "--share": (n + 0.5) / bars.length }, tickText(bars[n], unit));
  return html("div", { class: "ticks" }, [...new Set(places)].map(tick));
}

/** `period` is the range to pick out, and `baseline` what it is compared with. */
export function timelineCard(timeline, period = askedRange(), baseline = null) {
  if (!timeline?.bars.length) return null;
  const { bars, unit, undated, outlying, time_zone: zone } = timeline;
  const kindOf = (bar) => (overlaps(bar, period) ? "period" : baseline && overlaps(bar, baseline) && "baseline");
  const notes = [`by ${unit}`, undated && `${counted(undated, "document")} undated`, outlying && `${counted(outlying, "document")} far outside`];
  return html(
    "section",
    { class: "timeline card", "aria-label": "Timeline" },
    html(
      "header",
      {},
      html("h2", {}, "Timeline"),
      html("span", { class: "count", title: `Days are those of ${zone}` }, notes.filter(Boolean).join(" · ")),
      fieldChoice(timeline),
      dateBoxes(period),
    ),
    columns(bars, kindOf),
    axis(timeline),
  );
}
