// What the user does to categories.
import { go, goInstead } from "./address.js";
import { followRenaming } from "./history.js";
import { pick } from "./picker.js";
import { state } from "./state.js";
import { edit } from "./sync.js";

const NO_GROUP = "(no group)";

export const addCategory = (name, seeds) => edit("add_category", name.trim(), seeds);

export function rename(name) {
  const save = async (typed) => followRenaming((await edit("rename", name, typed)) ?? { renamed: [] });
  pick(`Rename ${name} to`, [], save, { isOpenEnded: true });
}

export function merge(name) {
  const others = state.summary.categories.filter((one) => one.isInFile && !one.isGroup && one.name !== name);
  const save = async (category) => (await edit("merge", name, category)) && goInstead({ view: "category", category });
  pick(`Merge ${name} into`, others.map((one) => one.name), save);
}

export function nest({ name, group }) {
  const groups = state.summary.categories.filter((one) => one.isGroup && ![name, group].includes(one.name));
  const names = [...groups.map((one) => one.name), ...(group ? [NO_GROUP] : [])];
  const save = (chosen) => edit("nest", name, chosen === NO_GROUP ? "" : chosen);
  pick(`Put ${name} in a group, old or new`, names, save, { isOpenEnded: true });
}

/** Undo lasts only for this run, so corrections are not deleted unasked. */
export async function remove({ name, corrections }) {
  const question = `Delete ${name}, and the corrections that give it (${corrections})? Merging would keep them.`;
  if ((!corrections || confirm(question)) && (await edit("delete", name))) goInstead({ view: "all" });
}

/** Its corrections go to the nearest part, so the user is shown where each went. */
export async function split({ name, corrections }, parts) {
  if (await edit("split", name, parts)) go({ view: corrections ? "corrected" : "category", category: name });
}

export function reassign(name) {
  pick(`Move the corrections of ${name} to`, state.summary.choices, (chosen) => edit("reassign", name, chosen));
}
