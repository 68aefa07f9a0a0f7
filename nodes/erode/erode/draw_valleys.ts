/*
 * Each reach of stream is drawn as a valley with straight banks, and a cell takes the lowest valley
 * over it. So ridges are sharp at any resolution. And since every cell of a valley has a lower
 * neighbour in it or in the next one downstream, the lowest of them all has no pit.
 */
import { chance, hash } from "../../../lib/core/hash.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { eachReach, endCell, firstCell } from "../../../lib/algorithms/drainage/streams.ts";
import { STEEPER, type Valleys } from "./valleys.ts";

/** Half a bed's width, in diagonals of a cell. Over a half, it always holds a chain of cells. */
const BED = 0.57;

/** Half a valley's width, in steps. Every place is this near to some point of a lattice. */
const RADIUS = 1.5;

/** The shortest gully worth drawing, in half-widths of a bed. */
const SHORTEST = 5;

/** A region being drawn. */
interface Canvas {
  readonly out: Field;
  readonly cellX: number;
  readonly cellY: number;
  /** Half the width of a bed, in metres. */
  readonly flat: number;
  /** The share of a bank's rise by which a gully cuts into it. */
  readonly cut: number;
}

/** A straight piece of stream, from its mouth up. Lengths are in metres. */
interface Reach {
  readonly x: number;
  readonly y: number;
  readonly height: number;
  /** The unit vector that points upstream. */
  readonly upX: number;
  readonly upY: number;
  readonly length: number;
  readonly grade: number;
  readonly bank: number;
  readonly radius: number;
}

/** Fills `out` with the eroded heights of its region. */
export function drawValleys(
  out: Field,
  input: Field,
  grid: Grid,
  valleys: Valleys,
  { gullies, seed }: { gullies: number; seed: number },
): void {
  const { streams, streams: { x, y, receiver, step }, bed, sea, top } = valleys;
  const [cellX, cellY] = grid.cell, flat = BED * Math.hypot(cellX, cellY);
  const canvas = { out, cellX, cellY, flat, cut: 0.6 * Math.sqrt(gullies) };
  const radius = Math.max(RADIUS * step, 2.5 * flat);
  const gully = gullies > 0 ? 0.6 * step : 0, hasGullies = gully >= SHORTEST * flat;
  out.data.fill(Infinity);
  eachReach(streams, out, grid, hasGullies ? 3 * gully : radius, (from) => {
    if (Number.isNaN(bed[from])) return;
    const to = receiver[from], dx = x[from] - x[to], dy = y[from] - y[to];
    const length = Math.sqrt(dx * dx + dy * dy), grade = length && (bed[from] - bed[to]) / length;
    const upX = length ? dx / length : 1, upY = length && dy / length;
    const bank = Math.max(valleys.bank[from], STEEPER * grade);
    const reach = { x: x[to], y: y[to], height: bed[to], upX, upY, length, grade, bank, radius };
    drawReach(canvas, reach);
    if (hasGullies && length > 0) drawGullies(canvas, reach, gully, hash(seed, from));
  });
  for (let row = out.y; row < out.y + out.height; row++) {
    finishRow(rowOf(out, row), rowOf(input, row, out), sea, top);
  }
}

/** The valley of a reach is what a blunt cone sweeps out as its tip slides down the stream. */
function drawReach({ out, cellX, cellY, flat }: Canvas, reach: Reach): void {
  const { x, y, height, upX, upY, length, grade, bank, radius } = reach, { data } = out;
  const lead = grade && grade / Math.sqrt(bank * bank - grade * grade);
  const headX = x + length * upX, headY = y + length * upY;
  const left = firstCell(x, headX, radius, cellX, out.x);
  const right = endCell(x, headX, radius, cellX, out.x + out.width);
  const bottom = endCell(y, headY, radius, cellY, out.y + out.height);
  for (let j = firstCell(y, headY, radius, cellY, out.y); j < bottom; j++) {
    const dy = (j + 0.5) * cellY - y;
    for (let i = left, k = (j - out.y) * out.width + left - out.x; i < right; i++, k++) {
      if (data[k] <= height) continue;
      const dx = (i + 0.5) * cellX - x;
      const along = dx * upX + dy * upY, aside = Math.abs(dx * upY - dy * upX);
      const beyond = along < 0 ? along : along > length ? along - length : 0;
      const square = beyond * beyond + aside * aside;
      if (square >= radius * radius) continue;
      const chord = aside < flat ? Math.sqrt(flat * flat - aside * aside) : 0;
      const best = along - (aside * lead > chord ? aside * lead : chord);
      const tip = best < 0 ? 0 : best > length ? length : best;
      const away = Math.sqrt((tip - along) * (tip - along) + aside * aside);
      let surface = height + grade * tip + (away > flat ? bank * (away - flat) : 0);
      if (surface >= data[k]) continue;
      // The outer half of a bank curves up, so that it meets the next valley without a step.
      const outer = Math.sqrt(square) - radius / 2;
      if (outer > 0) surface += bank * outer * outer / (radius / 2 - outer);
      if (surface < data[k]) data[k] = surface;
    }
  }
}

/** Where cells are much finer than the lattice, cuts gullies into a reach's banks, and into theirs. */
function drawGullies(canvas: Canvas, stream: Reach, size: number, seed: number): void {
  if (size < SHORTEST * canvas.flat || !isNear(canvas, stream, stream.length + 3 * size)) return;
  const across = Math.sqrt(stream.bank ** 2 - stream.grade ** 2);
  for (let n = 0; n < 4; n++) {
    const own = hash(seed, n), place = stream.length * (n + chance(own, -1)) / 4;
    const cos = 0.45 + 0.4 * chance(own, -2),
      sin = Math.sqrt(1 - cos * cos),
      side = n & 1 ? sin : -sin;
    const gully = {
      x: stream.x + place * stream.upX,
      y: stream.y + place * stream.upY,
      height: stream.height + place * stream.grade,
      upX: stream.upX * cos - stream.upY * side,
      upY: stream.upY * cos + stream.upX * side,
      length: size * (0.6 + 0.4 * chance(own, -3)),
      grade: (stream.grade * cos + across * sin) * (1 - canvas.cut / 2),
      bank: stream.bank * (1 + canvas.cut / 2),
      radius: size,
    };
    drawReach(canvas, gully);
    drawGullies(canvas, gully, size / 2, own);
  }
}

function isNear({ out, cellX, cellY }: Canvas, { x, y }: Reach, distance: number): boolean {
  return x + distance > out.x * cellX && x - distance < (out.x + out.width) * cellX &&
    y + distance > out.y * cellY && y - distance < (out.y + out.height) * cellY;
}

/** Puts back the sea, the holes, and any speck of land among them that no stream came near. */
function finishRow(row: Float32Array, original: Float32Array, sea: number, top: number): void {
  for (let i = 0; i < row.length; i++) {
    row[i] = original[i] > sea && row[i] < Infinity ? Math.min(row[i], top) : original[i];
  }
}
