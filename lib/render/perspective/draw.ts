// Draws rows of a picture of a scene, on any thread.

import type { Camera } from "../../core/camera.ts";
import type { Pair } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { type Detail, drawGround } from "./draw_ground.ts";
import { drawSolids } from "./draw_solids.ts";
import { FLOOR, GROUND, Raster, SKY } from "./raster.ts";
import type { Scene } from "./scene.ts";
import { Shader } from "./shader.ts";

interface Quality {
  /** Where in a pixel the sample of each of its lines lies. */
  offsets: Float64Array;
  /** The most samples of the ground that are shaded as one. */
  run: number;
  /** The pixels that its texture is averaged over. */
  blur: number;
  detail: Detail;
}

const rooks = (...columns: number[]) =>
  Float64Array.from(columns, (n) => (n + 0.5) / columns.length);

/** A film is softer, so that it does not shimmer, and faster. */
const QUALITIES: Record<"film" | "still", Quality> = {
  film: { offsets: rooks(1, 3, 0, 2), run: 4, blur: 1.2, detail: { error: 0.8, quad: 4 } },
  still: {
    offsets: rooks(7, 2, 4, 0, 6, 3, 1, 5),
    run: 4,
    blur: 0.8,
    detail: { error: 0.6, quad: 1.5 },
  },
};

/** The samples that a thread holds, unless one row has more. */
const SAMPLES_AT_ONCE = 2 ** 19;

/** Samples lie on one surface if their depths differ by less than the width of this many pixels. */
const SAME_SURFACE = 8;

/** The near plane's depth, as a share of the map's side. */
const NEAR = 1e-8;

/** The memory that a thread takes to draw, besides the pixels. */
export function drawingBytes([width]: Pair): number {
  return 8 * Math.max(SAMPLES_AT_ONCE, 8 * width);
}

/** Fills `pixels` with the red, green and blue of `rows` rows, from the row `top` on. */
export function drawRows(
  pixels: Uint8Array,
  scene: Scene,
  camera: Camera,
  size: Pair,
  top: number,
  rows: number,
  quality: "film" | "still",
): void {
  const { offsets, run, blur, detail } = QUALITIES[quality];
  const { model, ground, sight = Infinity } = scene;
  const most = Math.max(1, Math.floor(SAMPLES_AT_ONCE / size[0] / offsets.length));
  const each = Math.ceil(rows / Math.ceil(rows / most));
  for (let first = top; first < top + rows; first += each) {
    const end = Math.min(first + each, top + rows);
    const raster = new Raster(camera, size, [first, end], offsets, NEAR * model.side);
    const shader = new Shader(scene, raster, blur);
    for (let line = raster.top, at = 0; line < raster.end; line++, at += size[0]) {
      raster.ids.fill(
        shader.seesFloor((line + 0.5) / offsets.length) ? FLOOR : SKY,
        at,
        at + size[0],
      );
    }
    if (ground) drawGround(raster, model, ground.quadtree, detail, sight);
    else drawSolids(raster, model, model.rows!, sight);
    for (let y = first; y < end; y++) {
      checkCancelled();
      resolveRow(pixels.subarray(3 * (y - top) * size[0]), raster, shader, y, run);
    }
  }
}

/** Averages each pixel's samples. A run of them on one surface is shaded once, at its middle. */
const resolveRow = hotLoop(
  (out: Uint8Array, raster: Raster, shader: Shader, y: number, run: number) => {
    const { width, offsets, nearness, ids } = raster, { sample, colour } = shader;
    const lines = offsets.length, start = (y * lines - raster.top) * width, per = 1 / lines;
    const tolerance = SAME_SURFACE / raster.focal;
    for (let x = 0; x < width; x++) {
      let red = 0, green = 0, blue = 0;
      for (let line = 0, k = start + x; line < lines;) {
        const id = ids[k], first = line, near = nearness[k], apart = tolerance * near;
        const end = id === GROUND ? Math.min(line + run, lines) : lines;
        let column = 0, sum = 0;
        do column += offsets[line++], sum += nearness[k], k += width; while (
          line < end && ids[k] === id && Math.abs(nearness[k] - near) <= apart
        );
        const count = line - first;
        sample[0] = x + column / count,
          sample[1] = y + (first + line) / 2 * per,
          sample[2] = sum / count;
        shader.shade(id);
        red += count * colour[0], green += count * colour[1], blue += count * colour[2];
      }
      // An ordered dither, from the R2 sequence, keeps a sky free of bands.
      const dither = (Math.imul(x, 49471) + Math.imul(y, 37345) & 65535) / 65536;
      out[3 * x] = Math.min(red * per + dither, 255);
      out[3 * x + 1] = Math.min(green * per + dither, 255);
      out[3 * x + 2] = Math.min(blue * per + dither, 255);
    }
  },
);
