// The move on the board: a ring on each goal, and a paw on each field that has been counted.

import { cave, fieldAt, onScreen, placed, pointerMm } from "./board.js";
import { closeCards } from "./cards.js";
import { byId, centreOf, fill, redraw, svg, symbol } from "./dom.js";
import { canGrab, dragFrom, edgar, isOnEdgar, tickle } from "./figure.js";
import { send } from "./link.js";
import { caveWord, say } from "./words.js";

const RING_MM = 18;
const REACH_MM = 20;

export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

let goals = [];

// `choice` is null while there is nothing to offer.
export function showMoves(choice) {
  const { routes = [], steps = [], plan = [], goal = null } = choice ?? {};
  goals = routes.map((route) => route.at(-1));
  const onlySteps = goals.length ? steps.filter((field) => !goals.includes(field)) : [];
  fill(byId("veil"), goals, () => (goals.length ? [veil(goals)] : []));
  fill(byId("marks"), [goals, onlySteps], () => [
    ...goals.map((field) => mark("goal", field)),
    ...onlySteps.map((field) => mark("step", field)),
  ]);
  // The ring closes slowly while the count may go on.
  const ring = { class: steps.length ? "chosen waiting" : "chosen", r: RING_MM, pathLength: 1 };
  fill(byId("plan"), [plan, goal], () => [
    ...(goal ? [at(goal, {}, svg("circle", ring))] : []),
    ...plan.slice(1, goal && !steps.length ? -1 : undefined).map(paw),
  ]);
}

export const markOf = (field) =>
  [...byId("marks").children].find((mark) => mark.dataset.field === field);

export const gameGestures = {
  tap(point) {
    if (closeCards()) redraw();
    if (!edgar.on) send({ do: "switch", on: true });
    else if (isOnEdgar(point) && !isOnGoal(point)) tickle();
    else if (goals.length) send({ do: "tap", at_mm: pointerMm(point) });
    else return false;
    return true;
  },
  grab: (point) => (goals.length && canGrab(point) ? dragFrom() : null),
};

function isOnGoal(point) {
  const ringPx = onScreen([RING_MM * cave.scale, 0]).x - onScreen([0, 0]).x;
  const centres = goals.map((field) => onScreen(fieldAt(field)));
  return centres.some(({ x, y }) => Math.hypot(x - point.x, y - point.y) <= ringPx);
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

const paw = (field) =>
  at(field, { class: "paw" }, svg("circle", { r: 7, cy: 13 }), symbol("paw", 10, [0, 13]));

// An arrow key moves the focus to the nearest mark that lies that way.
byId("marks").addEventListener("keydown", (event) => {
  const direction = ARROW_KEYS[event.key];
  if (!direction) return;
  const here = centreOf(event.target);
  const cost = (other) => {
    const [x, y] = [centreOf(other).x - here.x, centreOf(other).y - here.y];
    const ahead = x * direction[0] + y * direction[1];
    return ahead > 1 ? ahead + 2 * Math.abs(x * direction[1] + y * direction[0]) : Infinity;
  };
  const candidates = [...byId("marks").children].filter((other) => cost(other) < Infinity);
  candidates.sort((a, b) => cost(a) - cost(b))[0]?.focus();
});
