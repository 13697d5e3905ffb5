// @ts-check
// Tells whether a video has changed, from a tiny copy of it.

const SAMPLES = 256;
/** A cell is this many samples square. Averaging them takes out the sensor's noise. */
const CELL = 4;
/** In grey levels. With less, flicker counts as motion. With more, a pale card on a pale table does not. */
const CHANGE = 12;
const CELLS_TO_COUNT = 2;

export class MotionGauge {
  canvas = Object.assign(document.createElement("canvas"), { width: SAMPLES, height: SAMPLES });
  /** The cells as they were at the last motion, so that a slow drift adds up. */
  reference = new Float32Array((SAMPLES / CELL) ** 2);

  /** @param {HTMLVideoElement} video */
  hasMoved(video) {
    const context = /** @type {CanvasRenderingContext2D} */ (
      this.canvas.getContext("2d", { willReadFrequently: true })
    );
    context.drawImage(video, 0, 0, SAMPLES, SAMPLES);
    const { data } = context.getImageData(0, 0, SAMPLES, SAMPLES);
    const cells = new Float32Array(this.reference.length);
    for (let sample = 0; sample < SAMPLES ** 2; sample++) {
      const [row, column] = [Math.floor(sample / SAMPLES / CELL), Math.floor((sample % SAMPLES) / CELL)];
      cells[(row * SAMPLES) / CELL + column] += data[sample * 4 + 1] / CELL ** 2;
    }
    const changes = cells.map((value, cell) => value - this.reference[cell]);
    // A change of exposure moves every cell alike.
    const overall = changes.reduce((sum, change) => sum + change) / changes.length;
    const moved = changes.filter((change) => Math.abs(change - overall) > CHANGE).length >= CELLS_TO_COUNT;
    if (moved) this.reference = cells;
    return moved;
  }
}
