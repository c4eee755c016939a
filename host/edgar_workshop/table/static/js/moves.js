// The move on the board: a ring on each goal, and paws on the way that Edgar will take.

import { cave, fieldAt, onScreen, placed, pointerMm } from "./board.js";
import { closeCards } from "./cards.js";
import { byId, centreOf, fill, redraw, svg, symbol } from "./dom.js";
import { canGrab, edgar, isOnEdgar, showHeld, tickle } from "./figure.js";
import { send } from "./link.js";
import { caveWord, say } from "./words.js";

const RING_MM = 18;
const REACH_MM = 20;
const MIDDLE_MM = 5; // a tap here means the field, even if Edgar's picture covers it

export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

let choice = null;

// `now` is null while there is nothing to offer.
export function showMoves(now) {
  choice = now;
  const { goals = [], steps = [], counted = [], way = null } = choice ?? {};
  // A counted field keeps its mark, and so the focus.
  const others = goals.length ? [...counted.slice(1), ...steps] : [];
  const onlySteps = others.filter((field) => !goals.includes(field));
  const focused = document.activeElement.dataset.field;
  fill(byId("veil"), goals, () => (goals.length ? [veil(goals)] : []));
  fill(byId("marks"), [goals, onlySteps], () => [
    ...goals.map((field) => mark("goal", field)),
    ...onlySteps.map((field) => mark("step", field)),
  ]);
  if (focused) markOf(focused)?.focus({ preventScroll: true });
  fill(byId("plan"), [counted, way, choice?.held], () => (choice ? plan(choice) : []));
}

// A paw is pale on a field of the way that has not been counted. A whole count that would not be
// walked has no paws.
function plan({ counted, way, steps, held }) {
  if (!way) return steps.length ? counted.slice(1).map((field) => paw(field, false)) : [];
  const waiting = steps.length && !held; // the ring closes slowly while the count may go on
  const ring = { class: waiting ? "chosen waiting" : "chosen", r: RING_MM, pathLength: 1 };
  const paws = way.slice(1).map((field) => paw(field, !counted.includes(field)));
  return [at(way.at(-1), {}, svg("circle", ring)), ...paws];
}

export const markOf = (field) =>
  [...byId("marks").children].find((mark) => mark.dataset.field === field);

export const gameGestures = {
  tap(point) {
    if (closeCards()) redraw();
    if (!edgar.on) send({ do: "switch", on: true });
    else if (isOnEdgar(point) && !isOnMiddleOfMark(point)) tickle();
    else if (choice) send({ do: "tap", at_mm: pointerMm(point) });
    else return false;
    return true;
  },
  grab(grip) {
    if (!choice?.goals.length || !canGrab(grip)) return null;
    return {
      begin: () => send({ do: "grab", at_mm: pointerMm(grip) }),
      move(point) {
        showHeld(pointerMm(point));
        send({ do: "drag", at_mm: pointerMm(point) });
      },
      end: (letGo) => send({ do: letGo ? "drop" : "cancel" }),
    };
  },
};

function isOnMiddleOfMark(point) {
  const middlePx = onScreen([MIDDLE_MM * cave.scale, 0]).x - onScreen([0, 0]).x;
  const centres = [...byId("marks").children].map(centreOf);
  return centres.some(({ x, y }) => Math.hypot(x - point.x, y - point.y) <= middlePx);
}

const at = (field, attributes, ...shapes) =>
  svg("g", { transform: placed(fieldAt(field)), ...attributes }, ...shapes);

function veil(brightFields) {
  const [half, r] = [cave.size_mm / 2, RING_MM * cave.scale];
  const holes = brightFields
    .map(fieldAt)
    .map(([x, y]) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`);
  const rim = `M${-half} ${-half}H${half}V${half}H${-half}Z`;
  return svg("path", { d: rim + holes.join("") });
}

// Enter on a mark is a tap on its middle.
function mark(kind, field) {
  const { gem } = cave.fields.get(field);
  const label = gem ? say(kind, `${field} (${caveWord(gem)})`) : say(`${kind}Start`);
  return at(
    field,
    { class: kind, role: "button", tabindex: 0, "aria-label": label, "data-field": field },
    svg("circle", { class: "halo", r: RING_MM }),
    svg("circle", { class: "ring", r: RING_MM - 1.5 }),
    svg("circle", { class: "reach", r: REACH_MM }),
  );
}

function paw(field, pale) {
  const shapes = [svg("circle", { r: 7, cy: 13 }), symbol("paw", 10, [0, 13])];
  return at(field, { class: pale ? "paw pale" : "paw", "data-field": field }, ...shapes);
}

// The focus never comes to a mark by itself, since Enter there spends the turn. An arrow key takes
// it to the nearest mark that lies that way; the first one starts from Edgar, and always finds one.
addEventListener("keydown", ({ key, target }) => {
  const direction = ARROW_KEYS[key];
  const marks = [...byId("marks").children];
  if (!direction || !marks.length) return;
  const onMark = marks.includes(target);
  const here = onMark ? centreOf(target) : onScreen(fieldAt(choice.counted[0]));
  const cost = (other) => {
    const [x, y] = [centreOf(other).x - here.x, centreOf(other).y - here.y];
    const ahead = x * direction[0] + y * direction[1];
    return ahead > 1 ? ahead + 2 * Math.abs(x * direction[1] + y * direction[0]) : Infinity;
  };
  const candidates = marks.filter((other) => cost(other) < Infinity);
  if (candidates.length) candidates.sort((a, b) => cost(a) - cost(b))[0].focus();
  else if (!onMark) marks[0].focus();
});
