// Search and filters. They are part of the address.
import { go } from "./address.js";
import { h } from "./dom.js";
import { field, form } from "./parts.js";
import { state } from "./state.js";

const SEARCHES = [["", "by word"], ["meaning", "by meaning"]];
const CONFIDENCES = [["", "Any confidence"], ["low", "Under 60%"], ["middle", "60% to 90%"], ["high", "90% or more"]];

function apply(fields) {
  const query = { ...state.query, ...Object.fromEntries([...fields].filter(({ name }) => name).map(({ name, value }) => [name, value])) };
  go(query.column === (state.query.column ?? "") ? query : { ...query, value: "" });
}

const onchange = ({ target }) => apply(target.form.elements);

function select(name, label, options) {
  const option = ([value, text]) => h("option", { key: value, value }, text);
  return h("select", { name, "aria-label": label, value: state.query[name] ?? "", onchange }, options.map(option));
}

export function filters() {
  const { query, summary } = state;
  const each = (names) => names.map((name) => [name, name]);
  return form(
    "#filters",
    apply,
    field("search", "Search", { id: "search", type: "search", value: query.search ?? "" }),
    select("by", "How to search", SEARCHES),
    h("button", null, "Find"),
    query.view !== "category" && select("category", "Category", [["", "Any category"], ...each(summary.categories.map(({ name }) => name))]),
    select("confidence", "Confidence", CONFIDENCES),
    summary.columns.length > 0 && select("column", "Column", [["", "Any column"], ...each(summary.columns)]),
    query.column && field("value", "Its value", { list: "values", value: query.value ?? "", onchange }),
    h("datalist#values", null, state.values.map((value) => h("option", { value }))),
  );
}
