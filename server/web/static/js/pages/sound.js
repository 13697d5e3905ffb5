// @ts-check
// The reveal's sounds, synthesised here: a flick for each card that turns, and then a chord for the verdict.

import { onEveryTap } from "../widgets/awake.js";

/** Semitones from the A below middle C, played one after another. @type {Record<string, number[]>} */
const CHORDS = {
  best: [3, 7, 10, 15, 19, 22, 27],
  good: [10, 15, 19],
  "close-good": [14, 15],
  neutral: [10],
  "close-bad": [7, 6],
  bad: [6, 3, -2],
  worst: [1, 0, -6, -12, -18],
  wild: [12, 14, 16, 18, 20, 22],
};
const FLICKS = 6;
const [FLICK_GAP, NOTE_GAP] = [0.06, 0.075];

/** @type {AudioContext | undefined} */
let context;

/** A browser allows sound only after a click or a key on the page. `changed` hears when it does. @param {() => void} changed */
export function isMuffled(changed) {
  if (!window.AudioContext) return false;
  if (!context) {
    const made = new AudioContext();
    context = made;
    made.onstatechange = changed;
    onEveryTap(() => made.resume());
  }
  return context.state !== "running";
}

/** @param {AudioContext} audio @param {AudioNode} source @param {number} at @param {number} level @param {number} length */
function fadeOut(audio, source, at, level, length) {
  const volume = audio.createGain();
  volume.gain.setValueAtTime(0, at);
  volume.gain.linearRampToValueAtTime(level, at + 0.006);
  volume.gain.exponentialRampToValueAtTime(0.0005, at + length);
  source.connect(volume).connect(audio.destination);
}

/** @param {AudioContext} audio @param {number} at */
function flick(audio, at) {
  const [noise, filter] = [audio.createBufferSource(), audio.createBiquadFilter()];
  noise.buffer = audio.createBuffer(1, audio.sampleRate / 10, audio.sampleRate);
  const samples = noise.buffer.getChannelData(0);
  samples.set(samples.map(() => Math.random() * 2 - 1));
  filter.type = "bandpass";
  filter.frequency.value = 2400 + Math.random() * 900;
  fadeOut(audio, noise.connect(filter), at, 0.3, 0.08);
  noise.start(at);
}

/** @param {AudioContext} audio @param {number} at @param {number} semitones */
function note(audio, at, semitones) {
  const oscillator = audio.createOscillator();
  oscillator.type = "triangle";
  oscillator.frequency.value = 220 * 2 ** (semitones / 12);
  fadeOut(audio, oscillator, at, 0.16, 1.2);
  oscillator.start(at);
  oscillator.stop(at + 1.2);
}

/** @param {number} cards @param {string} tone */
export function playReveal(cards, tone) {
  if (!context || context.state !== "running") return;
  const flicks = Math.min(cards, FLICKS);
  for (let place = 0; place < flicks; place++) flick(context, context.currentTime + place * FLICK_GAP);
  for (const [place, semitones] of (CHORDS[tone] || CHORDS.neutral).entries())
    note(context, context.currentTime + flicks * FLICK_GAP + place * NOTE_GAP, semitones);
}
