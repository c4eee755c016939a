// Edgar where the server's hand holds him, with the flame that his pin shows.

import { cave, drawn, gemName, placed, pointerMm } from "./board.js";
import { byId, fill, set, sprite, wiggle } from "./dom.js";

const TURNS_AFTER_MM = 0.2;
const STOPPED_MS = 120;
const FLAME_DEG = 50; // at his own field, and so at no other field
// These grow with the scale at which the cave is drawn.
const ASIDE_MM = [23, 14];
const ON_PATH_MM = [0, 9];
const HALF_HEIGHT_MM = 19;
const GRIP_MM = 27; // to the corners of his picture

export const edgar = { at_mm: [0, 0, 0], on: false };
let facing = 1;
let stance = [0, 0]; // from his sensor to the middle of his picture
let stopping = null;

export function showFigure({ at_mm, on, flame }) {
  const [x, , liftMm] = at_mm;
  const moved = at_mm.some((value, axis) => value !== edgar.at_mm[axis]);
  const switched = on !== edgar.on;
  if (Math.abs(x - edgar.at_mm[0]) > TURNS_AFTER_MM) facing = Math.sign(x - edgar.at_mm[0]);
  Object.assign(edgar, { at_mm, on });
  if (moved) {
    clearTimeout(stopping);
    stopping = setTimeout(stop, STOPPED_MS);
  }
  showStance();

  const mood = flame > 0 ? "breathing" : on ? "awake" : "asleep";
  set(byId("edgar"), { transform: placed(drawn(at_mm)), "data-mood": mood });
  set(byId("figure"), { transform: `translate(0 ${-liftMm / 9}) scale(${1 + liftMm / 300})` });

  const brightness = Math.sqrt(flame); // as the eye sees an LED's duty
  const size = (least, most) => (flame > 0 ? least + (most - least) * brightness : 0);
  const root = cave.flame_root_mm.map((value) => -value);
  set(byId("flame").firstElementChild, {
    transform: `scale(${size(0.6, 1.1)}) translate(${root})`,
  });
  set(byId("blaze"), { transform: `scale(${size(0.75, 1.05)})` });
  set(byId("glow"), { opacity: brightness });
  return { moved, switched };
}

function stop() {
  stopping = null;
  showStance();
}

// He walks on the path, and at rest stands beside his field and faces its gem.
function showStance() {
  const [x, y, liftMm] = edgar.at_mm;
  const onBench = document.body.dataset.view === "workbench";
  const here = [...cave.fields.values()].find(
    ({ at_mm }) => Math.hypot(at_mm[0] - x, at_mm[1] - y) < 0.1,
  );
  const resting = Boolean(here) && !stopping && !liftMm && !onBench;
  const room = (mm) => (cave.size_mm / 2 - mm) / cave.scale - HALF_HEIGHT_MM;
  if (resting && room(-facing * x) < ASIDE_MM[0]) facing = -facing;
  if (onBench) stance = [0, 0];
  else {
    const [back, up] = resting ? ASIDE_MM : ON_PATH_MM;
    stance = [-facing * back, room(y) >= up ? -up : resting ? up : -room(y)];
  }
  byId("stance").style.translate = `${stance[0]}px ${stance[1]}px`;
  const flameDeg = stance[1] > 0 ? -FLAME_DEG : FLAME_DEG;
  set(byId("flame"), { transform: `translate(${cave.mouth_mm}) rotate(${flameDeg})` });
  set(byId("facing"), { transform: `scale(${facing} 1)` });
  set(byId("edgar"), { "data-walking": Boolean(stopping), "data-facing": facing });
  const gem = resting && here.gem;
  fill(byId("underfoot"), gem, () => (gem ? [sprite(gemName("gem", gem), 23)] : []));
}

// Where a point on the screen lies, from his sensor and from the middle of his picture.
function offsetsMm(point) {
  const [x, y] = drawn(pointerMm(point).map((mm, axis) => (mm - edgar.at_mm[axis]) / cave.scale));
  return { sensor: [x, y], picture: [x - stance[0], y - stance[1]] };
}

export const isOnEdgar = (point) =>
  offsetsMm(point).picture.every((mm) => Math.abs(mm) <= HALF_HEIGHT_MM);
export const canGrab = (point) =>
  Object.values(offsetsMm(point)).some((offset) => Math.hypot(...offset) <= GRIP_MM);

export const tickle = () => wiggle(byId("body"));

// His picture is right under the finger, wherever that took him.
export function showHeld(at_mm) {
  set(byId("held"), { transform: `${placed(drawn(at_mm))} scale(${facing} 1)` });
}
