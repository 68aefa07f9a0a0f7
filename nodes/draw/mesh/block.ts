import { Resources } from "../../../lib/core/portable.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { List } from "../../../lib/engine/list.ts";
import { hash } from "../../../lib/core/hash.ts";
import { copyRegion, type Field, indexOf } from "../../../lib/core/field.ts";
import { between, covers, type Region } from "../../../lib/core/grid.ts";
import { type Heights, pinCut } from "./cuts.ts";
import { PinnedDelatin } from "./pinned_delatin.ts";
import { stepsOf } from "./steps.ts";

/** Triangles between the centres of cells. */
export interface Triangulation {
  /** The map's column and row for each vertex. */
  cells: Int32Array;
  /** Three vertices for each face, counter-clockwise from above. */
  triangles: Uint32Array<ArrayBuffer>;
  /** For each vertex, the sum of its faces' normals, by area: along columns, heights and rows. */
  normals: Float32Array;
}

/** What all blocks of a region go by, besides its heights. */
export interface Layout {
  blocks: readonly Region[];
  /** Cells that must be vertices, counted row by row within the region. */
  pins: readonly number[];
  holes: boolean;
  keepBorder: boolean;
}

/** How many triangles and pinned cells there are so far. */
export type Growth = [triangles: number, pins: number];

/** About this many cells are measured between two chances to cancel. */
const WORK_AT_ONCE = 2 ** 20;

/** Simplifies one block. It yields now and then, and tells its size if that has changed. */
export function* simplifyBlock(
  heights: Heights,
  block: Region,
  layout: Layout,
): Generator<Growth | void, Triangulation> {
  const { field, maxError, allows } = heights, { holes } = layout, { width, height } = block;
  const own = cutOut(field, block), { data } = own;
  const isWhole = (x: number, y: number) => {
    const k = Math.floor(y) * width + Math.floor(x);
    return !holes || !Number.isNaN(data[k] + data[k + 1] + data[k + width] + data[k + width + 1]);
  };

  // An edge between two pinned neighbours is in every Delaunay triangulation. So with the rims of
  // holes pinned, each triangle lies either all on whole squares or all off them.
  const held = new Resources();
  try {
    const pins = held.use(new Pins(width * height)), halves = held.use(new List(Uint32Array));
    if (holes) yield* pinRims(own, pins, halves);
    pinGiven(heights.region, block, layout, pins);
    const given = pins.length, free = pinCuts(heights, block, layout, pins);
    const tin = held.use(new PinnedDelatin(data, width, height));
    tin.bound = {
      free,
      maxError,
      allows: allows && ((x, y, z) => allows(block.x + x, block.y + y, z)),
    };
    const growth = (): Growth => {
      tin.work = 0;
      return [tin.triangleCount, given];
    };
    for (const _ of tin.start(coarseToFine(pins.values), isWhole)) {
      if (tin.work > WORK_AT_ONCE) yield growth();
    }
    while (!tin.refineUntil(WORK_AT_ONCE)) yield growth();
    yield growth();
    tin.finish();
    const faces = yield* groundOf(tin, block, isWhole, halves.values);
    for (const [from, to] of stepsOf(faces.triangles.length)) {
      yield addNormals(faces, own, from, to);
    }
    return faces;
  } finally {
    if (own !== field) discard(data);
    held.dispose();
  }
}

/** Pins the given cells of a block and, if the region keeps its border, those on it. */
function pinGiven(region: Region, block: Region, layout: Layout, pins: Pins): void {
  const pin = (i: number, j: number) => {
    const x = region.x + i - block.x, y = region.y + j - block.y;
    if (x >= 0 && y >= 0 && x < block.width && y < block.height) pins.add(y * block.width + x);
  };
  for (const cell of layout.pins) pin(cell % region.width, Math.floor(cell / region.width));
  if (!layout.keepBorder) return;
  for (let i = 0; i < region.width; i++) pin(i, 0), pin(i, region.height - 1);
  for (let j = 0; j < region.height; j++) pin(0, j), pin(region.width - 1, j);
}

