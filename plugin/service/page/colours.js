// Each top concept keeps one hue, in the tree, on the results and on the map.

import { SEPARATOR } from "./state.js";

const HUES = [262, 165, 70, 20, 215, 310, 130, 45, 285, 190, 350, 100];
const ranks = new Map();

export function hueOf(path) {
  const top = path.split(SEPARATOR)[0];
  if (!ranks.has(top)) ranks.set(top, ranks.size);
  return HUES[ranks.get(top) % HUES.length];
}
