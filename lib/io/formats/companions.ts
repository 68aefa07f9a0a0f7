import type { Files } from "../../core/host.ts";
import { fileLabel } from "../../core/text.ts";
import { DrumlinError } from "../../core/errors.ts";
import { type Crs, remapped, type Transform } from "../../core/georeference.ts";
import type { Pair } from "../../core/grid.ts";
import { textOf, withExtension, worldFilesOf } from "./beside.ts";
import type { Vertical } from "./vertical.ts";
import { crsIn, verticalIn } from "./wkt.ts";

/** The item of an `.aux.xml` that holds a cell's size, where no system implies it. */
export const CELL_KEY = "DRUMLIN_CELL";

/** What the files beside a raster say of one band. They count only where it says nothing itself. */
export interface Companions {
  scale?: number;
  offset?: number;
  /** What the band's unit says of the heights, and what the system does. */
  vertical?: Vertical[];
  /** True if the band is an alpha channel. */
  alpha?: boolean;
  /** The text of the coordinate system. */
  system?: string;
  /** True if that is from the `.prj`, which may be meant for another file with the same stem. */
  fromPrj?: boolean;
  /** The transform, and the file that gave it. It is a function since that file may be damaged. */
  place?(): { transform: Transform; label: string };
  crs?: Crs;
  cell?: Pair;
  nodata?: string;
}

/** Reads a raster's world file, its `.prj` and GDAL's `.aux.xml`. Some formats own their `.prj`. */
export async function readCompanions(
  files: Files,
  file: string | undefined,
  band: number,
  { prjFirst = false } = {},
): Promise<Companions> {
  if (!file || file === "-") return {};
  const aux = `${file}.aux.xml`;
  const [head, ...bands] = (await textOf(files, aux)).split("<PAMRasterBand");
  const own = bands.find((xml) => xml.startsWith(` band="${band + 1}"`)) ?? "";
  const [scale, offset] = ["Scale", "Offset"].map((name) => element(own, name))
    .map((text) => text === undefined ? text : Number(text));
  const prj = await textOf(files, withExtension(file, ".prj"));
  const system = prjFirst && prj.trim() ? prj : element(head, "SRS") ?? prj;
  const [x, y] = element(head, `MDI key="${CELL_KEY}"`)?.split(" ").map(Number) ?? [];
  const said = {
    cell: x > 0 && y > 0 ? [x, y] as const : undefined,
    system,
    fromPrj: system === prj,
    crs: crsIn(system),
    scale,
    offset,
    vertical: [{ name: element(own, "UnitType") }, verticalIn(system)],
    alpha: element(own, "ColorInterp") === "Alpha",
    nodata: element(own, "NoDataValue"),
  };

  const listed = element(head, "GeoTransform");
  if (listed) return { ...said, place: () => placeIn(listed.replaceAll(",", " "), aux) };
  for (const path of worldFilesOf(file)) {
    const text = await textOf(files, path);
    if (text) return { ...said, place: () => placeInWorldFile(text, path) };
  }
  return said;
}

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: "<", gt: ">", amp: "&" };

function element(xml: string, name: string): string | undefined {
  return new RegExp(`<${name}(?: [^<>]*)?>([^<]*)<`).exec(xml)?.[1].replace(
    /&(?:#(\d+)|(quot|apos|lt|gt|amp));/g,
    (_, code, name) => code ? String.fromCharCode(code) : ENTITIES[name],
  );
}

/** A world file lists the numbers by column, and gives the centre of the first cell. */
function placeInWorldFile(text: string, path: string) {
  const { transform, label } = placeIn(text.replaceAll(",", "."), path, [4, 0, 2, 5, 1, 3]);
  return { ...remapped({ transform }, [-0.5, 1, 0, -0.5, 0, 1]), label };
}

function placeIn(text: string, path: string, order = [0, 1, 2, 3, 4, 5]) {
  const numbers = text.trim().split(/\s+/, 6).map(Number);
  const [x, a, b, y, c, d] = order.map((k) => numbers[k]);
  const transform: Transform = [x, a, b, y, c, d];
  const label = fileLabel(path);
  if (transform.every(Number.isFinite) && a * d !== b * c) return { transform, label };
  throw new DrumlinError(
    `${label} does not hold the six numbers of a position; correct or delete it`,
  );
}
