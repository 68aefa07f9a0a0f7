// Turns lines on a sheet into what a pen plotter should draw. Lengths are in millimetres.

import type { Box } from "../../algorithms/shapes/segments.ts";
import { simplified } from "../../algorithms/shapes/simplify.ts";
import type { Tools } from "../../core/definition.ts";
import { counted, figure, listOf } from "../../core/text.ts";
import type { Path } from "../art/shapes.ts";
import type { Colour } from "../palette/colour.ts";
import { joined } from "./join.ts";
import type { Sheet } from "./options.ts";
import { ordered } from "./order.ts";
import { Ink } from "./overdraw.ts";
import { clipped, isLoop, lengthOf, offset, travelOf } from "./paths.ts";

/** Lines for one pen. */
export interface Stroke {
  /** It counts from 0. */
  readonly pen: number;
  readonly paths: readonly Path[];
  /** Lines wider than the pen are drawn in passes side by side. */
  readonly width: number;
  /** True for the user's shapes, which are drawn however small they are. */
  readonly fromUser?: boolean;
}

/** What a plot is made with. */
export interface Materials {
  readonly sheet: Sheet;
  readonly paper: Colour;
  /** The colour of each pen. */
  readonly inks: readonly Colour[];
  readonly penWidth: number;
}

/** The paths of each pen, in the order that they are drawn. */
export interface Plot extends Materials {
  readonly layers: readonly (readonly Path[])[];
  /** How many marks were left out, as too small for the pen. */
  readonly specks: number;
  /** True if a shape of the user's is too wide to be filled with passes. */
  readonly narrowed: boolean;
}

/** Points lie on a grid of so many to the millimetre. */
const GRID = 100;

/** In pens' widths: how far a simplified line may stray, and how far apart passes lie. */
const TOLERANCE = 1 / 8, PITCH = 0.85;

const MOST_PASSES = 8;

/** What each point takes in the copies of its path, and in the trees. */
const POINT_BYTES = 128;

/** The memory that `plotOf` needs for lines of so many millimetres and points. */
export function plotBytes(length: number, points: number, penWidth: number): number {
  return Ink.bytesFor(length, points, penWidth) + POINT_BYTES * points;
}

/** Where lines run together, the earlier stroke is the one that is drawn. */
export async function plotOf(
  strokes: readonly Stroke[],
  materials: Materials,
  tools: Pick<Tools, "breathe" | "hold">,
): Promise<Plot> {
  const { inks, penWidth } = materials, { breathe } = tools, box = boxOf(materials);
  const passes: Path[][] = [];
  let length = 0, points = 0, specks = 0, work = 0;
  for (const stroke of strokes) {
    const paths = [];
    for (const path of stroke.paths) {
      const line = Array.from(simplified(path, TOLERANCE * penWidth));
      const speck = !stroke.fromUser && isSpeck(line, penWidth);
      if (speck) specks++;
      for (const pass of speck ? [] : passesOf(line, stroke.width, penWidth)) {
        for (const part of clipped(pass, box)) paths.push(part), points += part.length / 2;
      }
      if ((work += path.length) > 2 ** 16) work = 0, await breathe();
    }
    passes.push(paths);
    length += lengthOf(paths);
  }
  const held = tools.hold(
    plotBytes(length, points, penWidth),
    `it plots ${figure(length / 1000, 3)} m of lines`,
  );
  try {
    const ink = new Ink(length, points, penWidth), drawn = inks.map((): Path[] => []);
    for (const [n, paths] of passes.entries()) {
      for (const path of paths) {
        for (const part of ink.draw(path)) drawn[strokes[n].pen].push(part);
        if ((work += lengthOf([path]) / penWidth + 1) > 2 ** 16) work = 0, await breathe();
      }
    }
    const layers = [];
    for (const paths of drawn) {
      layers.push(await ordered((await joined(paths, penWidth, breathe)).map(onGrid), breathe));
    }
    const narrowed = strokes.some(({ fromUser, width }) =>
      fromUser && Math.round(width / penWidth) > MOST_PASSES
    );
    return { ...materials, layers, specks, narrowed };
  } finally {
    held.dispose();
  }
}

/** Puts a plot's size and lengths in the report. */
export function reportOn(plot: Plot, note: Tools["note"]): void {
  const { sheet, layers, specks, narrowed } = plot;
  const sum = (of: (paths: readonly Path[]) => number) =>
    layers.reduce((all, paths) => all + of(paths), 0);
  const [penDown, penUp] = [lengthOf, travelOf].map((of) => Math.round(sum(of)) / 1000);
  const paths = sum(({ length }) => length);
  note(
    `plots ${counted(paths, "path")} with ${counted(layers.length, "pen")} on ` +
      `${sheet.size.join(" × ")} mm: ${figure(penDown, 3)} m with the pen down, and ` +
      `${figure(penUp, 3)} m with it up`,
    { paths, pens: layers.length, paper: sheet.size, penDown, penUp },
  );
  if (layers.length > 1) {
    const penLengths = layers.map((paths) => Math.round(lengthOf(paths)) / 1000);
    note(`the pens draw ${penLengths.map((metres) => figure(metres, 3)).join(", ")} m`, {
      penLengths,
    });
  }
  if (specks > 0) note(`left out ${counted(specks, "mark")} too small for the pen`, { specks });
  if (narrowed) {
    note(`a wide shape is drawn only ${MOST_PASSES} passes across; a broader pen widens it`);
  }
  const idle = layers.flatMap(({ length }, n) => length ? [] : [`${n + 1}`]);
  if (idle.length > 0) note(`there is nothing to draw with pen ${listOf(idle)}`);
}

/** The size of the largest drawing that the pen can outline within the margin. */
export function drawableOf(sheet: Sheet, penWidth: number): number[] {
  return sheet.inner.map((side) => side - penWidth - 3 / GRID);
}

/** Where the pen's centre may go. Its sides lie on the grid, so rounding crosses none. */
function boxOf({ sheet: { size, margin }, penWidth }: Materials): Box {
  const inset = margin + penWidth / 2, near = Math.ceil(inset * GRID) / GRID;
  const [right, bottom] = size.map((side) => Math.floor((side - inset) * GRID) / GRID);
  return [near, near, right, bottom];
}

/** A line shorter than the pen is wide, or a loop whose hole is narrower than that. */
function isSpeck(line: Path, pen: number): boolean {
  return lengthOf([line]) < (isLoop(line) ? 2 * Math.PI : 1) * pen;
}

function passesOf(line: Path, width: number, pen: number): Path[] {
  const count = Math.min(Math.max(Math.round(width / pen), 1), MOST_PASSES);
  return Array.from({ length: count }, (_, n) => offset(line, (n - (count - 1) / 2) * PITCH * pen));
}

/** A path rounded to the grid, with no point repeated unless it is a dot. */
function onGrid(path: Path): Path {
  const points: Path = [];
  for (let k = 0; k < path.length; k += 2) {
    const x = Math.round(path[k] * GRID) / GRID, y = Math.round(path[k + 1] * GRID) / GRID;
    if (x !== points.at(-2) || y !== points.at(-1)) points.push(x, y);
  }
  return points.length > 2 ? points : [...points, ...points];
}
