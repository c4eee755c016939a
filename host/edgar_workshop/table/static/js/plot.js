// The workbench's live plot: the field's strength between its thresholds, and the flame's duty below.

import { byId } from "./dom.js";

const SPAN_MS = 5000;
const RANGE_MT = 40;
const LINEAR_MT = 4; // above this the scale is logarithmic, which keeps the thresholds apart
const canvas = byId("plot").firstElementChild;
const pen = canvas.getContext("2d");
let samples = []; // [t_ms, field_mt, flame duty]
let pending = 0;

export const clearPlot = () => (samples = []);

export function plot(fresh, thresholds) {
  const nowMs = fresh.at(-1)[0];
  // The server's clock restarts when a hidden tab comes back; the old samples move up to it.
  const shiftMs = Math.min(0, fresh[0][0] - 1 - (samples.at(-1)?.[0] ?? 0));
  const earlier = samples.map(([t, ...values]) => [t + shiftMs, ...values]);
  samples = [...earlier.filter(([t]) => t > nowMs - SPAN_MS), ...fresh];
  pending ||= requestAnimationFrame(() => {
    pending = 0;
    if (samples.length) draw(thresholds);
  });
}

function draw({ on_mt, off_mt }) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const style = getComputedStyle(canvas);
  const em = parseFloat(style.fontSize);
  const [left, right] = [4.6 * em, width - em];
  const [fieldTop, flameBottom] = [em, height - 1.9 * em];
  const flameTop = flameBottom - Math.max(1.1 * em, height / 8);
  const fieldBottom = flameTop - 1.2 * em;
  const x = (t) => right - ((samples.at(-1)[0] - t) / SPAN_MS) * (right - left);
  const share = (mt) => Math.asinh(Math.abs(mt) / LINEAR_MT) / Math.asinh(RANGE_MT / LINEAR_MT);
  const fieldY = (mt) => fieldBottom - share(mt) * (fieldBottom - fieldTop);
  const flameY = (duty) => flameBottom - duty * (flameBottom - flameTop);

  const line = (points, colour, thickness, dash = []) => {
    Object.assign(pen, {
      strokeStyle: style.getPropertyValue(colour),
      lineWidth: thickness,
      lineJoin: "round",
    });
    pen.setLineDash(dash);
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  };
  const level = (y, colour, dash) =>
    line(
      [
        [left, y],
        [right, y],
      ],
      colour,
      1,
      dash,
    );
  const tick = (y, text) => {
    level(y, "--raised");
    pen.fillText(text, left - em / 2, y);
  };

  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, {
    font: `${em}px sans-serif`,
    fillStyle: "#b9abe0",
    textAlign: "right",
    textBaseline: "middle",
  });
  for (const mt of [0, 4, 20, RANGE_MT]) tick(fieldY(mt), `${mt ? "±" : ""}${mt} mT`);
  for (const duty of [0, 1]) tick(flameY(duty), `${duty * 100} %`);
  for (let ms = 0; ms <= SPAN_MS; ms += right - left < 16 * em ? 2500 : 1000) {
    pen.fillText(
      `${(-ms / 1000 || 0).toLocaleString(document.documentElement.lang)} s`,
      x(samples.at(-1)[0] - ms) + em / 2,
      height - 0.9 * em,
    );
  }
  level(fieldY(on_mt), "--threshold");
  level(fieldY(off_mt), "--threshold", [3, 4]);
  line(
    samples.map(([t, mt]) => [x(t), fieldY(mt)]),
    "--field",
    2,
  );
  line(
    samples.map(([t, , duty]) => [x(t), flameY(duty)]),
    "--flame",
    1.5,
  );
}
