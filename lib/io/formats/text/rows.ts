import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { checkSize } from "../../../core/grid.ts";
import { counted, quote } from "../../../core/text.ts";
import { heldWhole } from "../rasters.ts";
import {
  type Columns,
  columnsOf,
  fitsHeader,
  type Header,
  headerIn,
  NAME_THEM,
  namesIn,
} from "./columns.ts";
import { Decimals, fieldsOf, separatorOf } from "./fields.ts";
import { withoutUnit } from "./headings.ts";
import { eachLine, notANumber, numberIn, onLine } from "./lines.ts";

/** A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment. */
const COMMENT = /^\s*(#(?!n\/a|[a-z/0]+[!?]|#+[,;\t])|\/\/)/i;

/** A file with more lines than this before its numbers is some other text. */
const MAX_PREAMBLE = 1000;

/** The numbers of a text table, row by row, without its titles and labels. */
export interface Rows extends Columns {
  width: number;
  height: number;
  values: Float64Array;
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
  said: Columns;
  /** The names of all columns, if x, y and z are among them. */
  names?: string[];
  decimals: Decimals;
}

/** Reads a table of numbers. An empty field is NaN. */
export async function readRows(bytes: Bytes, tools: Tools): Promise<Rows> {
  let shape: Shape | undefined;
  let corner: Rows["corner"], labelUnit: string | undefined;
  let header: Header | undefined;
  const above: string[] = [], claimed = countAtStart(bytes);
  let height = 0, count = 0, lastIsEmpty = true;
  let values = new Float64Array(1024);
  const gaps: Rows["gaps"] = [];

  await eachLine(bytes, tools, (text, line) => {
    if (!text.trim() || (line === 1 && claimed !== undefined)) return;
    if (/^[\s,;|"]*$/.test(text)) return void gaps.push({ row: height, line });
    const isComment = COMMENT.test(text);
    if (!shape) {
      const bare = isComment ? undefined : withoutUnit(text);
      const between = bare && separatorOf(bare.text);
      if (between && fieldsOf(bare.text, between).length <= bare.count + 1) {
        [text, labelUnit] = [bare.text, bare.unit];
      }
      const separator = isComment ? undefined : separatorOf(text) ?? separatorUnder(header, text);
      if (!separator || (!above.length && isLabelRow(fieldsOf(text, separator)))) {
        if (above.push(text.replace(/^\s*(#|\/\/)/, "")) > MAX_PREAMBLE) throw noNumbers(bytes);
        header = headerIn(above.at(-1)!) ?? header;
        gaps.length = 0;
        return;
      }
      shape = shapeOf(bytes, above, text, separator, line - 1);
    } else if (isComment) return;

    const { separator, columns, decimals, names } = shape;
    if (labelUnit) text = text.replace(new RegExp(`^([\\s"]*[-−\\d.,]+) ?${labelUnit}\\b`), "$1");
    const fields = fieldsOf(text, separator);
    if (fields.length !== shape.fields && !(names && fitsHeader(fields, names))) {
      const found = counted(fields.length, "value");
      const fault = onLine(bytes, line, `it has ${found}, but the first row has ${shape.fields}`);
      const short = height === 1 && !corner && fields.length === columns.length + 1;
      if (!short || names || columns.length < 3) throw fault;
      corner = { name: "", fault };
      values = Float64Array.from([NaN, ...values]);
      columns.push(shape.fields++);
      count++;
    }
    if (height === 0 && !names && columns[0] === 0 && numberIn(fields[0]) === undefined) {
      const name = fields[0].replaceAll('"', "").trim();
      corner = {
        name,
        fault: onLine(
          bytes,
          line,
          `expected a plain number, got ${
            quote(fields[0])
          }; if it names the corner, the first row and column must be coordinates in order` +
            ifPoints(fields),
        ),
      };
      fields[0] = "";
    }
    if (height === 0 && !names) {
      const word = columns.map((k) => fields[k]).find((one) => numberIn(one) === undefined);
      if (word) {
        throw onLine(bytes, line, `expected a plain number, got ${quote(word)}${ifPoints(fields)}`);
      }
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
  const { columns, said } = shape;
  if (claimed !== undefined && claimed !== height) {
    throw onLine(bytes, 1, `it counts ${counted(claimed, "row")}, but the file has ${height}`);
  }
  if (labelUnit) {
    const problem = "has units in its first row, so that row and the first column must be " +
      "coordinates in order";
    corner ??= { name: "", fault: new DrumlinError(`${bytes.label} ${problem}`) };
  }
  // Some programs end every line with a separator.
  const width = columns.length - (lastIsEmpty && !said.named ? 1 : 0);
  for (let row = 1; width < columns.length && row < height; row++) {
    values.copyWithin(row * width, row * columns.length, row * columns.length + width);
  }
  if (above.length) tools.note(`skipped ${counted(above.length, "line")} above the numbers`);
  return {
    width,
    height,
    values: values.subarray(0, width * height),
    ...said,
    unit: said.unit ?? labelUnit,
    corner,
    gaps,
  };
}

function shapeOf(
  bytes: Bytes,
  above: string[],
  first: string,
  separator: string,
  line: number,
): Shape {
  const row = fieldsOf(first, separator), fields = row.length;
  const decimals = new Decimals(bytes, separator);
  const { said, axes, all } = columnsOf(above, row, separator, bytes.label);
  if (axes) return { separator, fields: all!.length, columns: axes, said, names: all, decimals };
  const header = above.at(-1) ?? "", names = namesIn(header, separator);
  const fits = header !== "" && names.length === fields;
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
  const columns = Array.from({ length: fields - labels }, (_, i) => i + labels);
  return { separator, fields, columns, said, decimals };
}

/** The number on a first line that only counts the rows, as in a scanner's PTS file. */
function countAtStart(bytes: Bytes): number | undefined {
  const start = new TextDecoder().decode(bytes.at(0, 1024));
  const [, count, next] = /^ *(\d+) *[\r\n]+([^\r\n]+)/.exec(start) ?? [];
  if (!next || COMMENT.test(next)) return undefined;
  return next.trim().split(/[\s,;|]+/).length >= 3 ? Number(count) : undefined;
}

/** A row of points may be mostly words, if it has numbers where its header says. */
function separatorUnder(header: Header | undefined, text: string): string | undefined {
  if (!header) return undefined;
  const fields = fieldsOf(text, header.separator);
  if (!fitsHeader(fields, header.names)) return undefined;
  const numbers = header.axes.filter((column) => Number.isFinite(numberIn(fields[column])));
  // Between spaces, fewer than three may be a sentence. Elsewhere they are a row with a fault.
  return numbers.length >= (header.separator === " " ? 3 : 1) ? header.separator : undefined;
}

/** Advice for a first row with a word in it, if it may be a surveyor's. */
function ifPoints(fields: string[]): string {
  const numbers = fields.filter((field) => numberIn(field) !== undefined).length;
  return numbers >= 3 && numbers < 8 ? `; if its rows are points, ${NAME_THEM}` : "";
}

/** Whether a row is an empty corner and then the columns' numbers, from 0 or 1. */
function isLabelRow([corner, ...rest]: string[]): boolean {
  return !corner && rest.length > 1 &&
    [0, 1].some((first) => rest.every((field, i) => field === String(first + i)));
}

function noNumbers({ label }: Bytes): DrumlinError {
  return new DrumlinError(`${label} has no rows of numbers`);
}
