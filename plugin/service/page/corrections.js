// In the document panel, for an editor: accept, reject and add keyphrases, concepts and labels.

import { change, get } from "./api.js";
import { html, replace } from "./dom.js";
import { field, problems } from "./forms.js";
import { confidence } from "./hit.js";
import { lastOf, shownPath } from "./state.js";

const KINDS = { keyphrases: "keyphrase", concepts: "concept", labels: "label" };
const STATES = new Map([[true, "accepted"], [false, "rejected"]]);

/** A button that was pressed already takes its verdict back. */
function judgedChip(kind, { value, is_added, score }, judge) {
  const name = kind === "concepts" ? shownPath(value) : value;
  const button = (verb, sign, verdict) => {
    const isPressed = is_added === verdict;
    const label = `${verb} the ${KINDS[kind]} ${name}`;
    const onclick = () => judge({ field: kind, value, is_added: isPressed ? null : verdict });
    const title = isPressed ? "Take this back" : verb;
    return html("button", { "aria-label": label, title, "aria-pressed": String(isPressed), onclick, "data-key": label }, sign);
  };
  return html(
    "li",
    { class: `judged ${STATES.get(is_added) ?? ""}` },
    html("span", {}, html("bdi", {}, name), confidence(score ?? undefined)),
    button("Accept", "✓", true),
    button("Reject", "✕", false),
  );
}

/** The one choice that what was typed names, in any case, or else what was typed. */
export function completed(typed, choices = []) {
  const found = choices.filter((choice) => [choice, lastOf(choice)].some((name) => name.toLowerCase() === typed.toLowerCase()));
  return found.length === 1 ? found[0] : typed;
}

export const mayStartClass = (label) => confirm(`There is no class “${label}”. Start one?`);

export function corrections({ id, index }) {
  const { message, attempt } = problems();
  const [body, saved] = [html("div"), html("p", { class: "unseen", role: "status" })];
  const order = []; // A chip stays where it first stood, so that the next one does not slide under the pointer.
  let [shown, last] = [undefined, null];

  const load = async () => draw(await get("edit/document", { id, index }));

  const send = (verdict, more) =>
    attempt(async () => {
      const request = change("document", shown.revision, { id, index, verdicts: [verdict], ...more });
      const corrected = await request.catch(async (error) => {
        if (error.status !== 409) throw error;
        await load();
        throw { detail: "Someone has corrected this document meanwhile, so yours was not stored. This is how it now stands." };
      });
      draw(corrected);
      saved.textContent = `Stored: ${verdict.value} is ${STATES.get(verdict.is_added) ?? "as the model has it"}.`;
      dispatchEvent(new Event("corrected"));
    });

  /** One waits for another, and is given up if that fails. */
  function judge(verdict, more = {}) {
    const mine = (last ?? Promise.resolve(true)).then((isStored) => isStored && send(verdict, more));
    last = mine;
    mine.finally(() => last === mine && (last = null));
  }

  function inOrder(kind) {
    const key = ({ value }) => `${kind}:${value}`;
    order.push(...shown.values[kind].map(key).filter((one) => !order.includes(one)));
    return shown.values[kind].toSorted((one, other) => order.indexOf(key(one)) - order.indexOf(key(other)));
  }

  function adder(kind, choices) {
    const onsubmit = (event) => {
      event.preventDefault();
      const value = completed(event.target.elements.value.value.trim(), choices);
      const isNewClass = kind === "labels" && !choices.includes(value);
      if (isNewClass && !mayStartClass(value)) return;
      judge({ field: kind, value, is_added: true }, { new_classes: isNewClass });
    };
    const label = `Add a ${KINDS[kind]}`;
    const input = field(label, { name: "value", required: true, placeholder: label, choices, "data-key": label });
    return html("form", { class: "adder", onsubmit }, input, html("button", { class: "action", "data-key": `add:${kind}` }, "Add"));
  }

  function draw(document) {
    shown = document;
    const section = (kind) =>
      html(
        "section",
        { "aria-label": kind },
        html("h2", {}, kind),
        html("ul", { class: "chips" }, inOrder(kind).map((value) => judgedChip(kind, value, judge))),
        adder(kind, shown.choices[kind]),
      );
    replace(body, Object.keys(KINDS).map(section));
  }

  const card = html("div", { class: "card corrections" }, body, message, saved);
  attempt(load);
  return card;
}