/** Pins the edges that a block shares with others, and gives the rest of it, in its own cells. */
function pinCuts(heights: Heights, block: Region, layout: Layout, pins: Pins): Region {
  const { region } = heights, fixed = new Set(layout.pins);
  for (const { x, y, width, height } of layout.blocks) {
    for (const i of [x, x + width - 1]) {
      for (const j of [y, y + height - 1]) fixed.add(indexOf(region, i, j));
    }
  }
  const right = block.x + block.width - 1, bottom = block.y + block.height - 1;
  const sides: [Region, boolean][] = [
    [{ ...block, width: 1 }, block.x > region.x],
    [{ ...block, height: 1 }, block.y > region.y],
    [{ ...block, x: right, width: 1 }, right + 1 < region.x + region.width],
    [{ ...block, y: bottom, height: 1 }, bottom + 1 < region.y + region.height],
  ];
  const isFixed = (x: number, y: number) => fixed.has(indexOf(region, x, y));
  for (const [side, isCut] of sides) {
    if (isCut) pinCut(heights, side, isFixed, (x, y) => pins.add(indexOf(block, x, y)));
  }
  const [west, north, east, south] = sides.map(([, isCut]) => +isCut);
  return between(west, north, block.width - east, block.height - south);
}

/** The triangles that lie on whole squares, and the half squares, with only their own vertices. */
function* groundOf(
  { coords, triangles: all, vertexCount, triangleCount }: PinnedDelatin,
  region: Region,
  isWhole: (x: number, y: number) => boolean,
  halves: Uint32Array,
): Generator<void, Triangulation> {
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
  for (const [from, to] of stepsOf(3 * triangleCount)) {
    for (let k = from; k < to; k += 3) {
      const a = 2 * all[k], b = 2 * all[k + 1], c = 2 * all[k + 2];
      const x = (coords[a] + coords[b] + coords[c]) / 3;
      if (!isWhole(x, (coords[a + 1] + coords[b + 1] + coords[c + 1]) / 3)) continue;
      for (let corner = k; corner < k + 3; corner++) add(all[corner]);
    }
    yield;
  }
  if (halves.length > 0) {
    const vertexAt = new Uint32Array(region.width * region.height);
    for (let n = 0; n < vertexCount; n++) {
      vertexAt[coords[2 * n + 1] * region.width + coords[2 * n]] = n;
    }
    for (const [from, to] of stepsOf(halves.length)) {
      for (let k = from; k < to; k++) add(vertexAt[halves[k]]);
      yield;
    }
    discard(vertexAt);
  }
  discard(numbers);
  return {
    cells: cells.subarray(0, 2 * vertices),
    triangles: triangles.subarray(0, corners),
    normals: new Float32Array(3 * vertices),
  };
}

/** Adds the normals of the faces in a run of corners to those of their vertices. */
function addNormals(
  { cells, triangles, normals }: Triangulation,
  field: Field,
  from: number,
  to: number,
): void {
  const heightAt = (at: number) => field.data[indexOf(field, cells[at], cells[at + 1])];
  for (let corner = from; corner < to; corner += 3) {
    const a = 2 * triangles[corner], b = 2 * triangles[corner + 1], c = 2 * triangles[corner + 2];
    const ux = cells[b] - cells[a],
      uy = heightAt(b) - heightAt(a),
      uz = cells[b + 1] - cells[a + 1];
    const vx = cells[c] - cells[a],
      vy = heightAt(c) - heightAt(a),
      vz = cells[c + 1] - cells[a + 1];
    for (let k = corner; k < corner + 3; k++) {
      const at = 3 * triangles[k];
      normals[at] += uy * vz - uz * vy;
      normals[at + 1] += uz * vx - ux * vz;
      normals[at + 2] += ux * vy - uy * vx;
    }
  }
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
function* pinRims(
  { data, width, height }: Field,
  pins: Pins,
  halves: List<Uint32Array<ArrayBuffer>>,
): Generator<Growth> {
  for (let y = 0; y + 1 < height; y++) {
    for (let k = y * width; k + 1 < (y + 1) * width; k++) {
      if (!Number.isNaN(data[k] + data[k + 1] + data[k + width] + data[k + width + 1])) continue;
      const ground = [k, k + width, k + width + 1, k + 1].filter((at) => !Number.isNaN(data[at]));
      if (ground.length === 3) { for (const cell of ground) halves.push(cell); }
      pins.add(...ground);
    }
    yield [2 * pins.length, pins.length];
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
