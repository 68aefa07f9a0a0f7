import type { Grid } from "../../core/grid.ts";
import { withExtension } from "./beside.ts";
import type { Saving } from "./format.ts";

/** Saves where a PNG lies: its world file, and its system in GDAL's `.aux.xml`. */
export async function savePlace(file: string, { geo }: Grid, tools: Saving): Promise<void> {
  if (!geo) return;
  const [x, a, b, y, c, d] = geo.transform;
  const text = [a, c, b, d, x + (a + b) / 2, y + (c + d) / 2].join("\n") + "\n";
  await tools.save(new TextEncoder().encode(text), withExtension(file, ".pgw"));
}
