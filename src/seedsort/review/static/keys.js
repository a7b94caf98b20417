// The keyboard.
import * as coding from "./coding.js";
import { byId, isTyping } from "./dom.js";
import { redo, undo } from "./history.js";
import { currentText, state } from "./state.js";

const SENTIMENT_KEYS = { "+": "positive", "=": "positive", 0: "neutral", "-": "negative" };
const MOVES = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const ON_THE_PAGE = { u: undo, r: redo, f: () => byId("search")?.focus() };
const ON_A_TEXT = {
  Enter: coding.confirm,
  "/": coding.chooseByName,
  n: coding.chooseNone,
  s: coding.skip,
  Delete: coding.uncorrect,
  Backspace: coding.uncorrect,
  x: () => coding.toggleSelected(state.at),
  a: coding.selectListed,
  Escape: coding.selectNone,
  ArrowLeft: () => coding.movePart(-1),
  ArrowRight: () => coding.movePart(1),
};

export function onKey(event) {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key in MOVES) action(); // a held key must not code a run of texts
}

function actionOf({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  if (!key || altKey || target.closest("dialog")) return null;
  if (isTyping()) return key === "ArrowDown" && target.id === "search" ? () => coding.moveTo(state.at) : null;
  const name = key.length === 1 ? key.toLowerCase() : key;
  if (ctrlKey || metaKey) return { z: shiftKey ? redo : undo, y: redo }[name];
  if (key === "Enter" && target.closest("button, a, summary")) return null;
  if (name in ON_THE_PAGE || !currentText()) return ON_THE_PAGE[name];
  if (name in MOVES) return () => coding.moveTo(state.at + MOVES[name]);
  if (/^[1-9]$/.test(key)) return () => coding.choose(coding.numbered()[key - 1]);
  if (key in SENTIMENT_KEYS && state.summary.sentiment) return () => coding.setSentiment(SENTIMENT_KEYS[key]);
  return ON_A_TEXT[name];
}
