// Small helpers for building the page. Nothing here parses markup, so names stay text.

export const byId = (id) => document.getElementById(id);
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

function filled(element, attributes, children) {
  set(element, attributes).append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name, attributes = {}) =>
  svg("svg", { "aria-hidden": true, ...attributes }, svg("use", { href: `icons.svg#${name}` }));
export const picture = (name, alt = "") =>
  html("img", { src: `art/${name}.svg`, alt, draggable: false });

// The same two for the board, centred on a point.
const square = (size, [x, y]) => ({ x: x - size / 2, y: y - size / 2, width: size, height: size });
export const symbol = (name, size, at = [0, 0]) =>
  svg("use", { href: `icons.svg#${name}`, ...square(size, at) });
export const sprite = (name, size, at = [0, 0]) =>
  svg("image", { href: `art/${name}.svg`, ...square(size, at) });

const shown = new WeakMap();

// Builds children anew only when `key` changes, so that focus and animations last.
export function fill(parent, key, build) {
  const text = JSON.stringify([key, document.documentElement.lang]);
  if (shown.get(parent) === text) return;
  shown.set(parent, text);
  parent.replaceChildren(...build());
}

export function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// For a change that the page makes by itself, without news from the server.
export const redraw = () => void dispatchEvent(new Event("redraw"));
export const onRedraw = (draw) => addEventListener("redraw", draw);

export function wiggle(element) {
  const frames = calm.matches ? { opacity: [1, 0.4, 1] } : { scale: [1, 1.12, 0.95, 1] };
  element.animate(frames, 350);
}

// The image of a gem or card leaps across the screen, and `landing` stays unseen until it arrives.
export function fly(kind, image, from, to, landing, delay) {
  if (calm.matches) return;
  document.body.append(set(image, { class: `flying ${kind}`, "aria-hidden": true }));
  const frames = [
    { translate: `${from.x}px ${from.y}px`, scale: 1 },
    { translate: `${from.x}px ${from.y - 40}px`, scale: 1.8, offset: 0.3 },
    { translate: `${to.x}px ${to.y}px`, scale: 0.7 },
  ];
  const duration = 1100;
  landing.animate({ opacity: [0, 0] }, delay + duration);
  const leap = image.animate(frames, { duration, delay, easing: "ease-in-out", fill: "backwards" });
  leap.onfinish = () => image.remove();
}
