// Play what the firmware puts on the sound pin: signed bytes, in base64.

import { byId, set } from "./dom.js";
import { onTap } from "./input.js";
import { send } from "./link.js";
import { say } from "./words.js";

const RATE_HZ = 12000; // the context's too, so that pieces join without a seam
const LOUDEST = 0.5;
const DELAY_S = 0.08; // pieces arrive unevenly, and still join when played this late
const MOST_AHEAD_S = 0.5; // a backlog is dropped, or the sound would trail the flame

let audio, volume;
let nextSample = 0;
let muted = false;

// Browsers allow sound only after a touch or a key.
function wake() {
  audio ??= new AudioContext({ sampleRate: RATE_HZ });
  audio.resume();
}

export function play(sound) {
  if (!audio || muted || !sound) return;
  const now = audio.currentTime * RATE_HZ;
  if (nextSample > now + MOST_AHEAD_S * RATE_HZ) return;
  if (nextSample < now) nextSample = Math.round(now + DELAY_S * RATE_HZ);
  const bytes = Int8Array.from(atob(sound), (character) => character.charCodeAt(0));
  const buffer = new AudioBuffer({ length: bytes.length, sampleRate: RATE_HZ });
  buffer.copyToChannel(Float32Array.from(bytes, (byte) => byte / 128), 0);
  if (!volume) (volume = new GainNode(audio, { gain: LOUDEST })).connect(audio.destination);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(volume);
  source.start(nextSample / RATE_HZ);
  nextSample += bytes.length;
}

export function hush() {
  volume?.disconnect();
  volume = null;
  nextSample = 0;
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
