import { platformHost } from "../../core/host.ts";
import { withResolvers } from "../../core/portable.ts";
import type { Input, Tools } from "../../core/definition.ts";
import type { Region } from "../../core/grid.ts";
import type { Encoder, Reached, Sampling } from "./encoder.ts";
import type { MapToWrite, RowOrder } from "./format.ts";

/** Fewer pieces are made at once where making them would allocate more than this. */
const BYTES_AT_ONCE = 2 ** 27;

/** However short a row is, it costs about as much as this many cells. */
const ROW_CELLS = 32;

/** The most that an encoder may allocate for each cell of a band, with the copies of its piece. */
const BYTES_PER_CELL = 32;

/** Gives the function that encodes an area of a terrain, and records its extremes in `reached`. */
export function encodeArea(
  input: Input,
  area: Region,
  { sampling, reached, parallel }:
    & { sampling: Sampling; reached: Reached }
    & Pick<Tools, "parallel">,
): MapToWrite["encode"] {
  return async function* <A, R>(
    encoder: Encoder<A, R>,
    args: A,
    rows: number,
    first = "north" as RowOrder,
  ) {
    const inOrder = <T>(parts: T[]) => first === "south" ? parts.reverse() : parts;
    // An encoder counts cells from its own file's corner.
    const local = <R extends Region>(one: R) => ({
      ...one,
      x: one.x - area.x,
      y: one.y - area.y,
    });
    const scratchFor = (width: number) =>
      width * Math.min(rows, area.height) * BYTES_PER_CELL + (encoder.holds?.(area) ?? 0);
    const scratch = scratchFor(area.width);
    const fitting = Math.floor(BYTES_AT_ONCE / scratchFor(Math.max(area.width, ROW_CELLS)));
    // So many pieces are made while as many are saved, which bounds the memory that they take.
    const usual = Math.max(16, 2 * platformHost().threads.count);
    const pieces = Math.max(1, Math.min(usual, fitting));
    let made: R[] = [];
    for await (const strip of input.strips({ area, rows, first, last: true })) {
      const encoding = { field: local(strip.field), sampling, args };
      for (const batch of inOrder(batchesOf(local(strip.rows), rows * pieces))) {
        const bands = yield* givingDuring(
          made,
          (meanwhile) => parallel(encoder, batch, encoding, { rows, scratch, meanwhile }),
        );
        for (const band of bands) {
          reached.min = Math.min(reached.min, band.reached.min);
          reached.max = Math.max(reached.max, band.reached.max);
          reached.clipped += band.reached.clipped;
        }
        made = inOrder(bands).map(({ piece }) => piece);
      }
    }
    yield* made;
  };
}

/** Yields pieces while the workers encode the next ones, so that they do not wait for the disk. */
async function* givingDuring<P, T>(
  pieces: P[],
  work: (meanwhile: () => Promise<void>) => Promise<T>,
): AsyncGenerator<P, T> {
  const given = withResolvers<void>();
  const working = work(() => given.promise);
  const settled = working.catch(() => {});
  try {
    yield* pieces;
  } finally {
    // Even if saving has failed, the heights are not free until the workers have left them.
    given.resolve();
    await settled;
  }
  return await working;
}

/** A strip cut into parts of so many rows, from the top. */
export function batchesOf(strip: Region, rows: number): Region[] {
  return Array.from({ length: Math.ceil(strip.height / rows) }, (_, k) => (
    { ...strip, y: strip.y + k * rows, height: Math.min(rows, strip.height - k * rows) }
  ));
}
