// Dates as the page shows them. The service writes a whole day as 2024-03-31, and anything else with its time.

import { current } from "./state.js";

const DAY = { day: "numeric", month: "short", year: "numeric" };
const FORMS = { 4: { year: "numeric" }, 7: { month: "short", year: "numeric" }, 10: DAY }; // By the text's length.
const LENGTHS = { year: 4, month: 7, week: 10, day: 10 };

function format(text, options) {
  const date = new Date(text);
  return isNaN(date) ? text : date.toLocaleString("en-GB", { ...options, timeZone: "UTC" });
}

/** As it was written, since the service has already put it in the right time zone. */
export function dateText(text) {
  const [day, time] = text.split("T");
  return [FORMS[day.length] ? format(day, FORMS[day.length]) : day, time?.slice(0, 5)].filter(Boolean).join(", ");
}

export function rangeText({ since, until }) {
  if (!since || !until) return since ? `since ${dateText(since)}` : `until ${dateText(until)}`;
  return since === until ? dateText(since) : `${dateText(since)} to ${dateText(until)}`;
}

export const tickText = ({ since }, unit) => dateText(since.slice(0, LENGTHS[unit]));

export const askedRange = () => ({ since: current().get("since"), until: current().get("until") });

/** Whether a bar has any part in a range. Ends of any precision compare as text once they are filled out. */
export function overlaps(bar, { since, until }) {
  const start = (text) => (text.includes("T") ? text.slice(0, 16) : `${text}${"-01-01T00:00".slice(text.length - 4)}`);
  const end = (text) => (text.includes("T") ? text.slice(0, 16) : `${text}~`);
  return (!since || end(bar.until) > start(since)) && (!until || start(bar.since) < end(until));
}
