// What takes the place of results when there are none, or when they cannot be had.

import { knownToken, rememberToken } from "./api.js";
import { html, withCode } from "./dom.js";

export function notice(title, text, ...actions) {
  return html(
    "section",
    { class: "notice" },
    html("img", { src: "page/icon.svg", alt: "" }),
    html("h2", {}, title),
    html("p", {}, withCode(text)),
    html("div", { class: "actions" }, actions),
  );
}

export const asToken = (typed) => typed.replace(/[^!-~]/g, "");

function tokenForm(retry) {
  const field = html("input", { type: "password", "aria-label": "Token", required: true, "data-key": "token" });
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(asToken(field.value));
    retry();
  };
  return html("form", { onsubmit }, field, html("button", { class: "button" }, "Continue"));
}

const UNAVAILABLE = {
  not_enriched: "This index is not enriched yet",
  no_index: "This index is gone",
  engine: "The search engine is unavailable",
};

export function failure({ status, detail, reason }, retry) {
  if (status === 401) {
    const title = knownToken() ? "That token was refused" : "This service needs a token";
    return notice(title, "Enter the one that it was started with.", tokenForm(retry));
  }
  if (status >= 400 && status < 500) {
    return notice("That cannot be shown", detail, html("a", { class: "button", href: "?" }, "Start again"));
  }
  const title = UNAVAILABLE[reason] ?? "The service is not answering";
  const again = html("button", { class: "button", onclick: retry, "data-key": "retry" }, "Try now");
  const text = `${detail ?? "Check that `aboutness serve` is running."} This page will keep trying.`;
  return html("div", { role: "alert" }, notice(title, text, again));
}
