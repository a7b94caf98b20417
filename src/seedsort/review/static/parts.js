// Wording and small elements that several parts of the page use.
import { h } from "./dom.js";

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const listed = (names) => names.join(", ") || "no category";

export const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);

export const field = (name, label, attributes) =>
  h("input", { name, "aria-label": label, placeholder: label, autocomplete: "off", dir: "auto", ...attributes });

/** `submit` is given the form's fields. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(event.target.elements);
  };
  return h(`form${selector}`, { onsubmit }, children);
}
