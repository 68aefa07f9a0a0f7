import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { checkSize, MAX_FILE_CELLS, type Pair } from "../../../core/grid.ts";
import { counted } from "../../../core/text.ts";
import type { Hints } from "../format.ts";
import { isDoubled, looksLikeBytes } from "./byte_order.ts";
import type { SampleSize } from "./raw.ts";
import { readSidecar, type Sidecar } from "./sidecar.ts";
import { likelyWidth, type Sampler } from "./width.ts";

/** A raw file's sidecar, if it has one that is for these samples. */
export async function fittingSidecar(
  bytes: Bytes,
  sizes: readonly SampleSize[],
  { file, size }: Hints,
  { host, note }: Tools,
): Promise<Sidecar | undefined> {
  const sidecar = file === undefined || file === "-"
    ? undefined
    : await readSidecar(host.files, file, note);
  if (!sidecar) return undefined;
  const { width, height, bbp, label } = sidecar;
  const needed = width * height * bbp / 8;
  if (!sizes.some((one) => 8 * one === bbp)) {
    note(`ignored ${label}, which is for ${bbp}-bit samples (--format picks the samples)`);
  } else if (needed === bytes.length) {
    note(`sidecar ${label}`, { sidecar: sidecar.path });
    return sidecar;
  } else if (size) note(`ignored ${label}, which is for a file of another length`);
  else {
    throw new DrumlinError(
      `${bytes.label} has ${counted(bytes.length, "byte")}, but its sidecar ${label} says ` +
        `${width} × ${height} ${bbp}-bit samples, which take ${counted(needed, "byte")}; ` +
        "either the file is cut off or the sidecar is stale: delete it, or give --size WxH",
    );
  }
}

/** A `.raw` file is 16-bit, unless its length fits only 8-bit samples. */
export function sampleSizeOf(
  bytes: Bytes,
  sizes: readonly SampleSize[],
  given: Pair | undefined,
  note: Tools["note"],
): SampleSize {
  if (sizes.length === 1) return sizes[0];
  const { length, label } = bytes;
  const side = Math.sqrt(length);
  if (given ? given[0] * given[1] !== length : !Number.isInteger(side)) {
    // A few samples may look like anything.
    if (!given && length >= 512 && looksLikeBytes(bytes)) {
      throw new UsageError(
        `${label} looks like 8-bit samples, but its ${counted(length, "byte")} are no square of ` +
          "them; give its --size WxH, or --format r16 if it has 16-bit samples",
      );
    }
    return 2;
  }
  // An even length could as well be half as many 16-bit samples, or a quarter as many floats.
  if (length % 2 === 0 && !looksLikeBytes(bytes) && !isDoubled(bytes, given?.[0] ?? side)) {
    const shape = (given ?? [side, side]).join(" × ");
    throw new UsageError(
      `${label} has ${counted(length, "byte")}, enough for ${shape} 8-bit samples, but does not ` +
        "look like them; give --format r8 if it is, --format r32 for floats, or the --size WxH " +
        "of its 16-bit samples",
    );
  }
  note("8-bit, going by its length (set it with --format r8 or r16)");
  return 1;
}

/** The width and height of a file of `count` cells: as given, or a square whose rows join up. */
export function shapeOf(
  { length, label }: Bytes,
  size: number,
  count: number,
  given: Pair | undefined,
  sampler: Sampler,
): Pair {
  const held = `${label} has ${counted(length, "byte")}`;
  const samples = `${size * 8}-bit samples`;
  if (given) {
    const needed = given[0] * given[1] * size;
    if (given[0] * given[1] === count) return given;
    throw new DrumlinError(
      `${held}, but ${given.join(" × ")} ${samples} take ${counted(needed, "byte")}; ` +
        `either the size is wrong or the file ${length < needed ? "is cut off" : "holds more"}`,
    );
  }
  if (length % size) {
    throw new DrumlinError(`${held}, so it is cut off or does not hold ${samples}`);
  }
  const side = Math.sqrt(count), square = Number.isInteger(side);
  if (square) checkSize({ width: side, height: side }, DrumlinError, MAX_FILE_CELLS);
  const width = count <= MAX_FILE_CELLS ? likelyWidth(sampler, count) : undefined;
  const offer = width && `--size ${width}x${count / width}`;
  if (square && !offer) return [side, side];
  throw new UsageError(
    square
      ? `${label} has the length of ${side} × ${side} ${samples}, but its rows join up at a ` +
        `width of ${width}; give ${offer}, or --size ${side} if it is a square`
      : `${held}, which is no square of ${samples}; unless it is cut off or holds other samples, ` +
        `give its width and height with --size WxH${
          offer ? ` (its rows join up at ${offer})` : ""
        }`,
  );
}
