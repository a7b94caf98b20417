// All of the page's state. Only `update` changes it, and the page is drawn from it alone.

export const NEW_LIST = {
  texts: null, // null while they load
  total: 0,
  more: false,
  listedAt: 0, // the revision that chose and ordered them
  at: 0, // the place of the text that keys act on
  part: null, // which of its categories a sentiment is for
  selected: new Set(),
  selecting: null, // the request for all matches, which an edit must wait for
  touched: false, // a list that is being worked through is never reordered
};

export const state = {
  summary: null, // from the server
  query: {}, // from the address
  ...NEW_LIST,
  advice: null,
  values: [], // of the column that is filtered by
  skipped: new Set(),
  unsaved: 0,
  said: "",
  error: null,
  offline: null,
  picker: null,
  isMenuOpen: false,
  nameFilter: "",
};

let redraw = () => {};

export function onUpdate(listener) {
  redraw = listener;
}

export function update(changes) {
  Object.assign(state, changes);
  redraw();
}

export const isRound = () => ["check", "spot"].includes(state.query.view);
export const currentText = () => state.texts?.[state.at];
export const categoryNamed = (name) => state.summary.categories.find((category) => category.name === name);
