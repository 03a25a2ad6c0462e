// The API's reference, drawn from its OpenAPI description, with a form to try each route.

import { rememberToken, send } from "./api.js";
import { html } from "./dom.js";

function field({ name, required, description, schema }) {
  const placeholder = String(schema.default ?? "");
  return html(
    "label",
    {},
    html("code", {}, name),
    html("input", { name, required, placeholder }),
    html("span", { class: "quiet" }, description),
  );
}

async function attempt(form, path, method, output) {
  const { body, ...parameters } = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  const url = `.${path}?${new URLSearchParams(parameters)}`.replace(/\?$/, "");
  const response = await send(url, { method, body, headers: { "content-type": "application/json" } });
  const isJson = response.headers.get("content-type")?.includes("json");
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  output.textContent = `${method} ${url.slice(1)}\n${response.status}\n\n${text}`;
  if (response.status === 401) rememberToken(prompt("This service needs a token.") ?? "");
}

function route(path, method, { description, parameters = [], requestBody }) {
  const example = JSON.stringify(requestBody?.content["application/json"].example, null, 2);
  const output = html("pre", { tabindex: "0" });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(event.target, path, method, output).catch(() => (output.textContent = "The service is not answering."));
  };
  return html(
    "details",
    { class: "card" },
    html("summary", {}, html("b", {}, method), html("code", {}, path), html("p", { class: "quiet" }, description)),
    html(
      "form",
      { onsubmit },
      parameters.map(field),
      example && html("textarea", { name: "body", rows: 5, "aria-label": "Body" }, example),
      html("button", { class: "button" }, "Send"),
    ),
    output,
  );
}

const { paths } = await (await fetch("openapi.json")).json();
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    document.querySelector("main").append(route(path, method.toUpperCase(), operation));
  }
}
