// What codes and probabilities are shown as.

import { ALL_LANGUAGES } from "./state.js";

const languages = new Intl.DisplayNames("en", { type: "language" });

export function languageName(code) {
  if (code === ALL_LANGUAGES) return "all languages";
  return /^[a-z]{2,3}$/.test(code) ? languages.of(code) : code; // Anything else would make it throw.
}

export const nameOf = (facet, value) => (facet === "language" ? languageName(value) : value);

export const percent = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
