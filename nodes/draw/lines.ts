import { UsageError } from "../../lib/core/errors.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { pastOutputs, type Terrain } from "../../lib/core/terrain.ts";
import { listOf } from "../../lib/core/text.ts";
import { vectorFormatOf } from "../../lib/io/vectors/format.ts";
import { type Output, output } from "../../lib/jobs/output.ts";

/** Options for {@linkcode lines}. */
export interface LinesOptions {
  /** Saves only the lines of this kind. Default: all that the step made. */
  kind?: "road" | "river" | "shore";
  /** How far a line may stray when its points are thinned. Default: a twentieth of a cell. */
  tolerance?: number;
  /** The file's format. Default: the one that its name ends in, or csv. */
  format?: "csv" | "geojson" | "svg";
}

const FORMATS = ["csv", "geojson", "svg"] as const;

/** The kinds of line that each step makes. */
const KINDS = new Map([["road", ["road"]], ["river", ["river"]], ["water", ["river", "shore"]]]);

/**
 * Writes the lines that a road, river or water step made, as CSV, GeoJSON or SVG.
 *
 * @example
 * ```ts
 * import { lines, noise, water } from "../../mod.ts";
 * const csv = await lines(water(noise(), { seaLevel: 0.5 }), { kind: "shore", size: 64 });
 * ```
 */
export const lines: Output<LinesOptions> = output({
  name: "lines",
  url: import.meta.url,
  summary: "Writes the lines that a road, river or water step made, as CSV, GeoJSON or SVG.",
  details: "It goes straight after that step. A road or a river gives its centre line, with a " +
    "height and a width at each point, and water gives its rivers and shores. With `--for`, a " +
    "CSV is in the engine's axes and units. GeoJSON and SVG can be read back as shapes.",
  options: {
    kind: choice("Saves only the lines of this kind. Default: all that the step made.", [
      "road",
      "river",
      "shore",
    ]),
    tolerance: metres(
      "How far a line may stray when its points are thinned. Default: a twentieth of a cell.",
    ),
    format: choice("The file's format. Default: the one that its name ends in, or csv.", FORMATS),
  },
  settle({ file, format, kind }, input) {
    format ??= vectorFormatOf(file, FORMATS);
    checkMaker(pastOutputs(input), kind);
    return { format };
  },
  async write({ input, options, ...tools }) {
    const { lineFile } = await import("./lines/write.ts");
    await tools.save(lineFile(input, options, tools));
  },
});

/** Refuses a step that makes no lines, or none of the kind that is asked for. */
function checkMaker({ node: { name } }: Terrain, kind?: string): void {
  const kinds = KINDS.get(name);
  if (kinds && (!kind || kinds.includes(kind))) return;
  const makers = [...KINDS].filter(([, kinds]) => !kind || kinds.includes(kind));
  throw new UsageError(
    `the step before it is ${name}, which makes no ${kind ?? "line"}s; ` +
      `put it straight after ${listOf(makers.map(([maker]) => maker))}` +
      (kind ? "" : ", or use contours for lines of equal height"),
  );
}
