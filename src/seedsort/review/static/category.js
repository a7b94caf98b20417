// A category's own panel: its description and words, the seeds worth adding, and what can be done with it.
import { go } from "./address.js";
import { h } from "./dom.js";
import * as organising from "./organising.js";
import { button, counted, field, form, number } from "./parts.js";
import { state } from "./state.js";
import { edit } from "./sync.js";

const LISTS = {
  seeds: ["Seeds", "Add a word or phrase"],
  not: ["Not", "Add a word against it"],
  requires: ["Requires", "Add a word it needs"],
  examples: ["Examples", "Add a whole text"],
};
const FIRST_SUGGESTIONS = 6;

export function categoryActions(category) {
  const { name, isGroup } = category;
  return h(
    "div#actions",
    null,
    button("Rename", () => organising.rename(name)),
    !isGroup && button("Merge", () => organising.merge(name)),
    !isGroup && button("Split", () => go({ view: "split", category: name })),
    button("Group", () => organising.nest(category)),
    button("Delete", () => organising.remove(category)),
  );
}

export function categoryPanel(category) {
  const { name, words } = category;
  const suggested = (state.advice?.suggested ?? []).filter(({ seed }) => !words.seeds.includes(seed));
  const offers = (some) => h("div.suggested", null, some.map((one) => suggestion(name, one)));
  const rest = suggested.slice(FIRST_SUGGESTIONS);
  return h(
    "article.category",
    { key: name },
    h("div.row", null, h("h4", null, "Description"), h("div.details", null, detail(category, "description", "What belongs here"), detail(category, "code", "Code"))),
    Object.keys(LISTS).map((key) => (key !== "examples" || words.examples.length > 0) && wordList(category, key)),
    suggested.length > 0 &&
      h(
        "div.row",
        null,
        h("h4", null, "Worth adding"),
        h("div", null, offers(suggested.slice(0, FIRST_SUGGESTIONS)), rest.length > 0 && h("details", null, h("summary", null, "More"), offers(rest))),
      ),
  );
}

function detail(category, key, label) {
  const onchange = ({ target }) => edit("set_detail", category.name, key, target.value);
  return field(key, label, { value: category[key], onchange });
}

function wordList({ name, words }, key) {
  const [title, label] = LISTS[key];
  const chip = (word) =>
    h(
      "button.chip",
      { key: word, title: `Drop ${word}`, "aria-label": `Drop ${word}`, onclick: () => edit("drop_word", name, key, word) },
      h("bdi.name", null, word),
      h("span", null, " ×"),
    );
  const add = async ({ [key]: input }) => {
    const word = input.value.trim();
    input.value = "";
    if (!(await edit("add_word", name, key, word))) input.value ||= word;
  };
  const chips = h("div.chips", { "data-list": key }, words[key].map(chip), form("", add, field(key, label, { required: true })));
  return h("div.row", null, h("h4", null, title), chips);
}

function suggestion(name, { seed, texts, example, glimpse }) {
  return h(
    "button.suggestion",
    { key: seed, title: `In ${counted(texts, "text")}, such as: ${example}`, onclick: () => edit("add_word", name, "seeds", seed) },
    h("bdi.name", null, seed),
    h("span.count", null, number(texts)),
    h("span.example", { dir: "auto" }, glimpse),
  );
}
