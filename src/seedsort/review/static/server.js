// Requests to the session.

const STOPPED = "The server has stopped, so nothing more is saved. Start seedsort review again.";
const RESTARTED = "This tab is from an earlier run, so it saves nothing. Open the address that seedsort review printed.";

// Each tab has its own undo history. Its name is stored only while it reloads, or a duplicated tab would share it.
const tab = sessionStorage.getItem("tab") ?? crypto.randomUUID();
const access = new URLSearchParams({ token: new URLSearchParams(location.search).get("token"), tab });
addEventListener("pagehide", () => sessionStorage.setItem("tab", tab));
addEventListener("pageshow", () => sessionStorage.removeItem("tab"));
sessionStorage.removeItem("tab");

let edits = Promise.resolve();

export async function request(path, options) {
  const response = await fetch(`${path}?${access}`, options).catch(() => {
    throw new Error(STOPPED);
  });
  if (response.ok) return response;
  if (response.status === 403) throw new Error(RESTARTED);
  const refusal = await response.json().catch(() => ({ error: "That failed. The terminal says why." }));
  throw new Error(refusal.error);
}

export async function ask(name, ...values) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  return (await request(`/call/${name}`, options)).json();
}

/** Edits are sent one at a time, so that they are saved in the order in which they were made. */
export function send(name, ...values) {
  const sent = edits.then(() => ask(name, ...values));
  edits = sent.catch(() => {});
  return sent;
}

export const saved = () => edits;
