import { Resources } from "../../../lib/core/portable.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { List } from "../../../lib/engine/list.ts";
import { DrumlinError } from "../../../lib/core/errors.ts";
import { hash } from "../../../lib/core/hash.ts";
import { copyRegion, type Field } from "../../../lib/core/field.ts";
import { covers, type Region } from "../../../lib/core/grid.ts";
import { counted } from "../../../lib/core/text.ts";
import { MAX_TRIANGLES } from "./limits.ts";
import { PinnedDelatin } from "./pinned_delatin.ts";
import { type Breathe, inSteps } from "./steps.ts";

/** How a region is simplified. */
export interface Simplifying {
  /** How far the mesh may lie above or below a cell, in the unit of the heights. */
  maxError: number;
  /** In place of `maxError`: whether the mesh may pass the map's cell (x, y) at the height z. */
  allows?(x: number, y: number, z: number): boolean;
  /** Cells that must be vertices, counted row by row within the region. */
  pins?: readonly number[];
  /** False if it is certain that there is no hole. */
  holes: boolean;
  /** Keeps every cell of the border, so that regions which share a row meet with no crack. */
  keepBorder?: boolean;
  /**
   * Told now and then, and at the end, how many triangles and pinned cells there are. It may throw.
   */
  onGrowth?(triangles: number, pins: number): void;
  breathe: Breathe;
}

/** Triangles between the centres of cells. */
export interface Triangulation {
  /** The map's column and row for each vertex. */
  cells: Int32Array;
  /** Three vertices for each face, counter-clockwise from above. */
  triangles: Uint32Array;
}

/** About this many cells are measured between two chances to cancel. */
const WORK_AT_ONCE = 2 ** 20;

/**
 * Simplifies a region of at least 2 × 2 cells. The square between four neighbouring centres is
 * ground if none of them is a hole, and half of it is ground if one is.
 */
export async function triangulate(
  field: Field,
  region: Region,
  { maxError, allows, pins: given = [], holes, keepBorder = false, onGrowth, breathe }: Simplifying,
): Promise<Triangulation> {
  const { width, height } = region;
  const own = cutOut(field, region), { data } = own;
  const isWhole = (x: number, y: number) => {
    const k = Math.floor(y) * width + Math.floor(x);
    return !holes || !Number.isNaN(data[k] + data[k + 1] + data[k + width] + data[k + width + 1]);
  };

  // An edge between two pinned neighbours is in every Delaunay triangulation. So with the rims of
  // holes pinned, each triangle lies either all on whole squares or all off them.
  const held = new Resources();
  try {
    const pins = held.use(new Pins(width * height)), halves = held.use(new List(Uint32Array));
    if (holes) await pinRims(own, pins, halves, { onGrowth, breathe });
    for (const cell of given) pins.add(cell);
    if (keepBorder) {
      for (let x = 0; x < width; x++) pins.add(x, (height - 1) * width + x);
      for (let y = 0; y < height; y++) pins.add(y * width, y * width + width - 1);
    }
    const tin = held.use(new PinnedDelatin(data, width, height));
    tin.allows = allows && ((x, y, z) => allows(region.x + x, region.y + y, z));
    const check = () => {
      if (tin.triangleCount > MAX_TRIANGLES) throw tooMany("raise max-error or lower");
      onGrowth?.(tin.triangleCount, pins.length);
      tin.work = 0;
      return breathe();
    };
    for (const _ of tin.start(coarseToFine(pins.values), isWhole)) {
      if (tin.work > WORK_AT_ONCE) await check();
    }
    while (tin.getMaxError() > (allows ? 0 : maxError)) {
      tin.refine();
      if (tin.work > WORK_AT_ONCE) await check();
    }
    await check();
    tin.finish();
    const faces = await groundOf(tin, region, isWhole, halves.values, breathe);
    if (own !== field) discard(data);
    return faces;
  } finally {
    held.dispose();
  }
}

