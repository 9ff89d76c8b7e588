// Requests to the server, which counts code points where JavaScript counts UTF-16 units.

import { byId, stored } from "./dom.js";
import { say } from "./strings.js";

const key = stored("key", "sessionStorage");

export async function checkText(text, options, signal) {
  const body = JSON.stringify({ text: text.toWellFormed(), ...options });
  const answer = await (await post("api/check", body, "application/json", signal)).json();
  return { ...answer, edits: inUnits(text, answer.edits) };
}

export async function checkFile(file, options, signal) {
  const answer = await (await postFile("api/file/check", file, options, signal)).json();
  return { ...answer, edits: inUnits(answer.text, answer.edits) };
}

export async function fixFile(file, options, skipped) {
  const skip = skipped.map((edit) => edit.id);
  return (await postFile("api/file/fix", file, { ...options, skip })).blob();
}

function postFile(path, file, options, signal) {
  const query = new URLSearchParams({ name: file.name });
  for (const [name, values] of Object.entries(options)) {
    for (const value of [values ?? []].flat()) query.append(name, value);
  }
  return post(`${path}?${query}`, file.bytes, "application/octet-stream", signal);
}

async function post(url, body, type, signal) {
  const headers = { "Content-Type": type };
  if (key.get()) headers.Authorization = `Bearer ${key.get()}`;
  const response = await fetch(url, { method: "POST", body, headers, signal }).catch(() => {
    throw new Error(say("offline"));
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForKey())) return post(url, body, type, signal);
  const { error } = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  throw new Error(say("refused", error));
}

async function askForKey() {
  const dialog = byId("unlock");
  const input = byId("key");
  input.value = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (input.validity.valid) key.set(input.value);
  return input.validity.valid;
}

/** `id` keeps the start as the server counts it. */
function inUnits(text, edits) {
  let points = 0;
  let units = 0;
  const advance = (offset) => {
    for (; points < offset; points++) units += text.codePointAt(units) > 0xffff ? 2 : 1;
    return units;
  };
  return edits.map((edit) => ({
    ...edit,
    id: edit.start,
    start: advance(edit.start),
    end: advance(edit.end),
  }));
}
