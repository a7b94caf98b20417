// The list of texts, with the choices for the current one or for the selection.
import * as coding from "./coding.js";
import { h } from "./dom.js";
import { button, counted, listed, number, percent } from "./parts.js";
import { isRound, state } from "./state.js";
import { loadTexts } from "./sync.js";

const SIGNS = { positive: "+", neutral: "0", negative: "−" };

const key = (name) => h("kbd", null, name);
const action = (name, label, act, attributes) => button([key(name), " ", h("bdi.name", null, label)], () => act(), attributes);

function choices(canUncorrect) {
  const { multiLabel, choices: names } = state.summary;
  const numbered = coding.numbered();
  const choice = (name, place) =>
    action(`${place + 1}`, name, () => coding.choose(name), { key: name, "aria-pressed": coding.allHave(name) });
  return h(
    "div.choices",
    null,
    h("span.numbered", null, numbered.map(choice)),
    names.length > numbered.length && action("/", "another…", coding.chooseByName),
    h(
      "span.others",
      null,
      action("Enter", "Right", coding.confirm),
      multiLabel && action("N", "None applies", coding.chooseNone),
      !state.selected.size && action("S", "Skip", coding.skip),
      canUncorrect && action("Del", "Remove correction", coding.uncorrect),
    ),
  );
}

function sentiments(name, current, isActive) {
  const choice = ([tone, sign]) =>
    action(sign, tone, () => coding.setSentiment(tone, name), { "aria-pressed": tone === current, "aria-label": `${name}: ${tone}` });
  return h("div.choices.sentiments", { key: name, "aria-current": isActive }, h("bdi.about", null, name), Object.entries(SIGNS).map(choice));
}

function verdict({ id, answer, isCorrected, confidence, was, copies }) {
  const details = [
    state.skipped.has(id) && !isCorrected && "skipped",
    !isCorrected && confidence !== null && `${percent(confidence)} sure`,
    was && `was ${listed(was)}`,
    copies > 1 && `${number(copies)} rows`,
  ];
  const part = ([name, tone]) => h("div", { key: name }, h("bdi.name", null, name), tone && h("span.tone", { "data-tone": tone }, tone));
  const parts = (answer.length ? answer : [["no category"]]).map(part);
  return h(isCorrected ? "div.verdict.corrected" : "div.verdict", null, parts, h("small", null, details.filter(Boolean).join(" · ")));
}

function item(text, place) {
  const isCurrent = place === state.at;
  const onclick = ({ target, shiftKey }) => {
    if (target.matches("input")) coding.toggleSelected(place, shiftKey);
    else if (!target.closest("button") && !isCurrent) coding.moveTo(place);
  };
  const controls = () => [
    choices(text.isCorrected),
    state.summary.sentiment && text.answer.map(([name, tone]) => sentiments(name, tone, name === coding.activePart(text))),
  ];
  return h(
    "li",
    { key: text.id, tabindex: -1, "aria-current": isCurrent, onclick },
    h("input", { type: "checkbox", "aria-label": "Select", checked: state.selected.has(text.id) }),
    h("p.said", { dir: "auto" }, text.text),
    verdict(text),
    isCurrent && !state.selected.size && controls(),
  );
}

function selection() {
  const { selected, total, query, summary } = state;
  return h(
    "div#selection",
    null,
    h(
      "div.choices",
      null,
      h("strong", null, `${counted(selected.size, "text")} selected`),
      !isRound() && selected.size < total && button(`Select all ${number(total)}`, coding.selectAllMatches),
      action("Esc", "Select none", coding.selectNone),
    ),
    choices(true),
    summary.sentiment && sentiments(query.category || "all their categories"),
  );
}

function heading() {
  const { texts, total, selected, listedAt, summary } = state;
  const isStale = texts && !isRound() && !summary.isFitting && listedAt < summary.revision;
  const onclick = selected.size ? coding.selectNone : coding.selectListed;
  return h(
    "div.keys.lead",
    null,
    h("input#all", { type: "checkbox", "aria-label": "Select the listed texts", checked: selected.size > 0, onclick: () => texts && onclick() }),
    h("h4#total", null, texts ? (total ? counted(total, "text") : "No texts") : "Loading…"),
    isStale && button("List again", () => loadTexts()),
    h("span", null, key("↑"), " ", key("↓"), " move"),
    summary.multiLabel && summary.sentiment && h("span", null, key("←"), " ", key("→"), " category"),
    [["X", "select"], ["/", "by name"], ["U", "undo"], ["R", "redo"]].map(([name, does]) => h("span", null, key(name), ` ${does}`)),
  );
}

export function textList() {
  const { texts, more, selected } = state;
  return [
    heading(),
    h("ol#texts", null, texts?.map(item)),
    texts && (isRound() ? texts.length > 0 : more) && button(isRound() ? "Next texts" : "More texts", coding.next, { id: "more" }),
    selected.size > 0 && selection(),
  ];
}
