import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { counted } from "../../../core/text.ts";
import type { Format, Hints, Raster } from "../format.ts";
import { checkClaim, holdWhole, textAt } from "../rasters.ts";
import { asc } from "./asc.ts";
import { checkOrder, NAME_THEM } from "./columns.ts";
import { namesAxis, unitIn, verticalOf } from "./headings.ts";
import { byLabels, hasLabels, isTransposed, numberingEdge } from "./labels.ts";
import { gridded } from "./points.ts";
import { placedByPrj, systemGiven } from "./prj.ts";
import { readRows, type Rows } from "./rows.ts";

/** Rows of x, y and z, in any order. */
export const xyz: Format = {
  holes: true,
  open: async (bytes, hints, tools) => asPoints(await readRows(bytes, tools), bytes, hints, tools),
};

/** A line of heights for each row of the map, from the top. */
export const matrix: Format = {
  holes: true,
  async open(bytes, hints, tools) {
    const rows = await readRows(bytes, tools);
    return (hasLabels(rows, bytes.label, false) ? asLabelled : asMatrix)(rows, bytes, hints, tools);
  },
};

/** Any text grid, if its content shows which kind it is. */
export const csv: Format = {
  holes: true,
  async open(bytes, hints, tools) {
    // ArcGIS names its ASCII grids .txt.
    if (/ncols[ \t;]+\d/i.test(textAt(bytes, 0, 1024))) return asc.open(bytes, hints, tools);
    const rows = await readRows(bytes, tools);
    if (hasLabels(rows, bytes.label, true)) return asLabelled(rows, bytes, hints, tools);
    if (rows.corner) throw rows.corner.fault;
    if (rows.named || fillsGrid(rows) || (hints.cell && isSurvey(rows))) {
      return asPoints(rows, bytes, hints, tools);
    }
    const doubt = doubtAboutMatrix(rows);
    if (doubt) throw new UsageError(`${bytes.label} ${doubt}`);
    return asMatrix({ ...rows, gaps: [] }, bytes, hints, tools);
  },
};

async function asPoints(rows: Rows, { label }: Bytes, hints: Hints, tools: Tools): Promise<Raster> {
  if (rows.corner) throw rows.corner.fault;
  if (rows.width < 3) {
    throw new DrumlinError(`${label} has ${counted(rows.width, "column")}, but needs x, y and z`);
  }
  if (rows.angular && hints.crs && !(await systemGiven(hints.crs)).geographic) {
    throw new UsageError(
      `${label} has longitudes, but its crs is not in degrees; give the system that it is in, ` +
        "such as --crs EPSG:4326, and change that with reproject",
    );
  }
  const scattered = () => import("./scattered.ts");
  const grid = gridded(rows, label, (size) => holdWhole({ label }, size, tools));
  if (typeof grid === "string") {
    return await (await scattered()).fromScattered(rows, label, grid, hints, tools);
  }
  tools.note(checkOrder(rows, label, true));
  const own = verticalOf(rows.heading ?? "", grid.data);
  const place = (tools: Tools) => placedByPrj({ ...grid, unit: rows.unit }, own, hints, tools);
  if (hints.cell && grid.size.width > 1 && grid.size.height > 1) {
    const { contradicts, fromScattered } = await scattered();
    const raster = await place({ ...tools, note: () => {} });
    if (await contradicts(raster, rows.unit !== undefined, hints.cell)) {
      tools.note("its points lie on a grid of another size, which it keeps without --cell");
      return await fromScattered(rows, label, undefined, hints, tools);
    }
  }
  const kept = hints.cell
    ? " on a grid, whose cells --cell only measures (resample changes them)"
    : "";
  tools.note(counted(rows.height, "point") + kept);
  return await place(tools);
}

function asLabelled(rows: Rows, bytes: Bytes, hints: Hints, tools: Tools): Promise<Raster> {
  const grid = byLabels(rows, bytes.label, (size) => holdWhole(bytes, size, tools));
  const axes = grid.placement && isTransposed(rows, bytes.label) ? "yx" : "xy";
  tools.note(
    grid.placement
      ? `its first row holds ${axes[0]} coordinates, and its first column ${axes[1]}`
      : "its first row and column are labels",
  );
  // The corner is the heading of the coordinates below it, or else of the heights.
  const name = rows.corner?.name ?? "", ofAxis = namesAxis(name, 0) || namesAxis(name, 1);
  const unit = rows.unit ?? (ofAxis ? unitIn(name) : undefined);
  const own = ofAxis ? undefined : verticalOf(name, grid.data);
  return placedByPrj({ ...grid, unit }, own, hints, tools);
}

/** A line of separators alone is a row of holes. */
function asMatrix(rows: Rows, bytes: Bytes, hints: Hints, tools: Tools): Promise<Raster> {
  const { width, height, values, gaps, corner } = rows;
  if (corner) throw corner.fault;
  const size = { width, height: height + gaps.length };
  checkClaim(bytes, size, 2 * bytes.length);
  holdWhole(bytes, size, tools);
  const data = new Float32Array(width * size.height).fill(NaN);
  for (let row = 0, passed = 0; row < height; row++) {
    while (gaps[passed]?.row <= row) passed++;
    data.set(values.subarray(row * width, (row + 1) * width), (row + passed) * width);
  }
  return placedByPrj({ size, data }, undefined, hints, tools);
}

/** Three columns of heights do not lie on a grid and fill most of it by chance. */
function fillsGrid(rows: Rows): boolean {
  if (rows.width !== 3) return false;
  try {
    const grid = gridded(rows, "", (size) => {
      if (size.width * size.height >= 2 * rows.height) throw new DrumlinError("too sparse");
    });
    if (typeof grid === "string") return false;
    const { size: { width, height }, data } = grid;
    return width > 1 && height > 1 && rows.height <= data.length;
  } catch (error) {
    if (error instanceof DrumlinError) return false;
    throw error;
  }
}

/** Three long columns of heights would rise and fall together, as x and y do not. */
function isSurvey({ width, height, values }: Rows): boolean {
  if (width !== 3 || height <= 8 * width) return false;
  let x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  for (let at = 0; at < values.length; at += 3) {
    const u = values[at] - values[0], v = values[at + 1] - values[1];
    [x, y, xx, yy, xy] = [x + u, y + v, xx + u * u, yy + v * v, xy + u * v];
  }
  const spread = Math.sqrt((xx - x * x / height) * (yy - y * y / height));
  return (xy - x * y / height) / spread < 0.8;
}

function doubtAboutMatrix(rows: Rows): string | undefined {
  const { width, height, values, gaps } = rows;
  if (width === 3 || (width > 3 && width < 8 && height > 8 * width)) {
    return `has ${width} columns, which may be points or a narrow map; give --format xyz if ` +
      "its rows start with x, y and z, or --format matrix if they are all heights" +
      (width > 3 ? `; if they start with a point's number, ${NAME_THEM}` : "");
  }
  const gap = gaps.find(({ row }) => row > 0 && row < height);
  if (gap) {
    return `has only separators on line ${gap.line}; delete the line, ` +
      "or give --format matrix if it is a row of holes";
  }
  if (width > 3 && values.subarray(0, width).every((value, i) => value === i)) {
    return "starts with the row 0, 1, 2…; delete it if it numbers the columns, " +
      "or give --format matrix if those are heights";
  }
  const edge = numberingEdge(rows);
  return edge && `starts with a ${edge} of evenly spaced numbers; delete it if they are labels, ` +
      "or give --format matrix if they are heights";
}
