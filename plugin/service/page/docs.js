// The API's reference, drawn from its OpenAPI description, with a form to try each route.

import { send } from "./api.js";
import { html, withCode } from "./dom.js";
import { failure, notice } from "./notices.js";

const routes = document.getElementById("routes");

function field({ name, required, description, schema }) {
  const placeholder = String(schema.default ?? "");
  return html(
    "label",
    {},
    html("code", {}, name),
    html("input", { name, required, placeholder }),
    html("span", { class: "quiet" }, withCode(description)),
  );
}

async function attempt(form, path, method, output) {
  const { body, ...parameters } = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  const url = `.${path}?${new URLSearchParams(parameters)}`.replace(/\?$/, "");
  const response = await send(url, { method, body, headers: { "content-type": "application/json" } });
  if (response.status === 401) return askForToken();
  const isJson = response.headers.get("content-type")?.includes("json");
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  output.textContent = `${method} ${url.slice(1)}\n${response.status}\n\n${text}`;
}

function route(path, method, { description, parameters = [], requestBody }) {
  const example = requestBody && JSON.stringify(requestBody.content["application/json"].example ?? {}, null, 2);
  const output = html("pre", { tabindex: "0" });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(event.target, path, method, output).catch(() => (output.textContent = "The service is not answering."));
  };
  return html(
    "details",
    { class: "card" },
    html("summary", {}, html("b", {}, method), html("code", {}, path), html("p", { class: "quiet" }, withCode(description))),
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

const askForToken = () => routes.replaceChildren(failure({ status: 401 }, draw));

async function draw() {
  const [described, status] = await Promise.all([send("openapi.json"), send("api/status")]);
  if (status.status === 401) return askForToken();
  const cards = Object.entries((await described.json()).paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => route(path, method.toUpperCase(), operation)),
  );
  routes.replaceChildren(...cards);
}

draw().catch(() => routes.replaceChildren(notice("The service is not answering", "Reload this page to try again.")));
