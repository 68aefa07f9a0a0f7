import type { Format } from "../format.ts";
import { placementToWrite } from "./header.ts";
import { writeHf2 } from "./write.ts";

/** L3DT's heightfield: tiles of differences between whole numbers, from the south. */
export const hf2: Format = {
  holes: false,
  forgets: ["relative"],
  placement: placementToWrite,
  open: async (bytes, hints, tools) => (await import("./read.ts")).openHf2(bytes, hints, tools),
  write: writeHf2,
};

/** The same, gzipped. */
export const hfz: Format = { ...hf2, write: (sheet) => gzipped(writeHf2(sheet)) };

/**
 * Gzips some pieces. Browsers lack `ReadableStream.from`, and some cannot iterate over a stream.
 */
async function* gzipped(pieces: AsyncGenerator<Uint8Array<ArrayBuffer>>) {
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  }, { highWaterMark: 0 });
  const reader = source.pipeThrough(new CompressionStream("gzip")).getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
    await pieces.return(undefined);
  }
}
