// The pCAL and sCAL chunks of the PNG extensions: what samples stand for, and a pixel's size.

import { viewOf } from "../../files/content.ts";
import { MAX_HEIGHT } from "../../../core/field.ts";
import type { Pair } from "../../../core/grid.ts";
import { cellSize, parseNumber } from "../../../core/options/numbers.ts";
import { quote } from "../../../core/text.ts";
import { shortestDecimal } from "../decimal.ts";
import type { Scale } from "../format.ts";
import type { RgbCode } from "../rgb_codes.ts";
import { chunk, uint32 } from "./encode.ts";

/** The name of our calibration without a unit. Another one without a unit could mean anything. */
const RELATIVE = "Relative height";

const UNITS: [RegExp, number][] = [
  [/^(m|met(er|re)s?)$/, 1],
  [/^(km|kilomet(er|re)s?)$/, 1000],
  [/^(cm|centimet(er|re)s?)$/, 0.01],
  [/^(mm|millimet(er|re)s?)$/, 0.001],
  [/^(ft|foot|feet)$/, 0.3048],
];

/** By equation type: the number of parameters, and the term that the second one multiplies. */
const EQUATIONS: [number, (original: number, span: number, p: number[]) => number][] = [
  [2, (original, span) => original / span],
  [3, (original, span, p) => Math.exp(p[2] * original / span)],
  [3, (original, span, p) => p[2] ** (original / span)],
  [4, (original, span, p) => Math.sinh(p[2] * (original - p[3]) / span)],
];

const METRE = 1;

/** The pCAL chunk that maps samples up to `top` evenly onto a range. */
export function rangeChunk([low, high]: Pair, relative: boolean, top: number): Uint8Array {
  const offset = shortestDecimal(low);
  const [name, unit] = relative ? [RELATIVE, ""] : ["Height", "m"];
  const linear = Uint8Array.of(0, 2);
  const parameters = ascii([unit, offset, shortestDecimal(high, offset)].join("\0"));
  return chunk("pCAL", ascii(`${name}\0`), uint32(0), uint32(top), linear, parameters);
}

/** The sCAL chunk for a cell's size. */
export function cellChunk(cell: Pair): Uint8Array {
  return chunk("sCAL", Uint8Array.of(METRE), ascii(cell.join("\0")));
}

/** The heights that a pCAL chunk gives to samples from 0 to `top`, or why it gives none. */
export function parseScale(data: Uint8Array, top: number): Scale | string {
  const at = data.indexOf(0) + 1;
  if (at === 0 || data.length < at + 10) return "it is malformed";
  const [name] = wordsOf(data.subarray(0, at));
  const [x0, x1] = [at, at + 4].map((place) => viewOf(data).getInt32(place));
  const [count, term] = EQUATIONS[data[at + 8]] ?? [];
  const [unit, ...words] = wordsOf(data.subarray(at + 10));
  const p = words.map(parseNumber).filter((value) => typeof value === "number");
  if (!term) return "its equation is unknown";
  if (x0 === x1 || [data[at + 9], words.length, p.length].some((n) => n !== count)) {
    return "it is malformed";
  }

  const relative = name === RELATIVE && unit === "";
  // Only symbols depend on their case: "Mm" is not "mm".
  const spelled = unit.trim().length > 2 ? unit.trim().toLowerCase() : unit.trim();
  const metres = relative ? 1 : UNITS.find(([pattern]) => pattern.test(spelled))?.[1];
  if (!metres) return unit ? `its unit, ${quote(unit)}, is no known length` : "it has no unit";
  const heightOf = (sample: number) => {
    const original = Math.floor((sample * (x1 - x0) + (top >> 1)) / top) + x0;
    return (p[0] + p[1] * term(original, x1 - x0, p)) * metres;
  };
  // Every equation only rises or only falls, so the ends bound the rest.
  const sane = [0, 1, top].every((sample) => Math.abs(heightOf(sample)) <= MAX_HEIGHT);
  return sane ? { relative, heightOf } : "its values are no heights";
}

/** The cell's size that an sCAL chunk gives, or why it gives none. */
export function parseCell(data: Uint8Array): Pair | string {
  if (data[0] !== METRE) return "it is not in metres";
  const sizes = wordsOf(data.subarray(1)).map(parseNumber);
  return cellSize("").accept(sizes, "cell") ?? "its values are no cell size";
}

function ascii(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

function wordsOf(data: Uint8Array): string[] {
  return Array.from(data, (byte) => String.fromCharCode(byte)).join("").split("\0");
}

/** How the text chunk that names a file's code starts. */
export const MARK = "Height encoding\0";

/** The chunk that lets a file be read without naming its code. */
export function markChunk({ name }: RgbCode): Uint8Array {
  return chunk("tEXt", new TextEncoder().encode(MARK + name));
}
