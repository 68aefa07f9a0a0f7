import type { Format } from "../format.ts";
import { placingToWrite } from "./header.ts";
import { openHf2 } from "./read.ts";
import { writeHf2 } from "./write.ts";

/** L3DT's heightfield: tiles of differences between whole numbers, from the south. */
export const hf2: Format = {
  holes: false,
  forgets: ["relative"],
  placing: placingToWrite,
  open: openHf2,
  write: writeHf2,
};

/** The same, gzipped. */
export const hfz: Format = {
  ...hf2,
  write: (sheet) => ReadableStream.from(writeHf2(sheet)).pipeThrough(new CompressionStream("gzip")),
};
