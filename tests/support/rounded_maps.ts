import { join } from "node:path";
import { blur, build, destep, heightmap, read } from "../../mod.ts";
import { DATA } from "./environment.ts";

/** Every real map that has more than 256 levels. */
export function fineMaps() {
  return JSON.parse(Deno.readTextFileSync(join(DATA, "manifest.json")))
    .filter(({ facts }) => facts.distinct_values > 256)
    .map(({ name, read: { enc } }) => ({
      name,
      load: () => build(read(join(DATA, "heightmaps", name), enc ? { format: enc } : {})),
    }));
}

/** A map scaled to run from 0 to `levels` − 1, cut to its middle `side` cells, and its rounding. */
export function roundedTo(levels, { width, height, data }, side = Infinity) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of data) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  const size = { width: Math.min(side, width), height: Math.min(side, height) };
  const corner = ((height - size.height) >> 1) * width + ((width - size.width) >> 1);
  const truth = new Float32Array(size.width * size.height).map((_, k) =>
    (data[corner + Math.floor(k / size.width) * width + k % size.width] - low) / (high - low) *
    (levels - 1)
  );
  return { truth, rounded: heightmap({ ...size, data: truth.map(Math.round) }) };
}

export function rms(a, b) {
  let sum = 0, count = 0;
  for (let k = 0; k < a.length; k++) {
    if (!Number.isNaN(b[k])) sum += (a[k] - b[k]) ** 2, count++;
  }
  return Math.sqrt(sum / count);
}

/** A terrace's mean width in cells: the area, over the length of the contours between levels. */
export function terraceWidth({ width, data }) {
  let crossings = 0, cells = 0;
  for (let k = 0; k < data.length - width; k++) {
    const steps = Math.abs(data[k + 1] - data[k]) + Math.abs(data[k + width] - data[k]);
    if ((k + 1) % width > 0 && steps >= 0) crossings += steps, cells++;
  }
  return cells / (crossings * Math.PI / 4);
}

/** The least error that a Gaussian blur leaves, by a golden-section search over its radius. */
export async function bestBlur({ truth, rounded }) {
  const at = async (power) => rms((await build(blur(rounded, { radius: 2 ** power }))).data, truth);
  let [low, high, best] = [-6, 4, 0.18], least = await at(best);
  for (let n = 0; n < 11; n++) {
    const other = low + high - best, error = await at(other);
    const worse = error < least ? best : other;
    if (error < least) [best, least] = [other, error];
    if (worse < best) low = worse;
    else high = worse;
  }
  return least;
}

/** RMS errors in steps: as rounded, after the best blur, and after `destep`. */
export async function errorsOf({ truth, rounded }) {
  return {
    width: terraceWidth(rounded),
    plain: rms(rounded.data, truth),
    blurred: await bestBlur({ truth, rounded }),
    mended: rms((await build(destep(rounded))).data, truth),
  };
}
