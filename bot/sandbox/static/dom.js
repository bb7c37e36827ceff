// Elements are only ever built from nodes and strings, never from HTML, so all text stays text.

export const $ = (selector) => document.querySelector(selector);

export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value === true) node.setAttribute(key, "");
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

// Draws only the items whose key is new, so that focus, selection and open menus survive each refresh.
export function sync(parent, items, draw, key = JSON.stringify) {
  const old = new Map([...parent.children].map((node) => [node.key, node]));
  const nodes = items.map((item) => old.get(key(item)) ?? Object.assign(draw(item), { key: key(item) }));
  for (const node of old.values()) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, i) => parent.children[i] === node || parent.insertBefore(node, parent.children[i]));
}

export function toast(text) {
  const node = $("#toast");
  node.textContent = text;
  node.showPopover();
  clearTimeout(node.timer);
  node.timer = setTimeout(() => node.hidePopover(), 5000);
}
