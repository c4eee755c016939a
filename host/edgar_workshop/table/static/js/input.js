// The one place that reads fingers, the mouse and keys, and decides whether they are a tap, a drag,
// a repeat or a resting hand. What a tap or drag on the board chooses is the server's decision.
//
// Presses that follow each other quickly on one spot are a run. A run belongs to the screen on
// which it began. On any other it works only a patient control, once that screen has been seen.

import { centreOf, html, redraw } from "./dom.js";

const RUN_MS = 1000;
const RUN_PX = 48;
const DOUBLE_TAP_MS = 400;
const RESTING_MS = 1500;
const DRAG_PX = 10;
const WOBBLE_PX = 44;
const KEYBOARD = { x: -1000, y: -1000 }; // Enter and Space are one spot, apart from all others

const controls = new WeakMap();
const presses = new Map(); // by pointer
const looks = document.body.classList;
let screen = { name: "", sinceMs: 0 };
let recent = [];
let missed = () => {};

// `tap(point)` returns false if there is nothing to do there. The options:
//   settleMs  the screen must have been up for this long
//   patientMs a run from an earlier screen counts when this one has been up for this long
//   aimed     such a run counts only from a pointer: a key just happens to have the focus there
//   repeats   each tap of a double tap counts
//   grab      given a point, returns { begin, move, end } if a drag may begin there;
//             `end` is told whether the finger let go, or was lost
export function onTap(element, tap, options = {}) {
  controls.set(element, { element, tap, settleMs: 0, patientMs: Infinity, ...options });
  return element;
}

export const onMiss = (answer) => (missed = answer);

export const currentScreen = () => screen;
export const byKeyboard = () => looks.contains("keyboard");

export function enterScreen(name) {
  if (name === screen.name) return;
  screen = { name, sinceMs: performance.now() };
  endDrags();
}

function controlAt(element) {
  return element && (controls.get(element) ?? controlAt(element.parentElement));
}

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

function begin({ target, timeStamp: downMs }, at) {
  const control = controlAt(target);
  const onButton = at !== KEYBOARD && control?.element.matches("button");
  recent = recent.filter(({ upMs }) => downMs - upMs < RUN_MS);
  const earlier = recent.findLast(
    (other) => apart(other.at, at) < RUN_PX || (onButton && other.control === control),
  );
  const same = earlier?.acted && earlier.control === control;
  const doubled = same && downMs - earlier.upMs < DOUBLE_TAP_MS;
  return { control, at, downMs, doubled, screen: earlier?.screen ?? screen };
}

function tapped(press, point) {
  const { control } = press;
  if (!control || control.element.matches("[aria-disabled=true]")) return false;
  const patientMs = control.aimed && press.at === KEYBOARD ? Infinity : control.patientMs;
  const waitMs = press.screen === screen ? control.settleMs : patientMs;
  if (press.downMs - screen.sinceMs < waitMs) return false;
  if (press.doubled && !control.repeats) return true;
  if (control.tap(point) === false) return false;
  recent = recent.filter((other) => other.control === control);
  return true;
}

function answer({ x, y }, acted) {
  const ripple = document.body.appendChild(html("i", { class: acted ? "ripple acted" : "ripple" }));
  ripple.style.translate = `${x}px ${y}px`;
  setTimeout(() => ripple.remove(), 450);
  if (!acted) missed();
}

// A thumb that rests on Edgar gives way to the finger that plays.
function endDrags(except) {
  for (const press of presses.values()) {
    if (press === except || !press.dragging) continue;
    press.grip.end(false);
    Object.assign(press, { grip: null, dragging: false, spent: true });
  }
  looks.toggle("dragging", Boolean(except?.dragging));
}

function useKeyboard(used) {
  if (used === byKeyboard()) return;
  looks.toggle("keyboard", used);
  redraw();
}

function pointerDown(event) {
  useKeyboard(false);
  if (event.button !== 0) return;
  const press = begin(event, pointOf(event));
  press.grip = press.control?.grab?.(press.at);
  presses.set(event.pointerId, press);
}

function pointerMove(event) {
  const press = presses.get(event.pointerId);
  if (!press?.grip || press.screen !== screen) return;
  if (!press.dragging && apart(press.at, pointOf(event)) > DRAG_PX) {
    press.dragging = true;
    endDrags(press);
    press.grip.begin();
  }
  if (press.dragging) press.grip.move(pointOf(event));
}

function pointerUp(event) {
  const press = presses.get(event.pointerId);
  if (!press) return;
  const point = event.type === "pointerup" ? pointOf(event) : null;
  presses.delete(event.pointerId);
  if (press.dragging) {
    press.grip.end(Boolean(point));
    looks.remove("dragging");
  } else if (point && !press.spent) {
    const brief = event.timeStamp - press.downMs < RESTING_MS;
    const isTap = brief && apart(press.at, point) < WOBBLE_PX;
    if (isTap) endDrags();
    const acted = isTap && tapped(press, press.at);
    answer(press.at, acted);
    if (brief) recent.push({ ...press, acted, upMs: event.timeStamp });
  }
}

function keyDown(event) {
  useKeyboard(true);
  if (event.key !== "Enter" && event.key !== " ") return void (recent = []);
  event.preventDefault();
  const [press, point] = [begin(event, KEYBOARD), centreOf(event.target)];
  const acted = (!event.repeat || press.screen !== screen) && tapped(press, point);
  if (!event.repeat) answer(point, acted);
  recent.push({ ...press, acted, upMs: event.timeStamp });
}

// A screen reader clicks without a pointer or a key.
function click({ detail, target }) {
  if (detail === 0) controlAt(target)?.tap(centreOf(target));
}

// Browsers send no click while another finger is down, so taps are made from pointer events.
addEventListener("pointerdown", pointerDown);
addEventListener("pointermove", pointerMove);
addEventListener("pointerup", pointerUp);
addEventListener("pointercancel", pointerUp);
addEventListener("keydown", keyDown);
addEventListener("click", click);
for (const type of ["contextmenu", "dragstart", "mousedown", "touchmove"]) {
  addEventListener(type, (event) => event.preventDefault(), { passive: false });
}
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
