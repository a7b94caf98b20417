// The views and the categories, at the side.
import { addressOf } from "./address.js";
import { h } from "./dom.js";
import { addCategory } from "./organising.js";
import { field, form, number } from "./parts.js";
import { state, update } from "./state.js";

export const VIEWS = {
  check: ["To check", "Unsure texts that stand for many others, so each answer teaches the most, and a few at random."],
  spot: ["Spot check", "Texts drawn at random. Your answers show how accurate the sorting is."],
  all: ["All texts", "Search or filter them, then select many and code them at once."],
  themes: ["Themes", "What the texts are about. Name a theme to make it a category."],
  leftovers: ["Leftovers", "Texts that seem to fit no category. A theme among them can become one."],
  moved: ["Moved", "The texts that changed category in this round of checking."],
  corrected: ["Corrected", "The texts whose category you gave."],
};
const BEFORE_SORTING = ["themes", "all"];
const MANY_CATEGORIES = 20;

function link(query, name, ...rest) {
  const isOpen = query.view === state.query.view && (!query.category || query.category === state.query.category);
  // After a click the keys belong to the texts, not to the link.
  const onclick = ({ currentTarget }) => (currentTarget.blur(), update({ isMenuOpen: false }));
  return h("a.link", { key: name, href: addressOf(query), "aria-current": isOpen, onclick }, h("bdi.name", null, name), rest);
}

function categoryLink({ name, depth, isGroup, count, change }, largest) {
  const signed = change ? (change > 0 ? "+" : "−") + number(Math.abs(change)) : "";
  const figures = [
    h(change < 0 ? "span.change.fell" : "span.change", null, signed),
    h("span.count", null, number(count)),
    h("span.meter", { width: `${(100 * count) / largest}%` }),
  ];
  const shown = link({ view: "category", category: name }, name, !isGroup && figures);
  return h(isGroup ? "div.group" : "div", { key: name, "data-depth": Math.min(depth, 3) }, shown);
}

export function nav() {
  const { summary, nameFilter } = state;
  const largest = Math.max(1, ...summary.categories.map(({ count }) => count));
  const views = Object.entries(VIEWS)
    .filter(([view]) => summary.isSorted || BEFORE_SORTING.includes(view))
    .map(([view, [name]]) => link({ view }, name, h("span"), h("span.count", null, summary[view] && number(summary[view]))));
  const categories = summary.categories.filter(({ name }) => name.toLowerCase().includes(nameFilter.trim().toLowerCase()));
  const add = async ({ added }) => (await addCategory(added.value, [])) && added.form.reset();
  return h(
    "nav",
    { "aria-label": "Views", "data-open": state.isMenuOpen },
    h("div#views", null, views),
    h("h4", null, "Categories"),
    (summary.categories.length > MANY_CATEGORIES || nameFilter) &&
      field("find", "Find a category", { type: "search", oninput: ({ target }) => update({ nameFilter: target.value }) }),
    h("div#categories", null, categories.map((category) => categoryLink(category, largest))),
    form("#new", add, field("added", "Add a category", { required: true })),
  );
}
