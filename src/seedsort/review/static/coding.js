// What the user does to texts. It applies to the selection, or else to the current text.
import { byId } from "./dom.js";
import { pick } from "./picker.js";
import { ask, send } from "./server.js";
import { currentText, isRound, NEW_LIST, state, update } from "./state.js";
import { edit, loadTexts, refitted } from "./sync.js";

const NUMBER_KEYS = 9;

/** The categories of the keys 1 to 9. While all can have a number, each keeps it from text to text. */
export function numbered() {
  const { choices } = state.summary;
  if (choices.length <= NUMBER_KEYS) return choices;
  if (state.selected.size || !currentText()?.likeliest.length) return choices.slice(0, NUMBER_KEYS);
  return currentText().likeliest.filter((name) => choices.includes(name));
}

export const has = (text, name) => text.answer.some(([one]) => one === name);

export function allHave(name) {
  const ids = new Set(targets());
  return state.texts.every((text) => !ids.has(text.id) || has(text, name));
}

/** The current text's category that a sentiment is for. */
export const activePart = (text) => (has(text, state.part) ? state.part : text.answer[0]?.[0]);

const targets = () => (state.selected.size ? [...state.selected] : currentText() ? [currentText().id] : []);

export function moveTo(place, { focus = true } = {}) {
  if (!state.texts?.[place]) return;
  update({ at: place, part: place === state.at ? state.part : null, touched: true });
  const element = byId("texts").children[place];
  if (focus) element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "nearest" });
}

export function movePart(step) {
  const names = currentText().answer.map(([name]) => name);
  update({ part: names.at((names.indexOf(activePart(currentText())) + step) % names.length) });
}

export function choose(name) {
  if (!name) return;
  const text = currentText();
  if (!state.summary.multiLabel) return save(["code", [[name, ""]]], [[name, ""]], !state.summary.sentiment);
  if (state.selected.size) return save(["mark", name, !allHave(name)]);
  const answer = has(text, name) ? text.answer.filter(([one]) => one !== name) : [...text.answer, [name, ""]];
  update({ part: name });
  return save(["code", answer.map(([one]) => [one, ""])], answer);
}

export function chooseByName() {
  pick(state.summary.multiLabel ? "Add or remove a category" : "Choose a category", state.summary.choices, choose);
}

export function chooseNone() {
  if (state.summary.multiLabel) save(["code", []], [], true);
}

export function confirm() {
  if (state.selected.size) return save(["confirm"], null, true);
  const { answer } = currentText();
  if (answer.length || state.summary.multiLabel) save(["code", answer], answer, true);
}

export function setSentiment(tone, name = activePart(currentText())) {
  if (state.selected.size) return save(["set_sentiment", state.query.category ?? "", tone]);
  if (!name) return;
  update({ part: name });
  save(["set_sentiment", name, tone], currentText().answer.map(([one, old]) => [one, one === name ? tone : old]));
}

export function uncorrect() {
  save(["uncorrect"]);
}

export function skip() {
  update({ skipped: new Set(state.skipped).add(currentText().id) });
  advance();
}

/** `answer` is shown at once, so that the next key builds on it. The server's own follows, or else `stored` returns. */
async function save([name, ...values], answer = null, isDone = false) {
  if (state.selecting) await state.selecting;
  const [ids, place, query, isBulk] = [targets(), state.at, state.query, state.selected.size > 0];
  const show = (text) => (answer && ids.includes(text.id) ? { ...text, answer, isCorrected: true, stored: text.stored ?? text } : text);
  update({ texts: state.texts.map(show), touched: true, selected: isDone ? new Set() : state.selected });
  const saving = edit(name, ids, ...values);
  if (!isBulk && isDone) advance(saving);
  else if (!isBulk) moveTo(place);
  if ((await saving) || !state.texts) return;
  update({ texts: state.texts.map((text) => (ids.includes(text.id) && text.stored) || text) });
  if (isBulk && query === state.query) update({ selected: new Set(ids) });
  else if (state.texts[place]?.id === ids[0]) moveTo(place);
}

async function advance(saving = true) {
  const { at, texts, query } = state;
  moveTo(Math.min(at + 1, texts.length - 1));
  if (at === texts.length - 1 && (await saving) && query === state.query && state.texts) await next();
}

/** More of the list, or the next round, which is chosen by a fit that knows this round's answers. */
export async function next() {
  const { query, texts } = state;
  if (!isRound()) return state.more && loadTexts({ more: true }).then(() => moveTo(texts.length));
  update(NEW_LIST);
  await refitted();
  await send("end_round");
  if (query !== state.query) return;
  await loadTexts();
  scrollTo(0, 0);
}

/** With `isRange`, all from the current text to this one. */
export function toggleSelected(place, isRange = false) {
  const [selected, ends] = [new Set(state.selected), [isRange ? state.at : place, place].sort((a, b) => a - b)];
  const act = !isRange && selected.has(state.texts[place].id) ? "delete" : "add";
  for (const { id } of state.texts.slice(ends[0], ends[1] + 1)) selected[act](id);
  update({ selected });
  moveTo(place);
}

export const selectListed = () => update({ selected: new Set(state.texts.map(({ id }) => id)), touched: true });
export const selectNone = () => update({ selected: new Set() });

export async function selectAllMatches() {
  const { query } = state;
  const select = (ids) => query === state.query && update({ selected: new Set(ids), touched: true });
  update({ selecting: ask("matching_ids", query).then(select).finally(() => update({ selecting: null })) });
}
