// @ts-check
// Sends this browser's camera to Upcard: the newest frame only, and few while nothing moves.

import { MotionGauge } from "./motion.js";

const LONGEST_SIDE = 1920;
const LOOK_EVERY_MS = 90;
const AFTER_MOTION_MS = 500;
/** While a card is being read, frames keep coming for at most this long after the last motion. */
const READING_MS = 4000;
const TURNING_MS = 700;
const STILL_MS = 1000;
const STILL_BITS_A_MS = 650;
/** Larger frames are sent at a lower quality, so that a still table's come at least every 3 seconds. */
const LARGE_FRAME = 230_000;
const GIVE_UP_MS = 5000;
const REOPEN_MS = 2000;

/** @type {Record<string, string>} */
const CAMERA_FAULTS = {
  NotAllowedError: "This browser may not use the camera. Allow it in the site's settings, beside the address.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera is busy. Close any other app that uses it.",
};

/** @typedef {{ state: string, cards: number, advice: string[], message: string }} Reading */

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

export class Sender {
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, autoplay: true });
  running = false;
  /** Why nothing arrives, if nothing does. */
  fault = "";
  /** What Upcard said of the last frame, if it had no use for it. */
  dismissal = "";
  /** @type {Reading | null} */
  reading = null;
  /** @type {MediaDeviceInfo[]} */
  cameras = [];
  cameraId = "";

  /** @param {string} token The camera link's, or nothing on the GM's own page. @param {() => void} changed */
  constructor(token, changed) {
    this.token = token;
    this.changed = changed;
    this.canvas = document.createElement("canvas");
    this.motion = new MotionGauge();
    this.id = newId();
    this.quality = 0.8;
    this.busy = false;
    this.lookedAt = this.movedAt = this.sentAt = this.liveAt = this.stillWait = this.notBefore = 0;
    /** A hidden tab's own timers run once a second, and a worker's do not slow down. */
    new Worker("/static/js/net/ticker.js").onmessage = () => this.tick();
    // Turned upside down, a picture keeps its size, yet every card is somewhere else.
    screen.orientation?.addEventListener("change", () => {
      if (!this.running) return;
      this.id = newId();
      this.notBefore = performance.now() + TURNING_MS; // The camera's picture turns a moment after the screen.
    });
  }

  get track() {
    return /** @type {MediaStream | null} */ (this.video.srcObject)?.getVideoTracks()[0];
  }

  /** Takes over from any other sender. @param {string} cameraId Nothing for the rear camera. */
  start(cameraId = this.cameraId) {
    this.track?.stop();
    Object.assign(this, { running: true, cameraId, id: newId(), liveAt: -Infinity, notBefore: 0, fault: "" });
    this.changed();
  }

  stop(fault = "") {
    this.track?.stop();
    this.running = false;
    this.report(fault);
  }

  /** @param {string} fault @param {Reading | null} reading */
  report(fault, reading = null) {
    if (JSON.stringify([fault, reading]) === JSON.stringify([this.fault, this.reading]) && this.running) return;
    Object.assign(this, { fault, reading });
    this.changed();
  }

  async tick() {
    if (!this.running || this.busy) return;
    this.busy = true;
    try {
      await (this.hasLivePicture() ? this.sendIfDue() : this.reopenIfDue());
    } finally {
      this.busy = false;
    }
  }

  /** Behind a locked screen the video keeps its last frame, which must not pass for a table at rest. */
  hasLivePicture() {
    const { track, video } = this;
    if (track?.readyState !== "live" || track.muted) return false;
    if (video.paused) video.play().catch(() => {});
    return !video.paused && video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0;
  }

  async reopenIfDue() {
    if (document.hidden || performance.now() - this.liveAt < REOPEN_MS) return;
    if (!navigator.mediaDevices) return this.stop("A browser gives its camera only over HTTPS, or on localhost.");
    this.track?.stop();
    const which = this.cameraId ? { deviceId: { exact: this.cameraId } } : { facingMode: "environment" };
    try {
      const video = { ...which, width: { ideal: 1920 }, height: { ideal: 1080 } };
      this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video });
      if (!this.running) this.track?.stop();
      this.cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
      this.changed();
    } catch (error) {
      const { name } = /** @type {DOMException} */ (error);
      const fault = CAMERA_FAULTS[name] ?? "The camera cannot be opened. Plug it in, or choose another.";
      if (name === "NotAllowedError") this.stop(fault);
      else this.report(fault);
    }
    this.liveAt = performance.now() + REOPEN_MS;
  }

  async sendIfDue() {
    const now = performance.now();
    this.liveAt = now;
    if (now - this.lookedAt < LOOK_EVERY_MS) return;
    this.lookedAt = now;
    if (this.motion.hasMoved(this.video)) this.movedAt = now;
    const wanted = now - this.movedAt < (this.reading?.state === "reading" ? READING_MS : AFTER_MOTION_MS);
    if (now < this.notBefore || (!wanted && now - this.sentAt < this.stillWait)) return;
    this.sentAt = now;
    const frame = this.encode();
    this.stillWait = Math.max(STILL_MS, (frame.size * 8) / STILL_BITS_A_MS);
    const step = frame.size > LARGE_FRAME ? -0.1 : frame.size < LARGE_FRAME / 2 ? 0.1 : 0;
    this.quality = Math.min(0.8, Math.max(0.2, this.quality + step));
    if (!(await this.post(frame))) this.notBefore = performance.now() + STILL_MS;
  }

  encode() {
    const { video, canvas } = this;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })?.drawImage(video, 0, 0, width, height);
    // toBlob would wait for the page to be idle, which can take a second.
    const text = atob(canvas.toDataURL("image/jpeg", this.quality).split(",")[1]);
    const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
    return new Blob([bytes], { type: "image/jpeg" });
  }

  /** @param {Blob} body */
  async post(body) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), GIVE_UP_MS);
    const query = new URLSearchParams({ sender: this.id, token: this.token });
    try {
      const response = await fetch(`/api/camera/frame?${query}`, { method: "POST", body, signal: patience.signal });
      const reply = await response.json();
      this.dismissal = response.status === 409 ? reply.error : "";
      if (response.ok) this.report("", reply);
      else if ([403, 410].includes(response.status)) this.stop(reply.error);
      else this.report(reply.error);
      return response.ok;
    } catch {
      // Once the GM has chosen another camera, the port that this page sends to is closed.
      this.report(this.dismissal || "Upcard cannot be reached. Check the Wi-Fi, and that Upcard is running.");
      return false;
    } finally {
      clearTimeout(timer);
    }
  }
}
