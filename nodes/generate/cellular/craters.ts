/*
 * Each octave is a lattice half as wide as the last, with craters half as large, so the number
 * wider than d goes as 1 / d², as on the Moon. Lengths are in spacings.
 */
import { ease } from "../../../lib/algorithms/ease.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Region, squaresOf } from "../../../lib/core/grid.ts";
import { chance, hash } from "../../../lib/core/hash.ts";
import { type Scatter, squaresNear } from "./scatter.ts";

const OCTAVES = 8;

/** The most craters in a square of a lattice, and the largest radius as a share of its side. */
const [PER_SQUARE, RADIUS] = [3, 0.3];

/** How many radii from its centre a crater's ejecta end. */
const EJECTA = 2.4;

/** The radius past which a crater has a flat floor, and at twice which it has a full peak. */
const COMPLEX = 0.07;

/** The relative height of the plain, and the spacings that a relative height of 1 stands for. */
const [PLAIN, TALL] = [0.6, 0.1];

interface Crater {
  x: number;
  y: number;
  radius: number;
  octave: number;
  /** From 0, fresh, to 1, nearly gone. */
  age: number;
  seed: number;
}

/** Fills a field with cratered ground. */
export function fillCraters(out: Field, scatter: Scatter): void {
  const { step, offset, seed } = scatter;
  // A block spans few of the finest squares, so that coarse cells do not list craters between them.
  const side = Math.min(Math.max(Math.floor(32 / 2 ** OCTAVES / Math.max(...step)), 1), 64);
  const layers = new Float64Array(side * side * OCTAVES);
  const swells = [0, 1, 2, 3, 4, 5, 6].map((k) =>
    new PointNoise(hash(seed, -1 - k), 1.3 / 2.6 ** k)
  );
  const textures = [1.5, 0.36, 0.11, 0.2].map((radii, k) =>
    new PointNoise(hash(seed, -9 - k), radii)
  );
  for (const block of squaresOf(out, side)) {
    for (let j = 0, k = 0; j < block.height; j++) {
      for (let i = 0; i < block.width; i++, k += OCTAVES) {
        const x = (block.x + i + offset) * step[0], y = (block.y + j + offset) * step[1];
        layers.fill(0, k, k + OCTAVES);
        for (let n = 0, height = 0.012; n < swells.length; n++, height /= 2.35) {
          layers[k + n] = height * swells[n].at(x, y);
        }
      }
    }
    for (const crater of cratersNear(block, scatter)) {
      strike(layers, block, crater, scatter, textures);
    }
    for (let j = 0, k = 0; j < block.height; j++) {
      for (let i = 0; i < block.width; i++) {
        let sum = 0;
        for (let n = 0; n < OCTAVES; n++) sum += layers[k++];
        const room = sum < 0 ? PLAIN : 1 - PLAIN, t = sum / TALL / room;
        out.data[indexOf(out, block.x + i, block.y + j)] = PLAIN +
          room * t / Math.sqrt(Math.sqrt(1 + t * t * t * t));
      }
    }
  }
}

/** The craters that reach a block, oldest first. */
function cratersNear(block: Region, scatter: Scatter): Crater[] {
  const { step, offset, jitter, density } = scatter, craters: Crater[] = [];
  const left = (block.x + offset) * step[0], right = (block.x + block.width - 1 + offset) * step[0];
  const top = (block.y + offset) * step[1],
    bottom = (block.y + block.height - 1 + offset) * step[1];
  for (let octave = 0, scale = 1; octave < OCTAVES; octave++, scale *= 2) {
    const bounds = [left * scale, top * scale, right * scale, bottom * scale];
    squaresNear(bounds, RADIUS * EJECTA, hash(scatter.seed, octave), (column, row, square) => {
      for (let n = 0; n < PER_SQUARE; n++) {
        const seed = hash(square, n);
        if (chance(seed, 0) >= density) continue;
        const x = (column + 0.5 + jitter * (chance(seed, 1) - 0.5)) / scale;
        const y = (row + 0.5 + jitter * (chance(seed, 2) - 0.5)) / scale;
        const radius = RADIUS / Math.sqrt(1 + 3 * chance(seed, 3)) / scale, far = EJECTA * radius;
        if (x + far < left || x - far > right || y + far < top || y - far > bottom) continue;
        craters.push({ x, y, radius, octave, age: agedBy(chance(seed, 4), octave), seed });
      }
    });
  }
  // Small craters wear away sooner, so of two that are as worn, the smaller came later.
  const time = ({ age, octave }: Crater) => (age + 0.15) / (1 + octave * octave / 4);
  return craters.sort((a, b) => time(b) - time(a) || a.seed - b.seed);
}

