import type { Format } from "../format.ts";
import { openPng } from "./read.ts";
import { writePng } from "./write.ts";

/** Any PNG in, and 16-bit grey out. */
export const png: Format = { open: openPng, top: 65535, holes: true, write: writePng };
