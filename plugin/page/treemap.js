// The map of the concepts: a squarified treemap (Bruls, Huizing and van Wijk, 2000).

import { hueOf } from "./colours.js";
import { counted, html, number } from "./dom.js";
import { fresh } from "./state.js";

const HEADING = 28; // Pixels kept for a top concept's name.
const LEAST_AREA = 2600; // Square pixels that a name needs.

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
  const boxes = squarify(roomy.map(({ count }) => count), width, height);
  return roomy.map((concept, n) => [concept, boxes[n]]);
}

const placed = ([x, y, width, height]) => ({
  "--x": `${x}px`,
  "--y": `${y}px`,
  "--width": `${width}px`,
  "--height": `${height}px`,
});

function link({ value, label, count }, attributes) {
  const title = `${label}: ${counted(count, "document")}`;
  const content = [html("span", {}, label), html("small", {}, number(count))];
  return html("a", { href: fresh({ concept: value }), title, ...attributes }, content);
}

function region([concept, box]) {
  const inner = laidOut(concept.children, box[2] - 10, box[3] - HEADING - 7);
  return html(
    "div",
    { class: "region", "--hue": hueOf(concept.value), ...placed(box) },
    link(concept, { class: "heading" }),
    html("div", { class: "tiles" }, inner.map(([child, at]) => link(child, { class: "tile", ...placed(at) }))),
  );
}

export const treemap = (concepts, width, height) => laidOut(concepts, width, height).map(region);
