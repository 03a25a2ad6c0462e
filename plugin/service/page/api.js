// Calls to the service. The token, where one is needed, lasts as long as the tab.

export const rememberToken = (token) => sessionStorage.setItem("token", token);

export const knownToken = () => sessionStorage.getItem("token");

export function send(url, options = {}) {
  const token = knownToken();
  const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }) };
  return fetch(url, { ...options, headers });
}

/** The route's JSON. A failure is thrown as `{status, detail, reason}`, with status 0 when nothing answered. */
export async function get(route, parameters = {}, signal = undefined) {
  const response = await send(`api/${route}?${new URLSearchParams(parameters)}`, { signal }).catch(() => null);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body !== undefined) return body;
  throw { status: response?.status ?? 0, detail: body?.detail, reason: body?.reason };
}

/** Whether the same request may succeed later. */
export const isPassing = ({ status }) => !status || status >= 500;

/** Makes a source of abort signals where taking a new one cancels the request that had the last. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
