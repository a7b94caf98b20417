// Describe elements with `h`, and `draw` makes the page match. Elements are kept and not made again, so a redraw
// takes no focus, typing or click away. Users' text only ever becomes text nodes, so it is never read as markup.

export const byId = (id) => document.getElementById(id);
export const isTyping = () => document.activeElement.matches("input:not([type=checkbox]), textarea, select");

const described = new WeakMap();

/** `selector` is such as `button#undo.primary`. A `key` among the attributes identifies one of a list's items. */
export function h(selector, attributes, ...children) {
  return { selector, attributes: attributes ?? {}, children };
}

export function draw(parent, children) {
  const wanted = keyed(children, "");
  const keys = new Set(wanted.map(({ key }) => key));
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    if (keys.has(described.get(node)?.key)) kept.set(described.get(node).key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const { key, child } of wanted) {
    const node = kept.get(key) ?? create(child);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (child.selector) update(node, child, described.get(node)?.child.attributes ?? {});
    else if (node.data !== String(child)) node.data = child;
    described.set(node, { key, child });
  }
}

// A child that is left out still has its place, so that the others keep their keys.
function keyed(children, path) {
  return children.flatMap((child, place) => {
    if (Array.isArray(child)) return keyed(child, `${path}${place}.`);
    if (!child) return [];
    return [{ key: `${path}${child.attributes?.key ?? place} ${child.selector}`, child }];
  });
}

function create({ selector }) {
  if (!selector) return document.createTextNode("");
  const [tag, ...marks] = selector.split(/(?=[#.])/);
  const element = document.createElement(tag);
  for (const mark of marks) {
    if (mark[0] === "#") element.id = mark.slice(1);
    else element.classList.add(mark.slice(1));
  }
  return element;
}

function update(element, { attributes, children }, before) {
  draw(element, children);
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (name.startsWith("on") || name === "checked") element[name] = value;
    else if (name === "key" || value === before[name]) continue;
    else if (name === "value") element.value = value;
    else if (name === "width") element.style.width = value;
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}
