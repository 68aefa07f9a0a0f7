// Grids scattered points.

import type { Tools } from "../../../core/definition.ts";
import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Crs } from "../../../core/georeference.ts";
import { MAX_FILE_CELLS, MAX_SIDE, type Pair } from "../../../core/grid.ts";
import { lazy } from "../../../core/lazy.ts";
import { groundCell } from "../../../core/place/ground.ts";
import { counted, figure } from "../../../core/text.ts";
import type { Hints, Raster } from "../format.ts";
import { checkOrder } from "./columns.ts";
import { verticalOf } from "./headings.ts";
import { placedByPrj } from "./prj.ts";
import { rasteriser } from "./rasterise.ts";
import type { Rows } from "./rows.ts";
import { pointsIn, refuseNumbering, spacingOf, spanOf, unwrap } from "./survey.ts";
import { triangulate } from "./tin.ts";
import { CROWD, verticesOf } from "./vertices.ts";

/** The most vertices. Their triangulation cannot be interrupted. */
const MAX_VERTICES = 2 ** 24;

const POINT_BYTES = 29, VERTEX_BYTES = 100;

/** Points that lie closer than this in an unnamed unit are not in metres. */
const FINEST = 0.005;

/** Coordinates this far from 0 are a survey's, and do not count columns. */
const FAR = 1e5;

/** The metres in a foot, a centimetre and a millimetre, which such coordinates may be in. */
const OTHER_UNITS = [0.3048, 0.01, 0.001];

/** Interpolates points on cells of `hints.cell`. `reason` says why they are no grid, if so. */
export async function fromScattered(
  rows: Rows,
  label: string,
  reason: string | undefined,
  hints: Hints,
  tools: Tools,
): Promise<Raster> {
  const { cell } = hints, { note, reserve } = tools;
  if (reason) {
    refuseNumbering(rows, label);
    note(checkOrder(rows, label, false));
  }
  const points = pointsIn(rows, label, hints, note), count = points.length / 3;
  const { crs, metresPerSample } = await unitsOf(points, rows, hints, tools);
  if (crs?.geographic) unwrap(points, 360 / (crs.unit ?? 1));
  const spans = [0, 1].map((axis) => spanOf(points, axis));
  const metres = await metresPerUnit(spans, crs);
  if (!cell) {
    const spacing = spacingOf(points) * Math.sqrt(metres[0] * metres[1]);
    throw new UsageError(
      `the points of ${label} are scattered (${reason}), about ${figure(spacing, 2)} m apart; ` +
        `give --cell ${roundSize(spacing)}, or another size in metres, to grid them`,
    );
  }
  const step: Pair = [cell[0] / metres[0], cell[1] / metres[1]];
  const [[left, right], [bottom, top]] = spans.map((
    [low, high],
    axis,
  ) => [Math.floor(low / step[axis] + 1e-6), Math.ceil(high / step[axis] - 1e-6)]);
  const [width, height] = [Math.max(1, right - left), Math.max(1, top - bottom)];
  if (!(width * height <= MAX_FILE_CELLS && Math.max(width, height) <= MAX_SIDE)) {
    throw new UsageError(
      `the points of ${label} would need ${width} × ${height} cells, with x from ` +
        `${spans[0].join(" to ")} and y from ${spans[1].join(" to ")}; ` +
        "give a larger --cell, or remove stray points",
    );
  }
  const [west, north] = [left * step[0], top * step[1]];
  for (let at = 0; at < points.length; at += 3) {
    points[at] = (points[at] - west) / step[0];
    points[at + 1] = (north - points[at + 1]) / step[1];
  }

  const need = `the points of ${label} have to be held together`;
  reserve(POINT_BYTES * count + 4 * height, need);
  const vertices = await verticesOf(points, { width, height }, tools);
  const kept = vertices.heights.length;
  if (kept > MAX_VERTICES) {
    throw new UsageError(
      `${label} has ${counted(kept, "point")} to triangulate, past the limit of ` +
        `${counted(MAX_VERTICES, "point")}; give a larger --cell, which merges them`,
    );
  }
  reserve(VERTEX_BYTES * kept, need);
  const { triangles, hull, bays } = await triangulate(vertices, cell[0] / cell[1], tools);
  if (hull < Math.hypot(width, height) / 8) {
    throw new DrumlinError(
      `the points of ${label} cover no area: they lie on one line, or --cell is too large for them`,
    );
  }
  note(`${counted(count, reason ? "scattered point" : "point")}, interpolated on triangles`, {
    points: count,
  });
  if (kept < count) note(`took the mean of points at one place, or of ${CROWD} or more in a cell`);
  if (bays > hull / 100) {
    note(`bays in their outline are holes, ${figure(100 * bays / hull, 2)}% of their convex hull`);
  }
  return {
    width,
    height,
    cell,
    geo: { transform: [west, step[0], 0, north, 0, -step[1]], ...crs && { crs } },
    metresPerSample,
    literal: true,
    marksNodata: true,
    solid: false,
    read: rasteriser(vertices, triangles),
  };
}

