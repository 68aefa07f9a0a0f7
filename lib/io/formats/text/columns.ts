// Which columns of a table hold x, y and z, as the lines above its numbers say.

import { DrumlinError } from "../../../core/errors.ts";
import { listOf, quote } from "../../../core/text.ts";
import { metresIn } from "../tiff/units.ts";
import { fieldsOf, SEPARATORS } from "./fields.ts";
import { axesIn, isLongitude, namesAxis, unitIn } from "./headings.ts";
import { numberIn } from "./lines.ts";
import type { Rows } from "./rows.ts";

/** The advice for a table whose columns cannot be told. */
export const NAME_THEM = "name the columns in a first line, in their own order, such as " +
  "northing,easting,z or point,easting,northing,z,description";

/** A last column of free text, which may be left out or hold separators. */
const REMARK = /^(d|desc\w*|code|notes?|remarks?|comments?)$/i;

/** What programs call columns that have no names. */
const PLACEHOLDER = /^([a-z_ ]*\d+|[a-d]?)$/i;

/** A line of names, and the columns that it gives to x, y and z, or -1. */
export interface Header {
  separator: string;
  names: string[];
  axes: number[];
}

/** What a header and a row of units say of the columns. */
export interface Columns {
  /** True if a header names x, y and z. Those are then the columns, in that order. */
  named: boolean;
  /** What the header calls x, y and z, or the first columns if it is not understood. */
  names?: string[];
  /** The name and the unit of the heights. */
  heading?: string;
  /** The unit of x and y. */
  unit?: string;
  /** True if the header calls x a longitude. */
  angular: boolean;
}

/** The names in a line. A unit in brackets belongs to the name before it. */
export function namesIn(text: string, separator: string): string[] {
  if (separator === " ") text = text.replace(/(?<=[^\s)\]]) (?=[([][a-z°]+[)\]])/gi, "");
  return fieldsOf(text, separator).map((name) => name.replaceAll('"', "").trim());
}

/** Reads a line that names all of x, y and z. */
export function headerIn(text: string): Header | undefined {
  for (const separator of SEPARATORS) {
    const names = namesIn(text, separator), axes = axesIn(names);
    if (axes.every((column) => column >= 0)) return { separator, names, axes };
  }
}

/** Whether a row has a field for each name, but for a remark at its end. */
export function fitsHeader(fields: string[], names: string[]): boolean {
  const last = names.length - 1;
  if (fields.length === names.length) return true;
  if (last < 3 || !REMARK.test(names[last])) return false;
  return fields.length === last || (fields.length > last && numberIn(fields[last]) === undefined);
}

/** Reads the lines `above` a table's first row. With `axes` come the names of all columns. */
export function columnsOf(
  above: string[],
  first: string[],
  separator: string,
  label: string,
): { said: Columns; axes?: number[]; all?: string[] } {
  const lines = above.map((text) => namesIn(text, separator));
  const units = lines.length && isUnitRow(lines.at(-1)!, first.length) ? lines.pop()! : [];
  let names = lines.at(-1) ?? [], axes = names.length === first.length ? axesIn(names) : [];
  // Whatever the third of three columns is called, it holds the heights.
  if (first.length === 3 && axes[2] < 0) axes[2] = 3 - axes[0] - axes[1];
  if (!(axes[0] >= 0 && axes[1] >= 0)) {
    const header = above.map(headerIn).findLast((one) => one && fitsHeader(first, one.names));
    if (header) ({ names, axes } = header);
  } else if (axes[2] < 0) {
    throw new DrumlinError(`${label} has columns of x and y, but none named z or height`);
  }
  const named = axes.length > 0 && axes.every((column) => column >= 0);
  const [x, y, z] = (named ? axes : [0, 1, 2]).map((column) =>
    `${named ? names[column] : ""} ${units[column] ?? ""}`.trim()
  );
  const [across, along] = [x, y].map(unitIn);
  if (across && along && metresIn(across) !== metresIn(along)) {
    throw new DrumlinError(`${label} has x in ${across} but y in ${along}; save both in one unit`);
  }
  const said = { named, heading: z, unit: across ?? along, angular: isLongitude(x) };
  if (!named) return { said: { ...said, names: unknownNames(names, first.length) } };
  return { said: { ...said, names: axes.map((column) => names[column]) }, axes, all: names };
}

function isUnitRow(fields: string[], count: number): boolean {
  const units = fields.map((field) => field.replace(/[()[\]]/g, ""))
    .filter((field) => metresIn(field) || /^(usft|°|(decimal )?deg\w*)$/i.test(field));
  return fields.length === count && units.length >= 2;
}

/** The names of a line that may be a header, or of a longer one that has y before x. */
function unknownNames(names: string[], count: number): string[] | undefined {
  if (names.length === count) {
    return names.every((name) => PLACEHOLDER.test(name)) ? undefined : names.slice(0, 3);
  }
  const words = names.join(" ").split(/[\s,;|]+/), [x, y] = axesIn(words);
  return y >= 0 && y < x ? [names.join(" ")] : undefined;
}

/**
 * Reports which columns are x, y and z. Under a header that is not understood they are the first
 * three only if nothing speaks against it, and if they lie on a grid, as programs write those.
 */
export function checkOrder(
  { named, names, values }: Rows,
  label: string,
  onGrid: boolean,
): string {
  const listed = names && listOf(names.map((name) => quote(name)), "and");
  if (named) return `x, y and z are its columns ${listed}`;
  if (names) {
    const has = (column: number, axis: number) => namesAxis(names[column] ?? "", axis);
    const misplaced = names.length === 3 && (has(0, 1) || has(1, 0) || has(2, 0) || has(2, 1));
    const agrees = names.length === 3 && (has(0, 0) || has(1, 1));
    const utmNorthingFirst = values[0] > 1e6 && values[1] > 1e5 && values[1] < 9e5;
    if (misplaced || (!agrees && (!onGrid || utmNorthingFirst))) {
      throw new DrumlinError(
        `cannot tell which column of ${label} runs east and which north from ${listed}; ` +
          NAME_THEM,
      );
    }
  }
  return `took its first three columns${names?.length === 3 ? `, ${listed},` : ""} ` +
    "for x (east), y (north) and z";
}
