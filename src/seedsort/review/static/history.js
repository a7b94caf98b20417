// Undo and redo of this tab's own changes.
import { goInstead } from "./address.js";
import { moveTo } from "./coding.js";
import { saved } from "./server.js";
import { state } from "./state.js";
import { edit } from "./sync.js";

export const undo = () => reverse("undo");
export const redo = () => reverse("redo");

async function reverse(direction) {
  await saved();
  const outcome = await edit(direction);
  if (!outcome) return;
  followRenaming(outcome);
  // The focus stays on a button, so that Enter presses it again.
  const focus = !document.activeElement.matches("button");
  moveTo(state.texts?.findIndex(({ id }) => outcome.ids.includes(id)), { focus });
}

export function followRenaming({ renamed }) {
  for (const [old, category] of renamed) if (state.query.category === old) goInstead({ ...state.query, category });
}
