import { DrumlinError, UsageError } from "../../errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../model/definition.ts";
import { checkSize, MAX_FILE_CELLS, type Pair } from "../../model/grid.ts";
import { counted } from "../../text.ts";
import type { Hints } from "../format.ts";
import { looksLikeBytes } from "./byte_order.ts";
import type { SampleSize } from "./raw.ts";
import { readSidecar, type Sidecar } from "./sidecar.ts";

/** Finds a raw file's size and sample size, and whatever else its sidecar says. */
export async function describeRaw(
  bytes: Bytes,
  sizes: readonly SampleSize[],
  { file, size }: Hints,
  note: Tools["note"],
): Promise<Sidecar> {
  const sidecar = await fittingSidecar(bytes, sizes, { file, size }, note);
  const sampleSize = sidecar ? sidecar.bbp / 8 : sampleSizeOf(bytes, sizes, size, note);
  if (sidecar && (!size || (size[0] === sidecar.width && size[1] === sidecar.height))) {
    return sidecar;
  }
  const [width, height] = shapeOf(bytes, sampleSize, size);
  return { ...sidecar, georeference: undefined, width, height, bbp: 8 * sampleSize };
}

async function fittingSidecar(
  bytes: Bytes,
  sizes: readonly SampleSize[],
  { file, size }: Hints,
  note: Tools["note"],
): Promise<Sidecar | undefined> {
  const sidecar = file === undefined || file === "-" ? undefined : await readSidecar(file, note);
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
function sampleSizeOf(
  bytes: Bytes,
  sizes: readonly SampleSize[],
  given: Pair | undefined,
  note: Tools["note"],
): SampleSize {
  if (sizes.length === 1) return sizes[0];
  const { length, label } = bytes;
  const side = Math.sqrt(length);
  if (given ? given[0] * given[1] !== length : !Number.isInteger(side)) {
    if (!given && looksLikeBytes(bytes)) {
      note("16-bit, though it looks like 8-bit samples (for those, give --format r8 and --size)");
    }
    return 2;
  }
  // An even length could as well be half as many 16-bit samples, or a quarter as many floats.
  if (length % 2 === 0 && !looksLikeBytes(bytes)) {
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

function shapeOf({ length, label }: Bytes, size: number, given?: Pair): Pair {
  const held = `${label} has ${counted(length, "byte")}`;
  const samples = `${size * 8}-bit samples`;
  if (given) {
    const needed = given[0] * given[1] * size;
    if (needed === length) return given;
    throw new DrumlinError(
      `${held}, but ${given.join(" × ")} ${samples} take ${counted(needed, "byte")}; ` +
        `either the size is wrong or the file ${length < needed ? "is cut off" : "holds more"}`,
    );
  }
  const side = Math.sqrt(length / size);
  if (Number.isInteger(side)) {
    checkSize({ width: side, height: side }, DrumlinError, MAX_FILE_CELLS);
    return [side, side];
  }
  if (length % size) {
    throw new DrumlinError(`${held}, so it is cut off or does not hold ${samples}`);
  }
  throw new UsageError(
    `${held}, which is no square of ${samples}; unless it is cut off or holds other samples, ` +
      "give its width and height with --size WxH",
  );
}
