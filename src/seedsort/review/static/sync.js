// Keep the state in step with the server, which other tabs and editors change too.
import { readAddress } from "./address.js";
import { byId, isTyping } from "./dom.js";
import { ask, saved, send } from "./server.js";
import { isRound, NEW_LIST, state, update } from "./state.js";

const POLL_MILLISECONDS = { fitting: 250, idle: 1500 };
const WITHOUT_TEXTS = ["themes", "split"];

let opened = 0; // counts openings of a list, so that a late answer for an earlier one is dropped
let sent = 0; // counts edits, likewise
let shownAt = -1; // the revisions of the texts' answers and of the advice
let advisedAt = -1;
let awaitsNewList = false;
let syncing = Promise.resolve();

/** Show the view that the address names. */
export async function open() {
  const query = { view: "all", ...readAddress() };
  const isSameView = query.view === state.query.view && query.category === state.query.category;
  opened += 1;
  update({ ...NEW_LIST, query, advice: isSameView ? state.advice : null, isMenuOpen: false, error: null });
  await saved();
  await Promise.all([loadTexts(), isSameView || loadAdvice(), query.column && loadValues(query.column)]);
}

export async function loadTexts({ more = false } = {}) {
  const asked = more ? opened : ++opened;
  if (WITHOUT_TEXTS.includes(state.query.view)) return update({ texts: [] });
  const without = isRound() ? [...state.skipped] : more ? state.texts.map(({ id }) => id) : [];
  const { revision, texts, ...counts } = await ask("texts", state.query, without);
  if (asked !== opened) return;
  const listed = new Set(more ? state.texts.map(({ id }) => id) : []);
  shownAt = Math.min(more ? shownAt : revision, revision);
  if (more) update({ ...counts, texts: [...state.texts, ...texts.filter(({ id }) => !listed.has(id))] });
  else update({ ...NEW_LIST, ...counts, texts, listedAt: revision });
}

async function loadAdvice() {
  const { view, category } = state.query;
  advisedAt = state.summary.revision;
  const advice = await ask("advice", state.query).catch((error) => ({ notes: [error.message] }));
  if (view === state.query.view && category === state.query.category) update({ advice });
}

async function loadValues(column) {
  update({ values: await ask("column_values", column) });
}

/** Resolves to the change's outcome, or to null if it was refused. */
export async function edit(name, ...values) {
  sent += 1;
  update({ unsaved: state.unsaved + 1, error: null });
  const outcome = await send(name, ...values).catch((error) => (update({ error: error.message }), null));
  shownAt = -1;
  const verb = { undo: "Undid: ", redo: "Redid: " }[name] ?? "";
  update({ unsaved: state.unsaved - 1, said: outcome ? `${verb}${outcome.title}.` : "Not saved." });
  if (outcome && !outcome.ids.length) awaitsNewList = true;
  if (!state.unsaved) await sync();
  return outcome;
}

export function sync() {
  syncing = syncing.then(catchUp).then(
    () => state.offline && update({ offline: null }),
    (error) => update({ offline: error.message }),
  );
  return syncing;
}

async function catchUp() {
  const summary = await ask("summary");
  if (JSON.stringify(summary) !== JSON.stringify(state.summary)) update({ summary });
  if (!state.texts || state.unsaved) return;
  // Only the user's own change of the categories may replace the list: Enter must act on the text that was read.
  const reloads = awaitsNewList && !summary.isFitting && !state.touched;
  if (!summary.isFitting) awaitsNewList = false;
  if (reloads) await loadTexts();
  else if (shownAt !== summary.revision) await refreshTexts();
  if (advisedAt !== summary.revision && !summary.isFitting && !isNamingThemes()) loadAdvice();
}

function isNamingThemes() {
  const { view } = state.query;
  return WITHOUT_TEXTS.includes(view) || (view === "leftovers" && isTyping() && byId("advice").matches(":focus-within"));
}

/** In place. Each text keeps its numbered choices, so that no key changes its meaning under the user's finger. */
async function refreshTexts() {
  const listing = () => [opened, sent, state.texts?.length].join();
  const asked = listing();
  const { revision, texts } = await ask("texts_again", state.texts.map(({ id }) => id));
  if (asked !== listing()) return;
  shownAt = revision;
  update({ texts: state.texts.map((old, place) => ({ ...texts[place], likeliest: old.likeliest })) });
}

export async function refitted() {
  await saved();
  await sync();
  while (state.summary.isFitting && !state.offline) await pause().then(sync);
}

export async function keepInStep() {
  for (;;) await pause().then(() => document.hidden || sync());
}

function pause() {
  const milliseconds = POLL_MILLISECONDS[state.summary.isFitting ? "fitting" : "idle"];
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
