// A dialog in which to choose one of many names.
import { byId, h } from "./dom.js";
import { button, field } from "./parts.js";
import { state, update } from "./state.js";

/** With `isOpenEnded`, a name that is not listed can be typed too. */
export function pick(title, names, choose, { isOpenEnded = false } = {}) {
  update({ picker: { title, names, choose, isOpenEnded, typed: "", at: 0 } });
  byId("picker").showModal();
}

function matches({ names, typed, isOpenEnded }) {
  const wanted = typed.trim().toLowerCase();
  const rank = (name) => (name.toLowerCase() === wanted ? -1 : name.toLowerCase().indexOf(wanted));
  const found = names.filter((name) => name.toLowerCase().includes(wanted)).sort((a, b) => rank(a) - rank(b));
  return isOpenEnded && wanted && !found.some((name) => rank(name) < 0) ? [typed.trim(), ...found] : found;
}

function take(name) {
  const { choose } = state.picker;
  byId("picker").close();
  update({ picker: null });
  choose(name);
}

function onkeydown(event) {
  const [found, step] = [matches(state.picker), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (event.isComposing || !found.length || !(step || event.key === "Enter")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!step) return take(found[state.picker.at]);
  update({ picker: { ...state.picker, at: (state.picker.at + step + found.length) % found.length } });
  byId("matches").children[state.picker.at].scrollIntoView({ block: "nearest" });
}

export function picker() {
  const open = state.picker;
  const oninput = ({ target }) => update({ picker: { ...open, typed: target.value, at: 0 } });
  const option = (name, place) =>
    button(h("bdi", null, name), () => take(name), { key: name, role: "option", "aria-selected": place === open.at });
  return h(
    "dialog#picker",
    { "aria-label": open?.title },
    open && [
      h("h4", null, open.title),
      field("pick", "Type a name, then Enter", { value: open.typed, oninput, onkeydown }),
      h("div#matches", { role: "listbox" }, matches(open).map(option)),
    ],
  );
}
