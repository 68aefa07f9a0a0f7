import type { Kernel } from "../../core/kernel.ts";
import type { TargetName } from "../../core/world.ts";
import type { Bytes } from "../files/bytes.ts";
import type { Beside, Content, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import type { Georeference } from "../../core/georeference.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import type { Encoded, Encoding } from "./encoder.ts";
import type { Scaling } from "./guess_nodata.ts";
import type { RgbCode } from "./rgb_codes.ts";
import type { Placement } from "./placement.ts";

// A format deals in samples: the numbers that its files store, held as floats, with NaN for a hole.
// Turning samples into heights and back is the work of heights.ts and writing.ts.

/** The order of the bytes in a number. */
export type Endian = "little" | "big";

/** The edge of the map whose row comes first in a file. */
export type RowOrder = "north" | "south";

/** A channel of an image. */
export type Channel = "red" | "green" | "blue" | "alpha";

/** A unit of height that a user can name. */
export type HeightUnit = "m" | "ft" | "us-ft" | "none";

/** What a user can tell a format about a file. */
export interface Hints {
  /** Its path, or `-`. Bytes have none. */
  file?: string;
  size?: Pair;
  /** The cell's size in metres. */
  cell?: Pair;
  /** The name of its coordinate system, which overrules the file's own. */
  crs?: string;
  endian?: Endian;
  rowOrder?: RowOrder;
  channel?: Channel;
  signed?: boolean;
  unit?: HeightUnit;
  /** The code in which an image's colours hold metres. */
  code?: RgbCode;
  /** For EXR: store each height in R, G and B, not in one grey channel. */
  rgb?: boolean;
  /** The game engine that the file is for. */
  engine?: TargetName;
}

/** How one kind of file is read and written. */
export interface Format {
  /** Reads the header, and refuses a size that the rest of the file cannot hold. */
  open(bytes: Bytes, hints: Hints, tools: Tools): Raster | Promise<Raster>;
  /** The highest sample that it writes. Without it, the samples are the heights themselves. */
  readonly top?: number;
  /** The metres of sample 0 and `top`, if they are the same in all its files. */
  readonly span?: Pair;
  /** Whether it can store a hole. */
  readonly holes: boolean;
  /** What its files have no room for. */
  readonly forgets?: readonly ("cell" | "relative" | "place")[];
  /** For a format that takes its cell size from a north-up position: the one that it writes. */
  placement?(grid: Grid): Placement;
  /** Makes the file's bytes. A format without it can only be read. */
  write?(map: MapToWrite, hints: Hints): Content;
  /** Saves what belongs beside a file that has a path. */
  saveBeside?(file: string, heights: Scaled, hints: Hints, tools: Saving): Promise<void>;
}

/** The means to save companions, and to report on them. */
export type Saving = Beside & Pick<Tools, "note">;

/** What a companion can say of a file's heights. */
export type Scaled = Pick<MapToWrite, "grid" | "relative" | "range">;

/** An open file. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  /** The cell's size in metres, if the file states it. */
  readonly cell?: Pair;
  /** Where it lies, if the file states it. */
  readonly geo?: Georeference;
  /** True if samples that are not whole numbers are relative heights, as the file states. */
  readonly relative?: boolean;
  /** The range of such samples, if the file states it. It is widened if they go beyond it. */
  readonly range?: Pair;
  /** For such samples in another unit than the metre. */
  readonly metresPerSample?: number;
  /** The height of sample 0, for such samples. */
  readonly metresAtZero?: number;
  /** True if it states no unit and no place, so that floats within 0..1 are relative heights. */
  readonly unitless?: boolean;
  /** True if it cannot hold a no-data value that it does not declare, as when we wrote it. */
  readonly literal?: boolean;
  /** How the stored numbers became its samples, if they differ. */
  readonly scaling?: Scaling;
  /** For a mask beside it: the band that is read, and whether columns and rows are reversed. */
  readonly band?: number;
  readonly mirrored?: readonly [boolean, boolean];
  /** True if its EXIF orientation has turned or mirrored it. */
  readonly turned?: boolean;
  /** Set if the samples are whole numbers from 0 to this. Otherwise they are metres. */
  readonly top?: number;
  /** What those whole numbers stand for, if the file states it. */
  readonly scale?: Scale;
  /** True if it makes the holes for the user's `nodata`, as its samples are not as stored. */
  readonly marksNodata?: boolean;
  /** True if it is certain that any region can be read and has no hole. That spares a scan. */
  readonly solid: boolean;
  /** True if it is decoded from the top, so that going back is slow. */
  readonly sequential?: boolean;
  /** Fills a field with samples. Regions mostly come top to bottom, but may come in any order. */
  read(out: Field, tools: Tools): void | Promise<void>;
  /** As `read` on several threads, for a field in shared memory. It stores `heights[sample]`. */
  readHeights?(out: Field, heights: Float32Array, tools: Tools): Promise<void>;
  close?(): void;
}

/** The heights that whole-number samples stand for. */
export interface Scale {
  readonly relative: boolean;
  heightOf(sample: number): number;
}

/** A terrain that is ready to be written. */
export interface MapToWrite {
  readonly grid: Grid;
  readonly relative: boolean;
  /** The heights that sample 0 and the top sample stand for. */
  readonly range: Pair;
  /** True only if some sample really is a hole. */
  readonly holes: boolean;
  /**
   * Runs an `encoder` on each `rows` rows, on all threads, and gives its pieces from `first` on.
   */
  encode<A, R>(
    encoder: Kernel<Encoding<A>, Encoded<R>>,
    args: A,
    rows: number,
    first?: RowOrder,
  ): AsyncIterable<R>;
}