/** The triangles that lie on whole squares, and the half squares, with only their own vertices. */
async function groundOf(
  { coords, triangles: all, vertexCount, triangleCount }: PinnedDelatin,
  region: Region,
  isWhole: (x: number, y: number) => boolean,
  halves: Uint32Array,
  breathe: Breathe,
): Promise<Triangulation> {
  const cells = new Int32Array(2 * vertexCount), numbers = new Uint32Array(vertexCount);
  const triangles = new Uint32Array(3 * triangleCount + halves.length);
  let vertices = 0, corners = 0;
  const add = (vertex: number) => {
    if (numbers[vertex] === 0) {
      cells[2 * vertices] = region.x + coords[2 * vertex];
      cells[2 * vertices + 1] = region.y + coords[2 * vertex + 1];
      numbers[vertex] = ++vertices;
    }
    triangles[corners++] = numbers[vertex] - 1;
  };
  await inSteps(3 * triangleCount, breathe, (from, to) => {
    for (let k = from; k < to; k += 3) {
      const a = 2 * all[k], b = 2 * all[k + 1], c = 2 * all[k + 2];
      const x = (coords[a] + coords[b] + coords[c]) / 3;
      if (!isWhole(x, (coords[a + 1] + coords[b + 1] + coords[c + 1]) / 3)) continue;
      for (let corner = k; corner < k + 3; corner++) add(all[corner]);
    }
  });
  if (halves.length > 0) {
    const vertexAt = new Uint32Array(region.width * region.height);
    for (let n = 0; n < vertexCount; n++) {
      vertexAt[coords[2 * n + 1] * region.width + coords[2 * n]] = n;
    }
    await inSteps(halves.length, breathe, (from, to) => {
      for (let k = from; k < to; k++) add(vertexAt[halves[k]]);
    });
    discard(vertexAt);
  }
  discard(numbers);
  return { cells: cells.subarray(0, 2 * vertices), triangles: triangles.subarray(0, corners) };
}

function cutOut(field: Field, region: Region): Field {
  if (covers(region, field)) return field;
  const part = { ...region, data: new Float32Array(region.width * region.height) };
  copyRegion(part, field);
  return part;
}

/** Cells that must be vertices, each once. */
class Pins extends List<Uint32Array<ArrayBuffer>> {
  readonly #pinned: Uint8Array;

  constructor(cells: number) {
    super(Uint32Array);
    this.#pinned = new Uint8Array(cells);
  }

  add(...cells: number[]): void {
    for (const cell of cells) {
      if (!this.#pinned[cell]) this.push(cell);
      this.#pinned[cell] = 1;
    }
  }

  override dispose(): void {
    super.dispose();
    discard(this.#pinned);
  }
}

/** Pins the cells that touch a hole, and lists the corners of each half square. */
async function pinRims(
  { data, width, height }: Field,
  pins: Pins,
  halves: List<Uint32Array<ArrayBuffer>>,
  { onGrowth, breathe }: Pick<Simplifying, "onGrowth" | "breathe">,
): Promise<void> {
  for (let y = 0; y + 1 < height; y++) {
    for (let k = y * width; k + 1 < (y + 1) * width; k++) {
      if (!Number.isNaN(data[k] + data[k + 1] + data[k + width] + data[k + width + 1])) continue;
      const ground = [k, k + width, k + width + 1, k + 1].filter((at) => !Number.isNaN(data[at]));
      if (ground.length === 3) { for (const cell of ground) halves.push(cell); }
      pins.add(...ground);
    }
    if (2 * pins.length > MAX_TRIANGLES) throw tooMany("fill the holes or lower");
    onGrowth?.(2 * pins.length, pins.length);
    await breathe();
  }
}

/**
 * A biased randomised insertion order: rounds that double in size. A cell's round is random, which
 * keeps edge flips few, and a round keeps the cells' order, which keeps each walk short.
 */
function* coarseToFine(cells: Uint32Array): Generator<number> {
  const rounds = Uint8Array.from({ length: cells.length }, (_, k) => Math.clz32(hash(0, cells[k])));
  for (let round = 32; round >= 0; round--) {
    for (let k = rounds.indexOf(round); k >= 0; k = rounds.indexOf(round, k + 1)) yield cells[k];
  }
}

/** The error for a surface past the limit. */
export function tooMany(advice: string): DrumlinError {
  return new DrumlinError(
    `the surface is past the limit of ${counted(MAX_TRIANGLES, "triangle")}; ${advice} resolution`,
  );
}
