import { Lattice, WIDEST } from "./lattice.ts";
import { cut, type Ground, type Massif } from "./massif.ts";
import { Misfit } from "./misfit.ts";
import type { Gullies } from "../../../lib/algorithms/ribs/gullies.ts";
import { BATCH, column, Points } from "../../../lib/algorithms/ribs/points.ts";
import { type Octave, octavesDownTo, Ribs } from "../../../lib/algorithms/ribs/ribs.ts";

/**
 * Lattice steps across the map. The least is what the knolls need. A larger map gets one for every
 * few cells, since it would show smaller errors.
 */
const STEPS = { least: 680, most: 4096, cells: 3.02 };

/** Stripes are interpolated if they are this many steps apart. Finer ones would lose their edges. */
const STEPS_PER_STRIPE = 17;

/**
 * Exact stripes take over across this range of misfit, as a share of the map's range of heights for
 * each step's length. That is about an eighth of the cells on a map of 2048.
 */
const MISFIT = { from: 32, to: 48 };

/** A way to find a map's heights in strips of up to `width` columns. */
export interface Strips {
  readonly width: number;
  /** Takes a strip's places. Its function gives their heights in a row, until its next call. */
  open(xs: Float64Array): (y: number) => Float64Array;
}

/** Plans for a map with some size of cell and `span` of heights. Small ones need no lattice. */
export function planStrips(massif: Massif, cell: number, span: number): Strips {
  const fitting = Math.min(Math.max(1 / (STEPS.cells * cell), STEPS.least), STEPS.most);
  const steps = Math.round(Math.max(fitting, 2 / massif.sharpest));
  if (steps * cell > 0.5) return { width: BATCH, open: (xs) => (y) => massif.along(xs, y) };
  return {
    width: Math.min(Math.floor(WIDEST / (steps * cell)), BATCH),
    open(xs) {
      const strip = new Strip(massif, steps, span, xs);
      return (y) => strip.heightsAt(y);
    },
  };
}

/**
 * Interpolates the massif's smooth fields, and finds the creases and the finest ribs from them cell
 * by cell. Where the lattice cannot follow the coarse stripes, they too are found cell by cell.
 */
class Strip {
  readonly #steps: number;
  readonly #span: number;
  readonly #xs: Float64Array;
  readonly #lattice: Lattice;
  /** How many octaves of stripes are interpolated. */
  readonly #coarse: number;
  readonly #misfit: Misfit;
  readonly #points = new Points();
  readonly #ground = { base: column(), floor: column(), relief: column() };
  readonly #ribs: Ribs;
  /** Where the lattice's fields go, for the cells of a row. */
  readonly #fields: Float64Array[];
  readonly #heights = column();
  /** The cells that need exact stripes: their indices, their points, and the share of those in each. */
  readonly #exact = { at: new Int32Array(BATCH), points: new Points(), share: column() };
  readonly #exactRibs: Ribs;

  constructor(massif: Massif, steps: number, span: number, xs: Float64Array) {
    this.#steps = steps;
    this.#span = span;
    this.#xs = xs;
    this.#points.count = xs.length;
    this.#ribs = new Ribs(massif.seed);
    this.#exactRibs = new Ribs(massif.seed);
    const finest = STEPS_PER_STRIPE / steps, { ground, points } = massif;
    const coarse = this.#ribs.octaves.slice(0, octavesDownTo(finest));
    this.#fields = fieldsOf(this.#ground, this.#points, coarse);
    this.#coarse = coarse.length;
    this.#misfit = new Misfit(coarse.length);

    // Ribs change these three as they go, and the cells must start from the first values.
    const first = { acrossX: column(), acrossY: column(), rib: column() };
    const find = (nodes: Float64Array, y: number) => {
      massif.findGround(nodes, y);
      first.acrossX.set(points.acrossX), first.acrossY.set(points.acrossY);
      first.rib.set(points.rib);
      this.#ribs.visit(points, 1, finest);
      this.#misfit.push(coarse, ground.relief, nodes.length);
    };
    const fields = fieldsOf(ground, { ...points, ...first }, coarse);
    this.#lattice = new Lattice({ fields, find }, steps, xs);
  }

  heightsAt(y: number): Float64Array {
    const lattice = this.#lattice, points = this.#points, fields = this.#fields;
    lattice.moveTo(y);
    for (let k = 0; k < fields.length; k += 2) lattice.readTwo(k, fields[k], fields[k + 1]);
    this.#pickExact(y);
    this.#ribs.visitWith(points, (stripes, k) => {
      if (k >= this.#coarse) return stripes.visit(points);
      this.#blendExact(stripes, this.#exactRibs.octaves[k].stripes);
    });
    cut(this.#ground, this.#ribs.sum, points.count, this.#heights);
    return this.#heights;
  }

  /** Fills `#exact`, from the misfit at the four nodes around each cell. */
  #pickExact(y: number): void {
    const steps = this.#steps, xs = this.#xs, { ends } = this.#lattice;
    const { at, points, share } = this.#exact, all = this.#points;
    const { above, below } = this.#misfit, down = y * steps - Math.floor(y * steps);
    const unit = this.#span / steps, from = MISFIT.from * unit;
    const scale = 1 / (MISFIT.to * unit - from);
    let count = 0, right = above[2] + (below[2] - above[2]) * down - from;
    for (let k = 0; k < ends.length; k++) {
      const left = right;
      right = above[k + 3] + (below[k + 3] - above[k + 3]) * down - from;
      if (left <= 0 && right <= 0) continue;
      for (let i = k === 0 ? 0 : ends[k - 1]; i < ends[k]; i++) {
        const over = left + (right - left) * (xs[i] * steps - Math.floor(xs[i] * steps));
        if (over <= 0) continue;
        const t = Math.min(over * scale, 1);
        points.x[count] = all.x[i], points.y[count] = all.y[i];
        at[count] = i, share[count++] = t * t * (3 - 2 * t);
      }
    }
    points.count = count;
  }

  #blendExact({ cos, sin }: Gullies, exact: Gullies): void {
    const { at, points, share } = this.#exact, { acrossX, acrossY } = this.#points;
    for (let k = 0; k < points.count; k++) {
      points.acrossX[k] = acrossX[at[k]], points.acrossY[k] = acrossY[at[k]];
    }
    exact.visit(points);
    for (let k = 0; k < points.count; k++) {
      const i = at[k];
      cos[i] += (exact.cos[k] - cos[i]) * share[k];
      sin[i] += (exact.sin[k] - sin[i]) * share[k];
    }
  }
}

/** The fields to interpolate, in the pairs that are read together. The odd one is its own pair. */
function fieldsOf(
  { base, floor, relief }: Ground,
  { x, y, acrossX, acrossY, room, rib, lower, blunt }: Points,
  octaves: readonly Octave[],
): Float64Array[] {
  const stripes = octaves.flatMap(({ stripes: { cos, sin } }) => [cos, sin]);
  return [x, y, acrossX, acrossY, base, floor, relief, room, rib, lower, blunt, blunt, ...stripes];
}
