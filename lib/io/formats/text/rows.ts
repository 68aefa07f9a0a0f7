import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { checkSize } from "../../../core/grid.ts";
import { counted, quote } from "../../../core/text.ts";
import { heldWhole } from "../rasters.ts";
import { metresIn } from "../tiff/units.ts";
import { Decimals, fieldsOf, separatorOf } from "./fields.ts";
import { namesAxis, unitIn, withoutUnit } from "./headings.ts";
import { eachLine, notANumber, numberIn, onLine } from "./lines.ts";

/** A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment. */
const COMMENT = /^\s*(#(?!n\/a|[a-z/0]+[!?]|#+[,;\t])|\/\/)/i;

/** A file with more lines than this before its numbers is some other text. */
const MAX_PREAMBLE = 1000;

/** The numbers of a text table, row by row, without its titles and labels. */
export interface Rows {
  width: number;
  height: number;
  values: Float64Array;
  /** True if a header names x, y and z. Those are then the columns, in that order. */
  named: boolean;
  /** What the header calls the heights. */
  heading?: string;
  /** The unit that the header or the labels give to x and y. */
  unit?: string;
  /** True if the header calls x a longitude. */
  angular: boolean;
  /** Set if the first row starts with a name or is one short: a `fault`, unless it holds labels. */
  corner?: { name: string; fault: DrumlinError };
  /** Where lines of separators alone stood: before which row, and on which line. */
  gaps: { row: number; line: number }[];
}

/** How the lines of a table are laid out, as its first row and its header show. */
interface Shape {
  separator: string;
  fields: number;
  columns: number[];
  named: boolean;
  heading?: string;
  unit?: string;
  angular: boolean;
  decimals: Decimals;
}

/** Reads a table of numbers. An empty field is NaN. */
export async function readRows(bytes: Bytes, tools: Tools): Promise<Rows> {
  let shape: Shape | undefined;
  let corner: Rows["corner"], labelUnit: string | undefined;
  let header = "", skipped = 0, height = 0, count = 0, lastIsEmpty = true;
  let values = new Float64Array(1024);
  const gaps: Rows["gaps"] = [];

  await eachLine(bytes, tools, (text, line) => {
    if (!text.trim()) return;
    if (/^[\s,;|"]*$/.test(text)) return void gaps.push({ row: height, line });
    const isComment = COMMENT.test(text);
    if (!shape) {
      const bare = isComment ? undefined : withoutUnit(text);
      const between = bare && separatorOf(bare.text);
      if (between && fieldsOf(bare.text, between).length <= bare.count + 1) {
        [text, labelUnit] = [bare.text, bare.unit];
      }
      const separator = isComment ? undefined : separatorOf(text);
      if (!separator || (!header && isLabelRow(fieldsOf(text, separator)))) {
        if (++skipped > MAX_PREAMBLE) throw noNumbers(bytes);
        [header, gaps.length] = [text.replace(/^\s*(#|\/\/)/, ""), 0];
        return;
      }
      shape = shapeOf(bytes, header, text, separator, line - 1);
    } else if (isComment) return;

    const { separator, columns, decimals } = shape;
    if (labelUnit) text = text.replace(new RegExp(`^([\\s"]*[-−\\d.,]+) ?${labelUnit}\\b`), "$1");
    const fields = fieldsOf(text, separator);
    if (fields.length !== shape.fields) {
      const found = counted(fields.length, "value");
      const fault = onLine(bytes, line, `it has ${found}, but the first row has ${shape.fields}`);
      const short = height === 1 && !corner && fields.length === columns.length + 1;
      if (!short || shape.named || columns.length < 3) throw fault;
      corner = { name: "", fault };
      values = Float64Array.from([NaN, ...values]);
      columns.push(shape.fields++);
      count++;
    }
    if (height === 0 && !shape.named && columns[0] === 0 && numberIn(fields[0]) === undefined) {
      const name = fields[0].replaceAll('"', "").trim();
      corner = {
        name,
        fault: onLine(
          bytes,
          line,
          `expected a plain number, got ${
            quote(fields[0])
          }; if it names the corner, the first row and column must be coordinates in order`,
        ),
      };
      fields[0] = "";
    }
    if (count + columns.length > values.length) {
      if (columns.length > 3) checkSize({ width: columns.length, height });
      const room = 16 * (count + columns.length);
      tools.reserve(room - values.byteLength, heldWhole(bytes));
      const grown = new Float64Array(room / 8);
      grown.set(values);
      values = grown;
    }
    for (const column of columns) values[count++] = decimals.read(fields[column], line);
    lastIsEmpty &&= !fields.at(-1)!.trim();
    height++;
  });

  if (!shape) throw noNumbers(bytes);
  shape.decimals.check();
  const { named, heading, columns, angular, unit = labelUnit } = shape;
  if (labelUnit) {
    const problem = "has units in its first row, so that row and the first column must be " +
      "coordinates in order";
    corner ??= { name: "", fault: new DrumlinError(`${bytes.label} ${problem}`) };
  }
  // Some programs end every line with a separator.
  const width = columns.length - (lastIsEmpty && !named ? 1 : 0);
  for (let row = 1; width < columns.length && row < height; row++) {
    values.copyWithin(row * width, row * columns.length, row * columns.length + width);
  }
  if (skipped) tools.note(`skipped ${counted(skipped, "line")} above the numbers`);
  return {
    width,
    height,
    values: values.subarray(0, width * height),
    named,
    heading,
    unit,
    angular,
    corner,
    gaps,
  };
}

function shapeOf(
  bytes: Bytes,
  header: string,
  first: string,
  separator: string,
  line: number,
): Shape {
  const fields = fieldsOf(first, separator).length;
  const names = fieldsOf(header, separator).map((name) => name.replaceAll('"', "").trim());
  const fits = header !== "" && names.length === fields;
  const axes = [0, 1, 2].map((axis) => names.findIndex((name) => namesAxis(name, axis)));
  // Whatever the third of three columns is called, it holds the heights.
  if (fields === 3 && axes[2] < 0) axes[2] = 3 - axes[0] - axes[1];
  const named = fits && axes.every((column) => column >= 0);
  if (fits && !named && axes[0] >= 0 && axes[1] >= 0) {
    throw new DrumlinError(`${bytes.label} has columns of x and y, but none named z or height`);
  }
  // R and pandas put the rows' labels under an empty corner, under none, or under a name of its
  // own.
  const numbered = (name: string) => /^[a-z_ ]*[\d.]+$/i.test(name);
  const series = header !== "" && fields > 3 && names.slice(1).every(numbered);
  const labelled = fits
    ? (!names[0] && names.slice(1).every(Boolean)) || (series && !numbered(names[0]))
    : series && numbered(names[0]) && names.length === fields - 1;
  // Coordinates with thousands separators would pass for names, and the cell size would be lost.
  const grouped = names.find((name) =>
    /^[-−]?\d[\d.,'\s]*$/.test(name) && numberIn(name) === undefined
  );
  if (labelled && grouped) throw notANumber(bytes, line, grouped);
  const labels = labelled ? 1 : 0;
  const columns = named ? axes : Array.from({ length: fields - labels }, (_, i) => i + labels);
  const heading = named ? names[axes[2]] : undefined;
  const [x, y] = named ? axes.map((column) => unitIn(names[column])) : [];
  if (x && y && metresIn(x) !== metresIn(y)) {
    throw new DrumlinError(`${bytes.label} has x in ${x} but y in ${y}; save both in one unit`);
  }
  const decimals = new Decimals(bytes, separator);
  const angular = named && /^l/i.test(names[axes[0]]);
  return { separator, fields, columns, named, heading, unit: x ?? y, angular, decimals };
}

/** Whether a row is an empty corner and then the columns' numbers, from 0 or 1. */
function isLabelRow([corner, ...rest]: string[]): boolean {
  return !corner && rest.length > 1 &&
    [0, 1].some((first) => rest.every((field, i) => field === String(first + i)));
}

function noNumbers({ label }: Bytes): DrumlinError {
  return new DrumlinError(`${label} has no rows of numbers`);
}
