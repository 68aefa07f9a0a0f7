import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { concat } from "../../files/content.ts";
import type { Tools } from "../../../core/definition.ts";
import { counted, quote } from "../../../core/text.ts";
import { encoder } from "../encoder.ts";
import type { Format, Hints, MapToWrite, Raster } from "../format.ts";
import { isUsualNodata } from "../guess_nodata.ts";
import { type Placement, placementOf } from "../placement.ts";
import { checkClaim, damaged, holdWhole } from "../rasters.ts";
import { eachLine, notANumber, numberIn, onLine, wordsIn } from "./lines.ts";
import { placedByPrj } from "./prj.ts";
import { savePrj } from "./save_prj.ts";

const KEY = /^(ncols|nrows|[xy]ll(corner|center)|cellsize|d[xy]|nodata_value)$/;
const USUAL_NODATA = -9999;

/** Our marker for heights that reach a usual one. It says that they are all heights. */
const OWN_NODATA = -2e9;

/** An ESRI ASCII grid. */
export const asc: Format = {
  holes: true,
  forgets: ["relative"],
  open,
  write,
  placement: placementOf,
  saveBeside: (file, { grid }, _hints, tools) => savePrj(file, grid, tools),
};

/** A long row is spelled in parts, as a word takes far more memory than its bytes. */
const WORDS_AT_ONCE = 2 ** 12;

/** The copies of a row of text take this much more for each cell than those of floats. */
const TEXT_BYTES = 96;

/** Spells out a band's rows. */
export const encodingAsc = encoder(import.meta.url, (band, samplesOf, nodata: string) => {
  const spell = (sample: number) => Number.isNaN(sample) ? nodata : spelled(sample);
  const pieces = [], utf8 = new TextEncoder();
  for (let j = 0; j < band.height; j++) {
    const row = samplesOf(j);
    for (let x = 0; x < row.length; x += WORDS_AT_ONCE) {
      const words = Array.from(row.subarray(x, x + WORDS_AT_ONCE), spell);
      pieces.push(utf8.encode(words.join(" ") + (x + WORDS_AT_ONCE < row.length ? " " : "\n")));
    }
  }
  return concat(pieces);
}, ({ width }) => TEXT_BYTES * width);

async function open(bytes: Bytes, hints: Hints, tools: Tools): Promise<Raster> {
  const header = new Map<string, number>();
  const size = { width: 0, height: 0 };
  let key: string | undefined;
  let data: Float32Array | undefined;
  let count = 0, nodata = NaN;

  /** Takes a word of the header, or finds that it is the first height. */
  const begin = (word: string, line: number) => {
    const value = numberIn(word);
    if (key) {
      if (value === undefined) throw notANumber(bytes, line, word);
      header.set(key, value);
      key = undefined;
    } else if (KEY.test(word.toLowerCase())) key = word.toLowerCase();
    else if (header.size === 0) return; // A title.
    else if (value === undefined) throw onLine(bytes, line, `unknown key ${quote(word)}`);
    else {
      size.width = stated(bytes, header, "ncols");
      size.height = stated(bytes, header, "nrows");
      checkClaim(bytes, size, bytes.length / 2);
      holdWhole(bytes, size, tools);
      nodata = Math.fround(header.get("nodata_value") ?? NaN);
      return new Float32Array(size.width * size.height);
    }
  };
  await eachLine(bytes, tools, (text, line) => {
    for (const word of wordsIn(text)) {
      data ??= begin(word, line);
      if (!data) continue;
      const value = numberIn(word);
      if (value === undefined) throw notANumber(bytes, line, word);
      data[count++] = Math.fround(value) === nodata ? NaN : value;
    }
  }, { wrap: true });

  if (!data) {
    throw new DrumlinError(`${bytes.label} is not an ESRI grid: ncols, nrows and then heights`);
  }
  if (count !== data.length) {
    throw damaged(
      bytes,
      `it has ${counted(count, "value")} for ${size.width} × ${size.height} cells`,
    );
  }
  const literal = nodata === OWN_NODATA;
  const grid = { size, data, placement: placingIn(bytes, header) };
  return { ...await placedByPrj(grid, undefined, hints, tools), literal };
}

function stated(bytes: Bytes, header: Map<string, number>, key: string): number {
  if (!header.has(key)) throw damaged(bytes, `its header gives no ${key}`);
  return header.get(key)!;
}

function placingIn(bytes: Bytes, header: Map<string, number>): Placement {
  const [[west, x], [south, y]] = ["x", "y"].map((axis) => {
    const step = header.get(`d${axis}`) ?? stated(bytes, header, "cellsize");
    const centre = header.get(`${axis}llcenter`);
    const edge = centre === undefined ? header.get(`${axis}llcorner`) ?? 0 : centre - step / 2;
    if (!(step > 0) || !Number.isFinite(edge + step)) {
      throw damaged(bytes, `along ${axis}, its cells of ${step} start at ${edge}`);
    }
    return [edge, step];
  });
  return { west, south, step: [x, y] };
}

async function* write({ grid, range, encode }: MapToWrite): AsyncIterable<Uint8Array> {
  const { west, south, step: [x, y] } = placementOf(grid);
  // The marker must not be a height of this map, and the deepest sea is below the usual one.
  const plain = range[0] > USUAL_NODATA && !range.some(isUsualNodata);
  const nodata = String(plain ? USUAL_NODATA : OWN_NODATA);
  const header = {
    ncols: grid.width,
    nrows: grid.height,
    xllcorner: west,
    yllcorner: south,
    ...Math.abs(x / y - 1) < 1e-9 ? { cellsize: x } : { dx: x, dy: y },
    NODATA_value: nodata,
  };
  const lines = Object.entries(header).map(([key, value]) => `${key.padEnd(12)} ${value}\n`);
  yield new TextEncoder().encode(lines.join(""));
  yield* encode(encodingAsc, nodata, Math.ceil(2 ** 15 / grid.width));
}

/** A short decimal that reads back as the same float32. Nine digits always do. */
function spelled(sample: number): string {
  for (let digits = 7;; digits++) {
    const decimal = Number(sample.toPrecision(digits));
    if (Math.fround(decimal) === sample) return String(decimal);
  }
}
