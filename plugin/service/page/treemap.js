// The map of the concepts: a squarified treemap (Bruls, Huizing and van Wijk, 2000).

import { hueOf } from "./colours.js";
import { counted, html, number } from "./dom.js";
import { current, fresh } from "./state.js";

const HEADING = 30; // Pixels kept for a top concept's name.
const ROW = 25; // And for each row of the concepts under it.
const MOST_IN_A_ROW = 6;
const LEAST_AREA = 3600; // Square pixels that a name needs.
const WIDE = 1.8; // Names fit best in boxes that are wider than they are high.

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** A box for each weight, which must come largest first. Rows are filled while that makes them squarer. */
function squarify(weights, width, height) {
  const scale = (width * height) / sum(weights);
  const areas = weights.map((weight) => weight * scale);
  const boxes = [];
  let [x, y] = [0, 0];
  while (areas.length) {
    const upright = width - x >= height - y;
    const side = upright ? height - y : width - x;
    const worst = (row) => Math.max((side ** 2 * row[0]) / sum(row) ** 2, sum(row) ** 2 / (side ** 2 * row.at(-1)));
    const row = [areas.shift()];
    while (areas.length && worst([...row, areas[0]]) <= worst(row)) row.push(areas.shift());
    const depth = sum(row) / side;
    let along = upright ? y : x;
    for (const length of row.map((area) => area / depth)) {
      boxes.push(upright ? [x, along, depth, length] : [along, y, length, depth]);
      along += length;
    }
    if (upright) x += depth;
    else y += depth;
  }
  return boxes;
}

/** The commonest concepts, for as long as the last of them has room for its name, each with its box. */
function laidOut(concepts, width, height) {
  let total = 0;
  const roomy = concepts.filter(({ count }) => (count / (total += count)) * width * height >= LEAST_AREA);
  const boxes = squarify(roomy.map(({ count }) => count), width / WIDE, height);
  return boxes.map(([x, y, across, down], n) => [roomy[n], [x * WIDE, y, across * WIDE, down]]);
}

const placed = ([x, y, width, height]) => ({
  "--x": `${x}px`,
  "--y": `${y}px`,
  "--width": `${width}px`,
  "--height": `${height}px`,
});

function link({ value, label, count }, kind, ...more) {
  const title = `${label}: ${counted(count, "document")}`;
  const language = current().get("language");
  return html("a", { class: kind, href: fresh({ concept: value, ...(language && { language }) }), title }, html("span", {}, label), more);
}

/** The narrower concepts run on like words, commonest first, so that no name is cut to fit a box. */
function region([concept, box]) {
  const rows = Math.max(Math.floor((box[3] - HEADING - 4) / ROW), 0);
  const shown = concept.children.slice(0, rows * MOST_IN_A_ROW);
  const tiles = shown.map((child) => link(child, "tile"));
  return html(
    "div",
    { class: "region", "--hue": hueOf(concept.value), "--rows": rows, ...placed(box) },
    link(concept, "heading", html("small", {}, number(concept.count))),
    html("div", { class: "tiles" }, tiles),
  );
}

/** Takes out the tiles whose names are too long for the box, then those that found no row. */
function trim(tiles) {
  const remove = (isUnwanted) => [...tiles.children].filter(isUnwanted).forEach((tile) => tile.remove());
  remove((tile) => tile.firstChild.scrollWidth > tile.firstChild.clientWidth);
  remove((tile) => tile.offsetTop >= tiles.clientHeight - 2);
}

export function treemap(concepts, width, height) {
  const regions = laidOut(concepts, width, height).map(region);
  queueMicrotask(() => regions.forEach(({ lastChild }) => trim(lastChild)));
  return regions;
}
