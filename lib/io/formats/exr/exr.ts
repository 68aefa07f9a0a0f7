import type { Format } from "../format.ts";
import { writeExr } from "./write.ts";

/** OpenEXR, in metres. Only reading needs the package that decodes it. */
export const exr: Format = {
  holes: true,
  open: async (bytes, hints) => (await import("./read.ts")).openExr(bytes, hints),
  write: writeExr,
};