/** Skews an even chance toward old age, the more so for small craters, most of which are worn. */
function agedBy(even: number, octave: number): number {
  return even + (Math.sqrt(even) - even) * Math.min(1, octave / 4);
}

/**
 * Adds a crater to its octave's layer. It wipes out older relief of about its own size or less, and
 * rides on what is much larger.
 */
function strike(
  layers: Float64Array,
  block: Region,
  crater: Crater,
  scatter: Scatter,
  [lobes, lumps, grain, streaks]: PointNoise[],
): void {
  const { x, y, radius, octave, age, seed } = crater, { step, offset } = scatter;
  const complex = ease(radius / COMPLEX - 0.7), fresh = (1 - age) * (1 - age);
  const depth = radius * (0.06 + 0.36 * fresh) / Math.sqrt(1 + radius / COMPLEX * 1.5);
  const rim = depth * (0.2 + 0.18 * fresh + 0.12 * complex), rounding = 0.025 + 0.3 * age * age;
  const floor = complex * (0.45 + 0.15 * chance(seed, 5));
  const peak = ease(radius / COMPLEX - 1.2) * (0.3 + 0.7 * chance(seed, 6));
  // Each crater takes its own part of the shared textures.
  const far = EJECTA * radius, shift = 4096 * chance(seed, 7);
  const firstI = Math.max(0, Math.floor((x - far) / step[0] - offset) - block.x);
  const lastI = Math.min(block.width - 1, Math.ceil((x + far) / step[0] - offset) - block.x);
  for (let j = 0; j < block.height; j++) {
    const v = ((block.y + j + offset) * step[1] - y) / radius;
    if (Math.abs(v) >= EJECTA) continue;
    for (let i = firstI; i <= lastI; i++) {
      const u = ((block.x + i + offset) * step[0] - x) / radius, round = Math.sqrt(u * u + v * v);
      if (!(round < EJECTA)) continue;
      const fade = ease((EJECTA - round) / (EJECTA - 1));
      const lump = octave < 5 ? lumps.at(u + shift, v) : 0;
      const rough = octave < 3 ? lump + 0.4 * grain.at(u + shift, v) : lump;
      const lobe = lobes.at(u + shift, v);
      const r = round * (1 + 0.09 * lobe + (0.015 + 0.03 * complex) * rough);
      const t = Math.max(0, r - floor) / (1 - floor);
      // Walls of large craters slump into terraces.
      const slump = complex * fresh * t * Math.max(0, 1 - t);
      const stair = 2.5 * t + 1.2 * lobe + 0.5 * lump, terrace = stair - Math.floor(stair);
      const wall = rim - depth * (1 - t * t - 0.55 * slump * (ease(2 * terrace) - terrace - 0.25));
      // Ejecta thin out with the cube of the distance, in ridges that run outward.
      const rays = octave < 4 && r > 1 ? streaks.at(u / round + 0.1 * lump + shift, v / round) : 0;
      const blanket = rim / Math.max(r * r * r, 0.3) * (1 + 0.45 * fresh * rays * ease(2 * r - 2));
      const gap = Math.max(0, 1 - Math.abs(wall - blanket) / (4 * rounding * depth));
      let height = Math.min(wall, blanket) - gap * gap * rounding * depth;
      const summit = Math.max(0, 1 - round / 0.3 + 0.5 * rough * ease(2 - round / 0.2));
      height += depth *
        (peak * summit * summit * 0.8 + (0.02 + 0.06 * fresh) * rough * (0.25 + ease(t)));

      const k = (j * block.width + i) * OCTAVES;
      const outside = ease((r - 0.75) / 0.45), buried = 1 - 0.75 * fade * fade;
      if (octave > 0) layers[k + octave - 1] *= 1 - 0.5 * ease((1.5 - r) / 1.2) * fade;
      layers[k + octave] *= 1 - (1 - outside) * fade;
      for (let n = octave + 1; n < OCTAVES; n++) layers[k + n] *= outside * buried;
      layers[k + octave] += height * fade;
    }
  }
}
