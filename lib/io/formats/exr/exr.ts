import { lazy } from "../../../core/lazy.ts";
import type { Format } from "../format.ts";
import { writeExr } from "./write.ts";

/** OpenEXR, in metres. Only reading needs the package that decodes it. */
export const exr: Format = {
  holes: true,
  forgets: ["place"],
  open: async (bytes, hints) =>
    (await lazy<typeof import("./read.ts")>("lib/io/formats/exr/read.ts")).openExr(bytes, hints),
  write: writeExr,
};
