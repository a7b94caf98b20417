// The view is in the address's fragment, so reload, Back and bookmarks work.

export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const addressOf = (query) => `#${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

export function go(query) {
  location.hash = addressOf(query);
}

/** With no new entry in the history. */
export function goInstead(query) {
  location.replace(addressOf(query));
}
