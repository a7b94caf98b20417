// The bar at the top: what was done last, undo and export, and whatever went wrong.
import { h } from "./dom.js";
import { redo, undo } from "./history.js";
import { button, counted } from "./parts.js";
import { request, saved } from "./server.js";
import { state, update } from "./state.js";

async function download() {
  await saved();
  const href = URL.createObjectURL(await (await request("/export")).blob());
  Object.assign(document.createElement("a"), { href, download: "sorted.csv" }).click();
  URL.revokeObjectURL(href);
  update({ error: null });
}

function progress({ isFitting, revision, isSorted, moved }) {
  if (state.unsaved) return "Saving…";
  if (isFitting) return "Refitting…";
  return revision && isSorted ? `${counted(moved, "text")} moved in this round.` : "";
}

// A disabled button would lose the focus, and the next Enter would confirm a text.
const step = (id, label, title, act) => button(label, () => title && act(), { id, title, "aria-disabled": !title });

export function top() {
  const { summary, isMenuOpen } = state;
  const error = state.offline ?? state.error ?? summary.failure;
  return h(
    "header.top",
    null,
    button("Menu", () => update({ isMenuOpen: !isMenuOpen }), { id: "menu", "aria-expanded": isMenuOpen }),
    h("div.title", null, h("strong", null, "Review"), h("bdi.quiet", null, `${summary.source} · ${counted(summary.rows, "text")}`)),
    h("p#status.quiet", { role: "status" }, `${state.said} ${progress(summary)}`.trim()),
    step("undo", "Undo", summary.undo, undo),
    step("redo", "Redo", summary.redo, redo),
    h("button#export.primary", { onclick: () => download().catch(({ message }) => update({ error: message })) }, "Export"),
    error && h("p#error.basis.caution", { role: "alert" }, error),
  );
}
