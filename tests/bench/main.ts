// `deno task bench [GROUP …]` prints the tables in docs/performance.md.
import { startTable } from "./measure.ts";

/** The groups under each heading of that page. */
const SECTIONS = {
  "Waits": ["waits"],
  "Beside GDAL, GRASS and SAGA": ["peers"],
  "Steps": ["kernels"],
  "Whole processes": ["processes", "geotiff", "reproject", "slope"],
  "Repair and erosion": ["repair", "erosion", "upres"],
  "Levels": ["shapes", "landforms", "roads", "water", "albedo", "scatter", "pictures"],
  "Realism": ["realism"],
  "Memory and tiles": ["memory", "tiles"],
  "Renders and plots": ["render", "plots"],
  "Meshes, fly-bys and the editor": ["meshing", "flyby", "editor"],
};

const sections = Deno.args.length > 0 ? { [Deno.args.join(", ")]: Deno.args } : SECTIONS;
for (const [heading, groups] of Object.entries(sections)) {
  startTable(`## ${heading}`);
  for (const group of groups) await (await import(`./${group}.ts`)).default();
}
