// How it is going: the accuracy by the user's own checks, and whether more checking still pays.
import { h } from "./dom.js";
import { counted, number, percent } from "./parts.js";
import { state } from "./state.js";

const figure = (id, title, value, note) =>
  h("div", { id }, h("h4", null, title), h("strong", null, value), h("span.quiet", null, note));

function accuracyFigure({ accuracy, unsure }) {
  const hard = unsure.checked ? ` Of the unsure texts, it had ${number(unsure.right)} of ${number(unsure.checked)}.` : "";
  if (!accuracy) return figure("accuracy", "Accuracy", "Not known yet", `It shows after five random checks.${hard}`);
  const { right, checked, low, high } = accuracy;
  const note = `It had ${right} of ${counted(checked, "random check")} right.`;
  return figure("accuracy", "Accuracy", `Probably ${percent(low)} to ${percent(high)}`, note + hard);
}

function payoffFigure({ payoff }) {
  if (!payoff) return figure("payoff", "More checking", "Not known yet", "It shows after 25 corrections with the same categories.");
  const moved = `${(100 * payoff.moved).toFixed(1)}%`;
  const note = `Your last ${counted(payoff.corrections, "correction")} moved ${moved} of the other texts.`;
  return figure("payoff", "More checking", payoff.pays ? "Still pays" : "Gains little", note);
}

export const progress = () => h("div#progress", null, accuracyFigure(state.summary.progress), payoffFigure(state.summary.progress));
