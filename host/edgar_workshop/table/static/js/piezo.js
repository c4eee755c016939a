// Play what the firmware puts on the piezo's pin: a square wave of that frequency.

import { byId, set } from "./dom.js";
import { onTap } from "./input.js";
import { send } from "./link.js";
import { say } from "./words.js";

const LOUDEST = 0.09;
const DELAY_S = 0.06; // tones arrive in batches, and keep their spacing when played this late

let audio, oscillator, volume;
let lastS = 0;
let muted = false;

// Browsers allow sound only after a touch or a key.
function wake() {
  if (!audio) {
    audio = new AudioContext();
    oscillator = new OscillatorNode(audio, { type: "square" });
    volume = new GainNode(audio, { gain: 0 });
    const mellow = new BiquadFilterNode(audio, { frequency: 4000 });
    oscillator.connect(mellow).connect(volume).connect(audio.destination);
    oscillator.start();
  }
  audio.resume();
}

export function play(tones) {
  if (!audio || muted) return;
  for (const [ageMs, duty, hz] of tones) {
    lastS = Math.max(lastS, audio.currentTime, audio.currentTime + DELAY_S - ageMs / 1000);
    if (duty > 0) oscillator.frequency.setValueAtTime(hz, lastS);
    // A pulse wave's fundamental grows with the sine of its duty.
    volume.gain.setTargetAtTime(LOUDEST * Math.sin(Math.PI * duty), lastS, 0.002);
  }
}

export function hush() {
  volume?.gain.cancelScheduledValues(0).setValueAtTime(0, audio.currentTime);
}

export function showMute(silent) {
  muted = silent;
  if (muted) hush();
  const label = say(muted ? "unmute" : "mute");
  set(byId("mute"), { "aria-label": label, title: label });
  set(byId("mute").querySelector("use"), { href: `icons.svg#${muted ? "silence" : "sound"}` });
}

onTap(byId("mute"), () => send({ do: "prefer", muted: !muted }));
for (const type of ["pointerup", "touchend", "keydown"]) addEventListener(type, wake, true);