/**
 * Whether the coordinates of a grid of points are plainly lengths, and give its cells another size
 * than `cell`. Otherwise `cell` says what its steps stand for.
 */
export async function contradicts(
  { geo, cell: own, width, height }: Raster,
  stated: boolean,
  cell: Pair,
): Promise<boolean> {
  if (geo?.crs) {
    const { problemOf } = await lazy<typeof import("../../../core/place/system.ts")>(
      "lib/core/place/system.ts",
    );
    if (geo.crs.geographic || await problemOf(geo.crs)) return false;
  }
  const step = geo ? await groundCell(geo, width, height) : own;
  const agrees = (unit: number, slack: number) =>
    cell.every((size, axis) => Math.abs(size / (unit * step![axis]) - 1) < slack);
  if (!step || agrees(1, 0.01)) return false;
  if (geo?.crs || stated) return true;
  const far = !!geo && Math.max(Math.abs(geo.transform[0]), Math.abs(geo.transform[3])) >= FAR;
  return far && !OTHER_UNITS.some((unit) => agrees(unit, 0.02));
}

/** The points' system and unit of height. */
async function unitsOf(points: Float64Array, rows: Rows, hints: Hints, tools: Tools) {
  const [[west, east], [south, north]] = [0, 1].map((axis) => spanOf(points, axis));
  const own = verticalOf(rows.heading ?? "", points, 3);
  // The grid depends on the answer, so this asks about one cell, too large to pass for degrees.
  const placement = { west, south, step: [1, 1] as const };
  const probe = { size: { width: 1, height: 1 }, data: new Float32Array(1), placement };
  const { geo, metresPerSample } = await placedByPrj(
    { ...probe, unit: rows.unit },
    own,
    hints,
    tools,
  );
  const onGlobe = west >= -180 && east <= 360 && south >= -90 && north <= 90;
  if (geo?.crs || rows.unit || !onGlobe) return { crs: geo?.crs, metresPerSample };
  const wide = west < -179 && east > 179 ? 360 - (east - west) : east - west;
  const tooSmall = hints.cell
    ? Math.max(wide, north - south) < hints.cell[0]
    : spacingOf(points) < FINEST;
  if (!rows.angular && !tooSmall) return { metresPerSample };
  if (!rows.angular) {
    tools.note("its coordinates look like degrees (if they are metres, head them x_m and y_m)", {
      degrees: true,
    });
  }
  return { crs: { geographic: true }, metresPerSample };
}

/** The metres on the ground in a unit of x and of y, in the middle of the points. */
async function metresPerUnit(spans: Pair[], crs: Crs | undefined): Promise<Pair> {
  if (!crs) return [1, 1];
  const [x, y] = spans.map(([low, high]) => (low + high) / 2);
  const step = crs.geographic ? 2 ** -10 : 1;
  const transform = [x - step / 2, step, 0, y + step / 2, 0, -step] as const;
  const [across, down] = await groundCell({ transform, crs }, 1, 1);
  // Rounded, so that the surveys of one site get cells that line up.
  const rounded = (size: number) => crs.geographic ? Number((size / step).toPrecision(4)) : size;
  return [rounded(across), rounded(down)];
}

/** The nearest of 1, 2, 5, 10 and so on that is not much above a length. */
function roundSize(length: number): number {
  if (!length) return 1;
  const power = Math.floor(Math.log10(1.1 * length));
  return [5, 2, 1].map((digit) => Number(`${digit}e${power}`)).find((one) => one <= 1.1 * length)!;
}
