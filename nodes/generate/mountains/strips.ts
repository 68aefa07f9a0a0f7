import { Lattice, WIDEST } from "./lattice.ts";
import { cut, type Ground, type Massif } from "./massif.ts";
import { Misfit } from "./misfit.ts";
import { BATCH, Points } from "../../../lib/algorithms/ribs/points.ts";
import { type Octave, octavesDownTo, Ribs } from "../../../lib/algorithms/ribs/ribs.ts";

/**
 * Lattice steps across the map. The least is what the knolls need. A larger map gets one for every
 * few cells, since it would show smaller errors.
 */
const STEPS = { least: 680, most: 4096, cells: 3.02 };

/** Stripes are interpolated if they are this many steps apart. Finer ones would lose their edges. */
const STEPS_PER_STRIPE = 17;

/**
 * The formula takes over across this range of misfit, as a share of the map's range of heights for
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
 * by cell. Where the lattice cannot follow the fields, it fades into the formula itself.
 */
class Strip {
  readonly #massif: Massif;
  readonly #steps: number;
  readonly #span: number;
  /** How many octaves of stripes are interpolated. */
  readonly #coarse: number;
  readonly #xs: Float64Array;
  readonly #lattice: Lattice;
  readonly #misfit: Misfit;
  readonly #points = new Points();
  readonly #ground = { base: column(), floor: column(), relief: column() };
  readonly #ribs: Ribs;
  /** Where the lattice's fields go, for the cells of a row. */
  readonly #fields: Float64Array[];
  readonly #heights = column();
  /** The cells that need the formula: their indices, their places, and its share in each. */
  readonly #exact = { at: new Int32Array(BATCH), xs: column(), share: column() };

  constructor(massif: Massif, steps: number, span: number, xs: Float64Array) {
    this.#massif = massif;
    this.#steps = steps;
    this.#span = span;
    this.#coarse = octavesDownTo(STEPS_PER_STRIPE / steps);
    this.#xs = xs;
    this.#points.count = xs.length;
    this.#ribs = new Ribs(massif.seed);
    const coarse = this.#ribs.octaves.slice(0, this.#coarse), { ground, points } = massif;
    this.#fields = fieldsOf(this.#ground, this.#points, coarse);
    this.#misfit = new Misfit(coarse.length);

    // Ribs change these three as they go, and the cells must start from the first values.
    const first = { acrossX: column(), acrossY: column(), rib: column() };
    const find = (nodes: Float64Array, y: number) => {
      massif.findGround(nodes, y);
      first.acrossX.set(points.acrossX), first.acrossY.set(points.acrossY);
      first.rib.set(points.rib);
      this.#ribs.visitSome(points, 0, coarse.length);
      this.#misfit.push(coarse, ground.relief, nodes.length);
    };
    const fields = fieldsOf(ground, { ...points, ...first }, coarse);
    this.#lattice = new Lattice({ fields, find }, steps, xs);
  }

  heightsAt(y: number): Float64Array {
    const lattice = this.#lattice, points = this.#points, fields = this.#fields;
    lattice.moveTo(y);
    for (let k = 0; k < fields.length; k += 2) lattice.readTwo(k, fields[k], fields[k + 1]);
    this.#ribs.visitSome(points, this.#coarse);
    cut(this.#ground, this.#ribs.sum, points.count, this.#heights);
    const count = this.#pickExact(y);
    if (count > 0) this.#blendExact(count, y);
    return this.#heights;
  }

  /** Fills `#exact`, from the misfit at the four nodes around each cell. Gives how many. */
  #pickExact(y: number): number {
    const steps = this.#steps, xs = this.#xs, { ends } = this.#lattice, exact = this.#exact;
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
        exact.at[count] = i, exact.xs[count] = xs[i], exact.share[count++] = t * t * (3 - 2 * t);
      }
    }
    return count;
  }

  #blendExact(count: number, y: number): void {
    const { at, xs, share } = this.#exact, heights = this.#heights;
    const exact = this.#massif.along(xs.subarray(0, count), y);
    for (let k = 0; k < count; k++) heights[at[k]] += (exact[k] - heights[at[k]]) * share[k];
  }
}

/** The fields to interpolate, in the pairs that are read together. The odd one is its own pair. */
function fieldsOf(
  { base, floor, relief }: Ground,
  { x, y, acrossX, acrossY, room, rib, lower, blunt }: Points,
  octaves: readonly Octave[],
): Float64Array[] {
  const stripes = octaves.flatMap(({ cos, sin }) => [cos, sin]);
  return [x, y, acrossX, acrossY, base, floor, relief, room, rib, lower, blunt, blunt, ...stripes];
}

function column(): Float64Array {
  return new Float64Array(BATCH);
}
