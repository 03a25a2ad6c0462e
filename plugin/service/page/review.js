// The review queue: one document at a time, worked by keyboard.

import { change, get } from "./api.js";
import { completed, mayStartClass } from "./corrections.js";
import { announce, html, number, replace } from "./dom.js";
import { action, field, problems } from "./forms.js";
import { confidence } from "./hit.js";
import { notice } from "./notices.js";
import { go } from "./place.js";
import { amended } from "./state.js";

const POLL_MILLISECONDS = 1000;

const REASONS = {
  doubted: "The classifier doubts this document's label.",
  unlabelled: "This document has no label of yours, and one would teach the classifier most.",
};

const keyOf = ({ id, index, routing }) => JSON.stringify([id, index, routing]);

// These outlast the view, which is drawn again when a document is corrected in its panel.
let place; // The item that is shown.
const worked = []; // The latest last, each with the revision that settled it.

/** The document is to have `wanted`, and none of the others that were put forward. */
function verdictsOn({ labels, predicted }, wanted) {
  const rejected = [...new Set([...labels, ...predicted])].filter((label) => !wanted.includes(label));
  const said = (is_added) => (value) => ({ field: "labels", value, is_added });
  return [...rejected.map(said(false)), ...wanted.map(said(true))];
}

export async function reviewView(signal) {
  const { message, attempt } = problems();
  const body = html("div");
  const card = html("section", { class: "card review", "aria-label": "Review", tabindex: "-1", "data-first": true, onkeydown }, body, message);
  let [queue, at] = [undefined, 0];

  async function load(parameters = {}, signal = undefined) {
    queue = await get("edit/review", parameters, signal);
    at = Math.max(queue.items?.findIndex((item) => keyOf(item) === place) ?? 0, 0);
    draw();
    if (!queue.items && !queue.failure) setTimeout(() => card.isConnected && attempt(load), POLL_MILLISECONDS);
  }

  /** After a conflict the queue is read again, which leaves out what the other editor has settled. */
  const orReload = async (error) => {
    if (error.status === 409) await load();
    throw error;
  };

  const settle = (wanted, new_classes = false) =>
    attempt(async () => {
      const item = queue.items[at];
      const { id, index, routing } = item;
      const request = { id, index, routing: routing ?? "", verdicts: verdictsOn(item, wanted), new_classes };
      const { revision, choices } = await change("document", queue.revision, request).catch(orReload);
      queue.classes = choices.labels;
      if (revision !== queue.revision) worked.push({ key: keyOf(item), revision });
      queue.items.splice(at, 1);
      draw(`Stored: ${wanted.join(", ") || "no label"}.`);
    });

  const undo = () =>
    attempt(async () => {
      const { key, revision } = worked.at(-1);
      await change("undo", revision, { revision }).catch((error) => {
        if (error.status === 409 || error.status === 400) worked.pop();
        throw error;
      });
      worked.pop();
      place = key;
      await load();
    });

  function step(by) {
    if (card.ariaBusy) return;
    at = (at + by + queue.items.length) % queue.items.length;
    draw();
  }

  /** Keys work only while the card has the focus, and never in its field. */
  function onkeydown(event) {
    if (event.key === "Escape") return card.focus();
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const control = [...card.querySelectorAll("[aria-keyshortcuts]")].find((one) => one.ariaKeyShortcuts.toLowerCase() === event.key.toLowerCase());
    if (!control) return;
    event.preventDefault();
    if (control.matches("input")) control.focus();
    else control.click();
  }

  const keyed = (key, text, onclick, { sign = key, kind = "action" } = {}) =>
    html("button", { class: kind, onclick, "aria-keyshortcuts": key }, html("kbd", { "aria-hidden": "true" }, sign), html("span", {}, text));

  function otherLabel() {
    const onsubmit = (event) => {
      event.preventDefault();
      const typed = event.target.elements.label.value.split(";").map((name) => name.trim()).filter(Boolean);
      const starting = (name) => queue.classes.filter((label) => label.toLowerCase().startsWith(name.toLowerCase()));
      const wanted = typed.map((name) => (starting(name).length === 1 ? starting(name)[0] : completed(name, queue.classes)));
      const unknown = wanted.filter((label) => !queue.classes.includes(label));
      if (unknown.every(mayStartClass)) settle(wanted, unknown.length > 0);
    };
    const attributes = { name: "label", required: true, placeholder: "Another label", choices: queue.classes, "aria-keyshortcuts": "L" };
    return html("form", { class: "adder", onsubmit }, html("kbd", { "aria-hidden": "true" }, "L"), field("Another label", attributes), html("button", { class: "action" }, "Set"));
  }

  function itemView(item) {
    const { id, index, reason, title, text, labels, predicted } = item;
    const open = () => go(amended({ doc: id, in: index }), { stay: true });
    const suggestion = ["Accept ", html("b", {}, predicted.join(", ")), confidence(item.confidence ?? undefined)];
    return [
      html("header", {}, html("h2", {}, `${number(at + 1)} of ${number(queue.items.length)}`), html("p", { class: "quiet" }, REASONS[reason])),
      html("h3", { dir: "auto" }, title || id),
      html("p", { class: "excerpt", dir: "auto" }, text),
      html(
        "div",
        { class: "buttons" },
        predicted.length && keyed("A", suggestion, () => settle(predicted), { kind: "button" }),
        labels.length && keyed("K", ["Keep ", html("b", {}, labels.join(", "))], () => settle(labels)),
        labels.length + predicted.length && keyed("R", labels.length && predicted.length ? "Reject both" : "Reject", () => settle([])),
      ),
      otherLabel(),
      html(
        "footer",
        { class: "buttons" },
        keyed("ArrowLeft", "Back", () => step(-1), { sign: "←" }),
        keyed("ArrowRight", "Skip", () => step(1), { sign: "→" }),
        keyed("O", "Open", open),
        worked.length && keyed("U", "Undo", undo),
      ),
    ];
  }

  function emptyView() {
    const again = action("Draw it up again", () => attempt(() => load({ again: true })));
    if (queue.failure) return notice("There is no queue", queue.failure, again);
    if (!queue.items) return notice("Drawing up the queue", "The classifier is testing itself on your labels. That can take a minute.");
    return notice("Nothing is waiting", "`aboutness train` learns from what you have corrected.", again, worked.length && keyed("U", "Undo", undo));
  }

  function draw(news = "") {
    at = Math.max(Math.min(at, (queue.items?.length ?? 0) - 1), 0);
    const [item, hadFocus] = [queue.items?.[at], card.contains(document.activeElement)];
    if (item) place = keyOf(item);
    replace(body, item ? itemView(item) : emptyView());
    if (hadFocus) card.focus({ preventScroll: true });
    if (item) announce(`${news} ${at + 1} of ${queue.items.length}: ${item.title || item.id}`);
  }

  await load({}, signal);
  return card;
}
