import type { Grid } from "../../core/grid.ts";
import { apply } from "../../core/georeference.ts";
import { groundCell } from "../../core/place/ground.ts";
import { nameOf, textOfSystem } from "../../core/place/system.ts";
import { basename } from "../../core/path.ts";
import { worldFilesOf } from "./beside.ts";
import { CELL_KEY } from "./companions.ts";
import type { Saving } from "./format.ts";

/** Saves where an image lies: its world file, and its system in GDAL's `.aux.xml`. */
export async function savePlace(file: string, grid: Grid, { save, note }: Saving): Promise<void> {
  if (!grid.geo) return;
  const { transform, crs } = grid.geo, [, a, b, , c, d] = transform;
  const lines = [a, c, b, d, ...apply(transform, 0.5, 0.5)];
  const [path] = worldFilesOf(file);
  await save(new TextEncoder().encode(lines.join("\n") + "\n"), path);

  const system = crs && (await textOfSystem(crs) ?? (crs.epsg ? nameOf(crs) : undefined));
  const parts = [
    system && `<SRS>${system.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</SRS>`,
    (!system || await hasOwnCell(grid)) &&
    `<Metadata><MDI key="${CELL_KEY}">${grid.cell.join(" ")}</MDI></Metadata>`,
  ].filter(Boolean);
  const xml = `<PAMDataset>\n  ${parts.join("\n  ")}\n</PAMDataset>\n`;
  await save(new TextEncoder().encode(xml), `${file}.aux.xml`);
  note(`position in ${basename(path)}${system ? ", system in its .aux.xml" : ""}`, {
    worldFile: path,
  });
}

/** Whether a grid's cell is another than a reader would work out from its place. */
async function hasOwnCell({ geo, width, height, cell }: Grid): Promise<boolean> {
  const implied = await groundCell(geo!, width, height);
  return !cell.every((size, axis) => Math.abs(size / implied[axis] - 1) < 1e-6);
}
