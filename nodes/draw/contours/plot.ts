// Lays contour lines on a sheet of paper, for a pen plotter.

import type { Polyline } from "../../../lib/algorithms/contours/open_lines.ts";
import { simplified } from "../../../lib/algorithms/shapes/simplify.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import type { Resources } from "../../../lib/core/portable.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import { figure } from "../../../lib/core/text.ts";
import { pageOf } from "../../../lib/io/vectors/svg.ts";
import type { Group, Path } from "../../../lib/render/art/shapes.ts";
import { overlayStyleOf } from "../../../lib/render/overlay.ts";
import type { PaletteValue } from "../../../lib/render/palette/palette.ts";
import { evenly } from "../../../lib/render/palette/ramp.ts";
import { type PaperSettings, sheetOf } from "../../../lib/render/plot/options.ts";
import { clipped, lengthOf } from "../../../lib/render/plot/paths.ts";
import {
  coloursOf,
  groundPens,
  inksOf,
  shareOut,
  strokesOf,
} from "../../../lib/render/plot/pens.ts";
import {
  drawableOf,
  type Plot,
  plotBytes,
  plotOf,
  reportOn,
  type Stroke,
} from "../../../lib/render/plot/plot.ts";
import { isIndex, type Levels } from "./levels.ts";
import { groupsOf } from "./shapes.ts";

/** The checked options of a plot of contour lines. */
export interface PlotSettings extends PaperSettings {
  readonly shapes?: readonly Feature[];
  readonly shapeColour?: string;
  readonly palette?: PaletteValue;
}

/** A map's brown, and the ochre and green of lower ground. */
const BROWN = 0x6b3f1a, OCHRE = 0xc07a2c, BANDS = evenly(BROWN, OCHRE, 0x6f9460, 0x4f8f80);

/** What a point takes while it waits in its path. */
const POINT_BYTES = 32;

/** The lines' memory is counted in steps of at least this many bytes. */
const HELD_AT_ONCE = 2 ** 21;

/** A shape this many millimetres off the map is on its edge, but for rounding. */
const ON_EDGE = 1e-4;

/** The plot of some lines, as large as fits within the margin. `held` gets their memory. */
export async function contourPlot(
  batches: AsyncIterable<Iterable<Polyline>>,
  { grid, levels, seed }: { grid: Grid; levels: Levels; seed: number },
  settings: PlotSettings,
  tools: Tools,
  held: Resources,
): Promise<{ plot: Plot; count: number }> {
  const { pens = 1, penWidth = 0, shapes = [], palette } = settings;
  const own = groundPens(pens, shapes.length > 0);
  const colours = palette ? await coloursOf(palette, seed, own, tools.note) : {
    paper: 0xffffff,
    inks: inksOf(own, BROWN, 0xffffff, own > 2 ? BANDS : evenly(BROWN, OCHRE)),
  };
  const ground = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const sheet = sheetOf(settings, ground[0] >= ground[1]);
  const drawable = drawableOf(sheet, penWidth);
  const scale = roundedUp(1000 * Math.max(...ground.map((side, k) => side / drawable[k])));
  const perMetre = 1000 / scale;
  const [left, top] = ground.map((side, k) => (sheet.size[k] - side * perMetre) / 2);

  const toSheet = (cells: number, axis: number) =>
    cells * grid.cell[axis] * perMetre + (axis ? top : left);
  const lines = await linesOf(batches, levels, toSheet, penWidth, tools, held);

  const { paper } = colours, inks = [...colours.inks];
  const bands = shareOut(lines.map(lengthOf).reverse(), own).reverse();
  let strokes = strokesAt(levels, lines, own === 2 ? undefined : bands, penWidth);
  if (own < pens) inks.push((await overlayStyleOf(settings.shapeColour, 1)).ink);
  if (shapes.length > 0) {
    const groups: Group[] = [];
    for await (const group of groupsOf(shapes, undefined, grid, tools, true)) groups.push(group);
    const [x, y] = [left - ON_EDGE, top - ON_EDGE];
    const map = [x, y, sheet.size[0] - x, sheet.size[1] - y] as const;
    strokes = strokesOf(groups, settings, [perMetre / pageOf(grid).perMetre, left, top])
      .map((one): Stroke => ({ ...one, paths: one.paths.flatMap((path) => clipped(path, map)) }))
      .concat(strokes);
  }
  const plot = await plotOf(strokes, { sheet, paper, inks, penWidth }, tools);
  reportOn(plot, tools.note);
  if (own > 2) noteBands(levels, bands, tools.note);
  const ratio = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  const assumed = grid.cellAssumed ? `, if a cell is ${grid.cell[0]} m` : "";
  tools.note(`the scale is 1:${ratio(scale)}${assumed}`, { scale });
  return { plot, count: lines.reduce((sum, { length }) => sum + length, 0) };
}

/**
 * Each level's lines on the sheet. Once they outgrow the memory, the rest are only measured, so
 * that the refusal can say what is needed.
 */
async function linesOf(
  batches: AsyncIterable<Iterable<Polyline>>,
  levels: Levels,
  toSheet: (cells: number, axis: number) => number,
  penWidth: number,
  { hold, room, breathe }: Tools,
  held: Resources,
): Promise<Path[][]> {
  const lines = levels.elevations.map((): Path[] => []), need = "it holds the lines of a plot";
  let line: Path = [], unheld = 0, later = 0, fits = true;
  for await (const runs of batches) {
    for (const { level, points, last } of runs) {
      points.forEach((cells, k) => line.push(toSheet(cells, k % 2)));
      if (!last) continue;
      const path = Array.from(simplified(line, penWidth / 50));
      line = [];
      if (fits) lines[level].push(path);
      later += plotBytes(lengthOf([path]), path.length / 2, penWidth);
      if ((unheld += POINT_BYTES * path.length / 2) < HELD_AT_ONCE) continue;
      if (!(fits &&= unheld <= room())) continue;
      held.use(hold(unheld, need));
      unheld = 0;
      await breathe();
    }
    await breathe();
  }
  if (!fits) hold(Math.max(unheld + later, room() + 1), need);
  return lines;
}

/**
 * Index lines come first, so that they are the ones kept on a cliff. They are doubled where
 * `bands` gives each level its pen, and else have the first of two pens.
 */
function strokesAt(
  levels: Levels,
  lines: Path[][],
  bands: number[] | undefined,
  penWidth: number,
): Stroke[] {
  const strokes = lines.map((paths, level) => {
    const index = isIndex(levels, level);
    return !bands
      ? { index, paths, pen: index ? 0 : 1, width: penWidth }
      : { index, paths, pen: bands[level], width: index ? 2 * penWidth : penWidth };
  });
  return [...strokes.filter(({ index }) => index), ...strokes.filter(({ index }) => !index)];
}

/** Tells which heights each pen draws, for a legend. */
function noteBands({ elevations }: Levels, bands: number[], note: Tools["note"]): void {
  const penLevels = [...new Set(bands)].reverse()
    .map((pen) => [elevations[bands.indexOf(pen)], elevations[bands.lastIndexOf(pen)]]);
  const spans = penLevels.map(([low, high], n) =>
    `pen ${n + 1} has ${low < high ? `${figure(low)} to ` : ""}${figure(high)} m`
  );
  if (spans.length > 0) note(spans.join(", "), { penLevels });
}

/** Rounds up to three digits, so that the scale in the report is the true one. */
function roundedUp(value: number): number {
  const [digits, power] = value.toExponential(9).split("e");
  return Number(`${Math.ceil(+(100 * +digits).toFixed(7))}e${+power - 2}`);
}
