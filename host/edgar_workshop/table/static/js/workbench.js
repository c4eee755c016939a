// The maker's view: Edgar moved freely, the plates x-rayed, and his sensor's readings.

import { cave, drawn, pointerMm } from "./board.js";
import { byId, fill, redraw, set, svg } from "./dom.js";
import { canGrab, edgar } from "./figure.js";
import { guide } from "./guide.js";
import { onTap } from "./input.js";
import { send } from "./link.js";
import { ARROW_KEYS } from "./moves.js";
import { clearPlot, plot } from "./plot.js";
import { tab } from "./storage.js";
import { caveWord, decimal, say } from "./words.js";

const NUDGE_MM = 2;
const STRIDE_MM = 12;
let bench;
let seeingThrough = tab.get("xray") === true;
let lastPlacement = tab.get("placement");

// Where this tab left Edgar, to go on from there.
export const placement = () => lastPlacement;

export const benchGestures = {
  tap(point) {
    send({ do: "tap", at_mm: pointerMm(point) });
    return true;
  },
  // He moves at once, and keeps his offset from the finger that took him.
  grab(grip) {
    const onEdgar = canGrab(grip);
    const offsetMm = pointerMm(grip).map((mm, axis) => (onEdgar ? edgar.at_mm[axis] - mm : 0));
    const move = (point) =>
      send({ do: "drag", at_mm: pointerMm(point).map((mm, axis) => mm + offsetMm[axis]) });
    return { begin() {}, move, end() {} };
  },
};

function seeThrough(on) {
  if (on !== seeingThrough) tab.set("xray", on);
  seeingThrough = on;
}

export function resetWorkbench() {
  seeThrough(false);
  clearPlot();
}

// `state` is undefined in the other views, which switch the x-ray off.
export function showWorkbench(state) {
  bench = state;
  if (!bench) resetWorkbench();
  fill(byId("xray"), seeingThrough && bench, () => (seeingThrough ? xray() : []));
  if (!bench) return byId("edgar").removeAttribute("tabindex");
  set(byId("edgar"), { tabindex: 0 });
  set(byId("see-through"), { "aria-pressed": seeingThrough });
  set(byId("lift"), { "aria-pressed": bench.lifted });
  byId("threshold-now").textContent = `${decimal(bench.on_mt)} / ${decimal(bench.off_mt)} mT`;
  guide({ caption: say("benchHelp"), target: byId("edgar"), hintDelayMs: Infinity });
}

export function showSamples(samples) {
  if (!bench || !samples.length) return;
  const [, fieldMt, duty] = samples.at(-1);
  byId("field-now").textContent = `${decimal(fieldMt)} mT`;
  byId("flame-now").textContent = `${Math.round(duty * 100)} %`;
  plot(samples, bench);
  const now = { at_mm: edgar.at_mm.slice(0, 2), lifted: edgar.at_mm[2] > 0, on: edgar.on };
  if (JSON.stringify(now) !== JSON.stringify(lastPlacement)) tab.set("placement", now);
  lastPlacement = now;
}

function xray() {
  const plates = bench.plates.flatMap(({ name, corners_mm }) => {
    const corners = corners_mm.map(drawn);
    // The name runs along the plate's outer edge, clear of the magnets.
    const [x, y] = [0, 1].map((axis) => (corners[0][axis] + corners[2][axis]) * 0.95);
    const transform = `translate(${x} ${y}) rotate(${90 * Math.sign(x)})`;
    const size = cave.size_mm / Math.max(17, name.length);
    const label = svg("text", { transform, "font-size": size }, caveWord(name));
    return [svg("polygon", { class: "plate", points: corners }), label];
  });
  const r = bench.magnet_diameter_mm / 2;
  const magnets = bench.magnets_mm
    .map(drawn)
    .map(([cx, cy]) => svg("circle", { class: "magnet", cx, cy, r }));
  return [...plates, ...magnets];
}

onTap(byId("see-through"), () => {
  seeThrough(!seeingThrough);
  redraw();
});
onTap(byId("lift"), () => send({ do: "lift", on: !bench.lifted }));
addEventListener("keydown", (event) => {
  if (!bench || !ARROW_KEYS[event.key]) return;
  const stepMm = event.shiftKey ? STRIDE_MM : NUDGE_MM;
  const at_mm = drawn(ARROW_KEYS[event.key]).map((way, axis) => edgar.at_mm[axis] + way * stepMm);
  send({ do: "tap", at_mm });
});
