// The open view: its heading, what stands above its texts, and the texts.
import { categoryActions, categoryPanel } from "./category.js";
import { h } from "./dom.js";
import { filters } from "./filters.js";
import { VIEWS } from "./nav.js";
import { addCategory, reassign } from "./organising.js";
import { button, counted, listed, number } from "./parts.js";
import { progress } from "./progress.js";
import { categoryNamed, isRound, state } from "./state.js";
import { edit } from "./sync.js";
import { textList } from "./texts.js";
import { splitForm, themeCards } from "./themes.js";

function titles(category) {
  const { view, category: name } = state.query;
  if (Object.hasOwn(VIEWS, view)) return VIEWS[view];
  if (!category) return [name ?? view, "There is no such category now."];
  if (view === "split") return [`Split ${name}`, "It becomes the group of its parts. Clear a name to leave a theme out."];
  return [name, `${category.isGroup ? "A group. The texts of its categories" : "Its texts"}, least sure first.`];
}

const unknownName = ([name, count]) =>
  h(
    "div.basis.caution.unknown",
    { key: name },
    h("span", null, `“${name}” is not a category that a text can be given, so this is kept but not used: ${counted(count, "correction")}.`),
    !categoryNamed(name) && button("Add it", () => addCategory(name, [])),
    button("Move to…", () => reassign(name)),
    button("Remove", () => edit("reassign", name, "")),
  );

const move = ([from, to, count]) =>
  h("p.move", null, h("span.count", null, number(count)), h("bdi", null, listed(from)), h("span.quiet", null, "→"), h("bdi", null, listed(to)));

function advice(category) {
  const { view } = state.query;
  const { notes, themes, moves } = state.advice ?? {};
  return h(
    "div#advice",
    null,
    isRound() && progress(),
    view === "category" && category?.isInFile && categoryPanel(category),
    notes?.map((note) => h("p.basis.caution", null, note)),
    !state.advice && ["themes", "leftovers", "split"].includes(view) && h("p.lead", null, "Finding themes…"),
    themes && (view === "split" ? category && splitForm(category, themes) : themeCards(themes)),
    moves?.map(move),
  );
}

export function main() {
  const { summary, query } = state;
  const category = categoryNamed(query.category);
  const [heading, lead] = titles(category);
  const hasTexts = !["themes", "split"].includes(query.view);
  return h(
    "main",
    null,
    summary.unknown.map(unknownName),
    h("div.headline", null, h("h1", null, h("bdi", null, heading)), query.view === "category" && category?.isInFile && categoryActions(category)),
    h("p#lead.lead", null, lead, !summary.isSorted && ` Sorting starts once there ${summary.multiLabel ? "is a category" : "are two categories"}.`),
    advice(category),
    hasTexts && !isRound() && filters(),
    hasTexts && textList(),
    h(
      "footer",
      null,
      h("p", null, "Every change is saved at once to ", h("bdi", null, summary.files.join(" and ")), ". This command gives the same result as Export:"),
      h("code#command", null, summary.command),
    ),
  );
}
