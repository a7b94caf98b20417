// Themes, from which to make categories or the parts of one.
import { h } from "./dom.js";
import { addCategory, split } from "./organising.js";
import { counted, field, form } from "./parts.js";
import { state } from "./state.js";

const OWN_PARTS = [null, null];

const seedsOf = (theme, name) => theme?.seeds.filter((seed) => seed !== name) ?? [];

/** Whatever it was named. */
function categoryOf(theme) {
  const holds = ({ name, words }) => theme.seeds.every((seed) => seed === name || words.seeds.includes(seed));
  return state.summary.categories.find((category) => category.name === theme.name || (theme.seeds.length && holds(category)));
}

function card(theme, key, heading) {
  return h(
    "article",
    { key },
    heading,
    theme && h("ul.words", { "aria-label": "Its seeds" }, theme.seeds.map((seed) => h("li", null, seed))),
    theme?.typical.map((text) => h("blockquote", { dir: "auto" }, text)),
  );
}

const size = (theme) => theme && h("span.count.quiet", null, counted(theme.texts, "text"));

export function themeCards(themes) {
  const heading = (theme) => {
    const made = categoryOf(theme);
    if (made) return h("div.heading", null, h("bdi.made", null, made.name), size(theme));
    const add = ({ category }) => addCategory(category.value, seedsOf(theme, category.value.trim()));
    const name = field("category", "Name of the new category", { value: theme.name, required: true });
    return form(".heading", add, name, h("button", null, "Add category"), size(theme));
  };
  return h("div.themes", null, themes.map((theme) => card(theme, theme.name, heading(theme))));
}

export function splitForm(category, themes) {
  const parts = [...themes, ...OWN_PARTS];
  const submit = ({ part: inputs }) => {
    const names = [...inputs].map(({ value }) => value.trim());
    split(category, names.flatMap((name, place) => (name ? [[name, ...seedsOf(parts[place], name)]] : [])));
  };
  const heading = (theme) =>
    h("div.heading", null, field("part", theme ? "Left out" : "A part of your own", { value: theme?.name ?? "" }), size(theme));
  const follows = `Each of its ${counted(category.corrections, "correction")} goes to the part that is nearest in meaning.`;
  return form(
    "#split",
    submit,
    h("p", null, h("button.primary", null, "Split into the named parts"), " ", category.corrections > 0 && h("span.lead", null, follows)),
    h("div.themes", null, parts.map((theme, place) => card(theme, place, heading(theme)))),
  );
}
