/*
 * A barchan is a mound whose flanks trail downwind, cut off in its lee by a slip face at sand's
 * angle of repose. Dunes lie in winding rows across the wind. Where the sand supply is rich, those
 * of a row overlap and share one brink, as a barchanoid ridge.
 * Lengths are in spacings; `a` runs downwind and `b` across.
 */
import { ease } from "../../../lib/algorithms/ease.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import { squaresOf } from "../../../lib/core/grid.ts";
import { chance, hash } from "../../../lib/core/hash.ts";
import { type Scatter, squaresNear } from "./scatter.ts";

/** The spacings that a relative height of 1 stands for. */
const TALL = 0.2;

/** The slope of a slip face: 32°. */
const REPOSE = 0.625;

/** How far a dune may reach from the square that it belongs to. */
const REACH = 2.2;

/** The farthest that noise moves a dune's outline. */
const BEND = 0.07;

interface Dune {
  a: number;
  b: number;
  /** Half of the distance between the tips of its horns. */
  size: number;
  /** Its height, in sizes. */
  height: number;
  /** How many sizes downwind the horns trail, on average, and how much more on one side. */
  horns: number;
  skew: number;
}

/** Fills a field with dunes, for a wind that blows toward `direction` degrees. */
export function fillDunes(out: Field, scatter: Scatter, direction: number): void {
  const { step, offset, seed } = scatter;
  const cos = Math.cos(direction * Math.PI / 180), sin = Math.sin(direction * Math.PI / 180);
  const noise = (k: number, wavelength: number) => new PointNoise(hash(seed, -k), wavelength);
  const [supply, sway, bendA, bendB] = [noise(1, 11), noise(2, 5), noise(3, 0.8), noise(4, 1.1)];
  const swells = [0, 1, 2, 3, 4].map((k) => noise(5 + k, 1.2 / 2.5 ** k));
  const side = Math.min(Math.max(Math.floor(0.7 / Math.max(...step)), 1), 64);
  for (const block of squaresOf(out, side)) {
    const xs = [block.x, block.x + block.width - 1].map((x) => (x + offset) * step[0]);
    const ys = [block.y, block.y + block.height - 1].map((y) => (y + offset) * step[1]);
    const as = xs.flatMap((x) => ys.map((y) => x * cos + y * sin));
    const bs = xs.flatMap((x) => ys.map((y) => y * cos - x * sin));
    const bounds = [Math.min(...as), Math.min(...bs), Math.max(...as), Math.max(...bs)];
    const rows = rowsNear(bounds, scatter, supply, sway);
    for (let j = block.y; j < block.y + block.height; j++) {
      for (let i = block.x; i < block.x + block.width; i++) {
        const x = (i + offset) * step[0], y = (j + offset) * step[1];
        const a = x * cos + y * sin, b = y * cos - x * sin;
        const bentA = a + BEND * bendA.at(a, b), bentB = b + BEND * bendB.at(a, b);
        // A 4-norm merges rows smoothly, and keeps each brink sharp.
        let fourths = 0, plain = 0;
        for (const row of rows) {
          const height = heightOf(row, bentA, bentB);
          fourths += height * height * height * height;
        }
        // The wind draws the plain's texture out into streaks.
        for (let n = 0, height = 0.014; n < swells.length; n++, height /= 2.2) {
          plain += height * swells[n].at(a * (n < 3 ? 0.45 : 1), b);
        }
        const sand = Math.sqrt(Math.sqrt(fourths)),
          t = (0.018 + sand + plain / (1 + 12000 * sand * sand)) / TALL;
        out.data[indexOf(out, i, j)] = t <= 0.8 ? t : 1 - 0.04 / (t - 0.6);
      }
    }
  }
}

/** The dunes that may reach some bounds, in their rows. */
function rowsNear(
  bounds: number[],
  scatter: Scatter,
  supply: PointNoise,
  sway: PointNoise,
): Dune[][] {
  const { jitter, density } = scatter, rows = new Map<number, Dune[]>();
  squaresNear(bounds, REACH, scatter.seed, (along, across, square) => {
    if (!rows.has(along)) rows.set(along, []);
    for (let n = 0; n < 2; n++) {
      const seed = hash(square, n),
        b = across + (n + 0.5 + 0.55 * jitter * (chance(seed, 0) - 0.5)) / 2;
      const rich = ease(2 * density - 0.55 + 1.1 * supply.at(along, b));
      if (chance(seed, 1) >= Math.min(density, 0.33) + 0.65 * rich) continue;
      const spread = chance(seed, 2), size = 0.1 + 0.27 * spread * spread + 0.27 * rich;
      if (b + size + BEND < bounds[1] || b - size - BEND > bounds[3]) continue;
      const stray = (1 - 0.6 * rich) * sway.at(7 * along, 1.3 * b) + 0.8 * sway.at(along, b);
      rows.get(along)!.push({
        a: along + 0.5 + jitter * Math.min(Math.max(stray, -0.7), 0.7),
        b,
        size,
        height: (0.18 + 0.05 * chance(seed, 3)) * (1 - 0.15 * rich),
        horns: (0.95 + 0.35 * chance(seed, 4)) * (1 - 0.15 * rich),
        skew: 0.5 * (chance(seed, 5) - 0.5),
      });
    }
  });
  return [...rows.values()].filter((row) => row.length > 0);
}

/** The sand of one row at a point. Its profile is a mean, in which the tallest dune counts most. */
function heightOf(row: Dune[], a: number, b: number): number {
  let total = 0, fourths = 0, brink = 0, back = 0;
  // The rates at which `total` and `brink` change across the wind.
  let totalRate = 0, brinkRate = 0;
  for (const dune of row) {
    const { size, height, horns, skew } = dune, v = (b - dune.b) / size, body = 1 - v * v;
    if (!(body > 0)) continue;
    const tall = size * height * body, weight = tall * tall, weightRate = -4 * tall * height * v;
    const trail = horns + skew * v, curve = v * v * (0.55 + 0.45 * v * v);
    const crest = dune.a - a + size * trail * curve;
    total += weight;
    totalRate += weightRate;
    fourths += weight * weight;
    brink += weight * crest;
    brinkRate += weightRate * crest + weight * (trail * v * (1.1 + 1.8 * v * v) + skew * curve);
    back += weight * size * (0.75 + 0.75 * Math.sqrt(body));
  }
  if (!(total > 0)) return 0;
  const past = -brink / total, t = -brink / back;
  if (!(t > -1 && t < 1)) return 0;
  const tall = Math.sqrt(Math.sqrt(fourths));
  if (past < 0) return tall * (1 - t * t) * (1 + t * (0.25 - 0.55 * t));
  const lean = (brinkRate + past * totalRate) / total;
  // Where the brink lies aslant, the face is longer along the wind. Unbounded, it would bulge at bends.
  const longer = Math.sqrt(1 + lean * lean / (1 + lean * lean / 5));
  return Math.max(0, Math.min(tall - REPOSE * past / longer, tall * (1 - t * t)));
}
