// The editor's views: signing in, the choice of task, and how far the rewriting of documents has got.

import { causeOf, editor, get, post, rememberEditor } from "./api.js";
import { html, number, replace, withCode } from "./dom.js";
import { action, field, form } from "./forms.js";
import { historyView } from "./history.js";
import { asToken, notice } from "./notices.js";
import { outlineView } from "./outline.js";
import { reload } from "./place.js";
import { reviewView } from "./review.js";
import { current, fresh } from "./state.js";

const POLL_MILLISECONDS = 1000;

const TASKS = new Map([
  ["tree", { name: "Tree", content: outlineView }],
  ["review", { name: "Review", content: reviewView }],
  ["history", { name: "History", content: historyView }],
]);

function signIn(refusal) {
  const submit = async ({ token, author }) => {
    rememberEditor({ token: asToken(token), author: author.trim() });
    await get("edit/status").catch((error) => {
      rememberEditor(null);
      throw error.status === 401 ? { detail: "That token was refused." } : error;
    });
    reload();
  };
  const fields = [
    field("Editors' token", { name: "token", type: "password", required: true, autocomplete: "current-password" }),
    field("Your name, for the history", { name: "author", maxlength: 100, autocomplete: "name" }),
  ];
  const text = refusal ?? "You need the token that the service was given as `ABOUTNESS_EDITOR_TOKEN`.";
  return [html("h1", { class: "unseen" }, "Edit"), notice("Sign in to edit", text, form(fields, "Sign in", submit))];
}

function signOut() {
  rememberEditor(null);
  reload();
}

/** Follows the service for as long as it is rewriting documents, and then says "rewritten". */
function rewritingBar(first) {
  const bar = html("div", { class: "rewriting" });
  let [timer, wasRunning] = [undefined, false];

  function show({ rewriting: { is_running, step, done, total, failure }, has_unwritten_edits }) {
    const progress = html("progress", { "aria-label": "Rewriting", max: total, value: total && done });
    const text = ["Bringing the documents up to date.", step, total && `${number(done)} of ${number(total)}`];
    const again = action("Write them now", () => post("edit/rewrite").then(follow, (error) => show({ rewriting: { failure: causeOf(error) }, has_unwritten_edits })));
    const stopped = html("span", { role: "alert" }, "The edits are stored, but not yet in the documents. ", withCode(failure ?? ""));
    replace(bar, is_running ? [progress, html("span", {}, text.filter(Boolean).join(" "))] : has_unwritten_edits && [stopped, again]);
    clearTimeout(timer);
    if (is_running) timer = setTimeout(follow, POLL_MILLISECONDS);
    else if (wasRunning) bar.parentNode?.lastChild.dispatchEvent(new Event("rewritten"));
    wasRunning = is_running;
  }

  async function follow() {
    if (!bar.isConnected) return;
    show(await get("edit/status").catch(() => ({ rewriting: { is_running: true, step: "The service is not answering." } })));
  }

  show(first);
  return bar;
}

export async function editingView({ is_editable }, signal) {
  const frame = (...content) => html("div", { id: "content", class: "editing", tabindex: "-1" }, content);
  if (!is_editable) return frame(notice("Editing is off", "Set `ABOUTNESS_EDITOR_TOKEN`, and start `aboutness serve` again."));
  if (!editor()) return frame(signIn());
  const status = await get("edit/status", {}, signal).catch((error) => {
    if (error.status !== 401 && error.status !== 403) throw error;
    rememberEditor(null);
  });
  if (!status) return frame(signIn("The service no longer takes your token."));
  const tasks = [...TASKS.keys()].filter((task) => task !== "tree" || !status.is_confined);
  const chosen = tasks.find((task) => task === current().get("task")) ?? tasks[0];
  const tab = (task) =>
    html(
      "a",
      { href: fresh({ view: "edit", task }), "aria-current": task === chosen && "page", "data-key": `task:${task}` },
      TASKS.get(task).name,
    );
  return frame(
    html(
      "header",
      {},
      html("h1", {}, "Edit"),
      html("nav", { class: "switch", "aria-label": "Tasks" }, tasks.map(tab)),
      html("p", { class: "quiet" }, html("bdi", {}, editor().author), " ", action("Sign out", signOut)),
    ),
    rewritingBar(status),
    await TASKS.get(chosen).content(signal),
  );
}
