// Start the page, and draw it whenever its state changes.
import { readAddress } from "./address.js";
import { byId, draw, h, isTyping } from "./dom.js";
import { onKey } from "./keys.js";
import { main } from "./main.js";
import { nav } from "./nav.js";
import { picker } from "./picker.js";
import { ask } from "./server.js";
import { onUpdate, state, update } from "./state.js";
import { keepInStep, open, sync } from "./sync.js";
import { top } from "./top.js";

let isDrawing = false;

function redraw() {
  if (isDrawing) return queueMicrotask(redraw); // a field that is removed saves its text, which updates the state
  const field = isTyping() && !document.activeElement.closest("dialog") && document.activeElement;
  isDrawing = true;
  try {
    draw(document.body, [top(), h("div.layout", null, nav(), main()), picker()]);
  } finally {
    isDrawing = false;
  }
  // If a field goes while one types in it, the next letters must not act as shortcuts.
  if (field && !field.isConnected) byId("search")?.focus({ preventScroll: true });
}

// The first click moves what is under the pointer, so the second would code the next text or drop the next seed.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("main :is(button, li), dialog button")) return;
  event.preventDefault();
  event.stopPropagation();
}

update({ summary: await ask("summary") });
if (!readAddress().view) history.replaceState(null, "", `#view=${state.summary.isSorted ? "check" : "themes"}`);
onUpdate(redraw);
addEventListener("unhandledrejection", (event) => update({ error: event.reason.message }));
addEventListener("beforeunload", (event) => state.unsaved && event.preventDefault());
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("keydown", onKey);
addEventListener("focus", sync);
addEventListener("hashchange", () => {
  if (readAddress().view !== state.query.view) scrollTo(0, 0);
  open();
});
keepInStep();
open();
