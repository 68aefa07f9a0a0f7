import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { concat } from "../../files/content.ts";
import type { Pair } from "../../../core/grid.ts";
import { shortestDecimal } from "../decimal.ts";
import { checkClaim, damaged, type Size, textAt, viewAt } from "../rasters.ts";

const MAGIC = "v/1\x01";
const TILED = 2, DEEP_OR_MULTIPART = 8 | 16;
const MAX_ATTRIBUTES = 4096, MAX_CHANNELS = 256;

/** The compressions, in the order of their codes. */
const COMPRESSIONS = "none RLE ZIPS ZIP PIZ PXR24 B44 B44A DWAA DWAB".split(" ");

/** The rows in a chunk, for each compression that can be read. The others lose heights. */
export const CHUNK_ROWS: Record<string, number> = {
  none: 1,
  RLE: 1,
  ZIPS: 1,
  ZIP: 16,
  PIZ: 32,
  PXR24: 16,
};

/** What a header says. */
export interface ExrHeader extends Size {
  channels: string[];
  sampleBytes: number;
  compression: string;
  tile?: Pair;
  cell?: Pair;
  relative?: boolean;
}

/** Reads a header, the number of its top row, and where the table of chunks starts. */
export function readHeader(bytes: Bytes): ExrHeader & { top: number; table: number } {
  const { label } = bytes;
  if (textAt(bytes, 0, 4) !== MAGIC) throw new DrumlinError(`${label} is not an EXR image`);
  const flags = viewAt(bytes, 5, 1).getUint8(0);
  if (flags & DEEP_OR_MULTIPART) {
    throw new DrumlinError(`${label} is a deep or multi-part EXR; save it as a plain one`);
  }
  const starts = new Map<string, number>();
  let at = 8;
  for (let name; (name = nameAt(bytes, at));) {
    at += name.length + 1;
    at += nameAt(bytes, at).length + 1;
    starts.set(name, at + 4);
    at += 4 + viewAt(bytes, at, 4).getUint32(0, true);
    if (starts.size > MAX_ATTRIBUTES) throw damaged(bytes, "its header is too long");
  }
  const startOf = (name: string) => {
    if (!starts.has(name)) throw damaged(bytes, `its header gives no ${name}`);
    return starts.get(name)!;
  };
  const whole = (name: string, i: number) =>
    viewAt(bytes, startOf(name) + 4 * i, 4).getInt32(0, true);

  const [left, top, right, bottom] = [0, 1, 2, 3].map((i) => whole("dataWindow", i));
  const size = { width: right - left + 1, height: bottom - top + 1 };
  checkClaim(bytes, size);
  const code = viewAt(bytes, startOf("compression"), 1).getUint8(0);
  const compression = COMPRESSIONS[code] ?? `number ${code}`;
  if (!CHUNK_ROWS[compression]) {
    throw new DrumlinError(`${label} has the compression ${compression}; save it with ZIP or PIZ`);
  }
  const tile = flags & TILED ? [whole("tiles", 0), whole("tiles", 1)] as const : undefined;
  if (tile?.some((side) => side < 1)) throw damaged(bytes, "its tiles have no size");
  return {
    ...size,
    ...channelsAt(bytes, startOf("channels")),
    compression,
    tile,
    cell: starts.has("cellSize") ? cellAt(bytes, startOf("cellSize")) : undefined,
    relative: starts.has("relativeHeights") ? whole("relativeHeights", 0) === 1 : undefined,
    top,
    table: at + 1,
  };
}

function nameAt(bytes: Bytes, at: number): string {
  const length = bytes.at(at, 256).indexOf(0);
  if (length < 0) throw damaged(bytes, "a name in its header has no end");
  return textAt(bytes, at, length);
}

function cellAt(bytes: Bytes, at: number): Pair | undefined {
  const [x, y] = [0, 4].map((k) => shortestDecimal(viewAt(bytes, at + k, 4).getFloat32(0, true)));
  return x > 0 && y > 0 && x + y < Infinity ? [x, y] : undefined;
}

function channelsAt(bytes: Bytes, at: number): Pick<ExrHeader, "channels" | "sampleBytes"> {
  const channels = [], types = new Set<number>();
  for (let name; (name = nameAt(bytes, at)); at += name.length + 17) {
    const view = viewAt(bytes, at + name.length + 1, 16);
    const everyCell = view.getInt32(8, true) === 1 && view.getInt32(12, true) === 1;
    types.add(everyCell ? view.getInt32(0, true) : NaN);
    if (channels.push(name) > MAX_CHANNELS) throw damaged(bytes, "it has too many channels");
  }
  const [type] = types;
  if (types.size === 1 && (type === 1 || type === 2)) return { channels, sampleBytes: 2 * type };
  throw new DrumlinError(
    `${bytes.label} must have channels that are all floats or all half floats, at full size`,
  );
}

/** The bytes of a header. */
export function headerBytes(header: ExrHeader): Uint8Array {
  const { width, height, channels, sampleBytes, compression, tile, cell, relative } = header;
  const window = integers(0, 0, width - 1, height - 1);
  const list = channels.flatMap((name) => [named(name), integers(sampleBytes / 2, 0, 1, 1)]);
  return concat([
    new TextEncoder().encode(MAGIC),
    Uint8Array.of(2, tile ? TILED : 0, 0, 0),
    ...cell ? [attribute("cellSize", "v2f", floats(...cell))] : [],
    attribute("channels", "chlist", ...list, named("")),
    attribute("compression", "compression", Uint8Array.of(COMPRESSIONS.indexOf(compression))),
    attribute("dataWindow", "box2i", window),
    attribute("displayWindow", "box2i", window),
    attribute("lineOrder", "lineOrder", Uint8Array.of(0)),
    attribute("pixelAspectRatio", "float", floats(1)),
    ...relative === undefined ? [] : [attribute("relativeHeights", "int", integers(+relative))],
    attribute("screenWindowCenter", "v2f", floats(0, 0)),
    attribute("screenWindowWidth", "float", floats(1)),
    ...tile ? [attribute("tiles", "tiledesc", integers(...tile), Uint8Array.of(0))] : [],
    named(""),
  ]);
}

/** Some 32-bit whole numbers, as the format stores them. */
export function integers(...values: number[]): Uint8Array {
  return new Uint8Array(Int32Array.from(values).buffer);
}

function floats(...values: number[]): Uint8Array {
  return new Uint8Array(Float32Array.from(values).buffer);
}

function named(name: string): Uint8Array {
  return new TextEncoder().encode(`${name}\0`);
}

function attribute(name: string, type: string, ...parts: Uint8Array[]): Uint8Array {
  const value = concat(parts);
  return concat([named(name), named(type), integers(value.length), value]);
}
