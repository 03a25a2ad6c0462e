// Calls to the service. The tokens, where they are needed, last as long as the tab.

export const rememberToken = (token) => sessionStorage.setItem("token", token);

export const knownToken = () => sessionStorage.getItem("token");

/** The `token` and `author` of whoever has signed in to edit, or null. */
export const editor = () => JSON.parse(sessionStorage.getItem("editor"));

export const rememberEditor = (who) => sessionStorage.setItem("editor", JSON.stringify(who));

export function send(url, options = {}) {
  const token = (url.includes("api/edit/") && editor()?.token) || knownToken();
  const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }) };
  return fetch(url, { ...options, headers });
}

/** The route's JSON. A failure is thrown as `{status, detail, reason}`, with status 0 when nothing answered. */
async function ask(url, options) {
  const response = await send(url, options).catch(() => null);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body !== undefined) return body;
  throw { status: response?.status ?? 0, detail: body?.detail, reason: body?.reason };
}

export const get = (route, parameters = {}, signal = undefined) =>
  ask(`api/${route}?${new URLSearchParams(parameters)}`, { signal });

export const post = (route, body = {}) =>
  ask(`api/${route}`, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } });

/** Changes something in the editor's name, unless another has since the revision `base`. */
export const change = (route, base, body) => post(`edit/${route}`, { ...body, base, author: editor()?.author ?? "" });

export function causeOf({ status, detail }) {
  if (status === 401) return "Your token is no longer taken. Sign in again, under Edit.";
  return detail ?? "The service is not answering. Check that it is running, then try again.";
}

/** Whether the same request may succeed later. */
export const isTransient = ({ status }) => !status || status >= 500;

/** Makes a source of abort signals where taking a new one cancels the request that had the last. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
