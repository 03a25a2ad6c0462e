// What editors have done, newest first. Each step can be undone.

import { change, get } from "./api.js";
import { announce, html, number, replace } from "./dom.js";
import { action, problems } from "./forms.js";
import { notice } from "./notices.js";
import { reload } from "./place.js";
import { amended } from "./state.js";

const STEP = 50;
const MOST_LINES = 4;

const timeText = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function entryText({ revision, time, author, note, undoes }) {
  const signature = [`Revision ${revision}`, author, timeText(time)].filter(Boolean).join(" · ");
  const lines = note.split("\n");
  const rest = lines.length > MOST_LINES + 1 ? lines.splice(MOST_LINES) : [];
  return html(
    "div",
    {},
    html("p", { class: "did" }, undoes && html("b", {}, `Undo of revision ${undoes}: `), lines.join("\n")),
    rest.length && html("details", { class: "did" }, html("summary", {}, `${number(rest.length)} more`), rest.join("\n")),
    html("small", {}, signature),
  );
}

export async function historyView(signal) {
  const { message, attempt } = problems();
  const list = html("div");
  let size = STEP;

  async function load(signal) {
    const { revision: base, entries, has_more } = await get("edit/history", { size }, signal);
    const undo = async ({ revision }) => {
      await change("undo", base, { revision }).catch(async (error) => {
        if (error.status === 409) await load();
        throw error;
      });
      announce(`Revision ${revision} is undone.`);
      reload();
    };
    const item = (entry) => {
      const { revision, document, is_undone, undoes } = entry;
      const verb = undoes ? "Redo" : "Undo";
      const href = document && (() => amended({ doc: document.id, in: document.index }));
      return html(
        "li",
        { class: is_undone && "undone" },
        entryText(entry),
        document && html("a", { class: "action", href, "data-stay": true, "aria-label": `Open ${document.id}` }, "Open"),
        is_undone
          ? html("small", {}, "undone")
          : action(verb, () => attempt(() => undo(entry)), { "aria-label": `${verb} revision ${revision}` }),
      );
    };
    const older = has_more && action("Older", () => attempt(() => ((size *= 2), load())));
    replace(
      list,
      entries.length
        ? [html("ol", { class: "listed" }, entries.map(item)), older]
        : notice("No edits yet", "Every change to the tree or to a document is listed here, and can be undone."),
    );
  }

  await load(signal);
  return html("section", { class: "card history", "aria-label": "History" }, message, list);
}
