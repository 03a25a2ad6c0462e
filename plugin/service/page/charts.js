// The coherence histogram and the rank-frequency curve, drawn at the size that they are shown.

import { counted, number, svg } from "./dom.js";
import { fresh } from "./state.js";

const MARGIN = { top: 12, right: 14, bottom: 42, left: 42 };
const LEAST_BAR = 3; // Pixels.

const short = (value) => value.toLocaleString("en", { notation: "compact" });

/** Functions from a share of each axis to pixels. */
const plotArea = (width, height) => ({
  x: (share) => MARGIN.left + share * (width - MARGIN.left - MARGIN.right),
  y: (share) => height - MARGIN.bottom - share * (height - MARGIN.top - MARGIN.bottom),
});

/** Each tick is its share of the axis and its text. */
function axes({ x, y }, across, up, caption) {
  return [
    up.map(([share, text]) => [
      svg("line", { class: "grid", x1: x(0), x2: x(1), y1: y(share), y2: y(share) }),
      svg("text", { x: x(0) - 8, y: y(share) + 4, "text-anchor": "end" }, text),
    ]),
    across.map(([share, text]) => svg("text", { x: x(share), y: y(0) + 18, "text-anchor": "middle" }, text)),
    svg("text", { x: x(0.5), y: y(0) + 38, "text-anchor": "middle" }, caption),
  ];
}

export function histogram(bins, width, height) {
  const { x, y } = plotArea(width, height);
  const most = Math.max(...bins.map((bin) => bin.count), 4);
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= most / 4);
  const steps = Math.ceil(most / step);
  const bar = ({ start, count }, n) => {
    const end = n === bins.length - 1 ? "1" : (bins[n + 1].start - 0.01).toFixed(2);
    const top = Math.min(y(count / (steps * step)), y(0) - LEAST_BAR);
    const box = { x: x(start) + 1, y: top, width: x(1 / bins.length) - x(0) - 2, height: y(0) - top, rx: 2 };
    return svg(
      "a",
      { href: fresh({ min_coherence: start, max_coherence: end }) },
      svg("title", {}, `${start.toFixed(2)} to ${end}: ${counted(count, "document")}`),
      svg("rect", { class: "lane", ...box, y: y(1), height: y(0) - y(1) }),
      svg("rect", { class: "column", ...box }),
    );
  };
  const across = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, String(share)]);
  const up = Array.from({ length: steps + 1 }, (_, n) => [n / steps, short(n * step)]);
  const frame = axes({ x, y }, across, up, "coherence");
  return svg("svg", { width, height }, frame, bins.map((bin, n) => bin.count && bar(bin, n)));
}

function logarithmic(most) {
  const span = Math.log10(Math.max(most, 10));
  const ticks = Array.from({ length: Math.floor(span) + 1 }, (_, power) => [power / span, short(10 ** power)]);
  return { share: (value) => Math.log10(Math.max(value, 1)) / span, ticks };
}

export function rankCurve(points, width, height) {
  const { x, y } = plotArea(width, height);
  const [ranks, counts] = [logarithmic(points.at(-1).rank), logarithmic(points[0].count * 1.5)];
  const dots = points.map((point) => ({ ...point, cx: x(ranks.share(point.rank)), cy: y(counts.share(point.count)) }));
  const dot = ({ word, rank, count, kept, cx, cy }) =>
    svg(
      "circle",
      { class: kept ? "kept" : "dropped", cx, cy, r: kept ? 3.5 : 2.5 },
      svg("title", {}, `${word}: rank ${number(rank)}, count ${number(count)}`),
    );
  let free = 0;
  const name = ({ word, kept, cx, cy }) => {
    if (cx < free || cx + 7 * word.length > width - 10) return null;
    free = cx + Math.max(7 * word.length + 16, 56);
    return svg("text", { class: kept ? "word kept" : "word", x: cx + 6, y: cy - 8 }, word);
  };
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": "Word counts fall with rank" },
    axes({ x, y }, ranks.ticks, counts.ticks, "rank"),
    svg("polyline", { class: "curve", points: dots.map(({ cx, cy }) => `${cx},${cy}`).join(" ") }),
    dots.toSorted((first, second) => first.kept - second.kept).map(dot),
    dots.map(name),
  );
}
