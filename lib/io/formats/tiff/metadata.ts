import type { Crs, Georeference } from "../../../core/georeference.ts";
import type { Pair } from "../../../core/grid.ts";
import { KEY } from "./tags.ts";

// GDAL keeps what TIFF has no tag for in a small XML list, and carries it through conversions.

/** What samples are, if they are not heights. */
export interface Quantity {
  name: string;
  unit: string;
}

/** What the list says. */
export interface Metadata {
  scale?: number;
  offset?: number;
  /** The name of the heights' unit. */
  unit?: string;
  relative?: boolean;
  quantity?: Quantity;
  /** A cell's size on the ground, in metres. */
  cell?: Pair;
  /** Where that was measured: the x and y of a corner, and the system's code in the keys. */
  measuredAt?: number[];
  /** True if the transform was written only to state the cell's size. */
  nowhere?: boolean;
  /** The `stampOf` the grid that we wrote. Another tool may have changed the grid since. */
  stamp?: string;
}

/** What changes when a grid is resampled or turned. */
export function stampOf(width: number, height: number, geo?: Georeference): string {
  return [width, height, ...(geo ? [1, 2, 4, 5].map((k) => geo.transform[k]) : [])].join(" ");
}

/** What changes when a grid is moved, or given another system. */
export function anchorOf({ transform }: Georeference, keys: NonNullable<Crs["keys"]>): number[] {
  return [
    transform[0],
    transform[3],
    Number(keys[KEY.projectedCrs] ?? keys[KEY.geographicCrs] ?? 0),
  ];
}

/** Reads what the list says of the image and of one band. */
export function parseMetadata(xml: string, band: number): Metadata {
  const items = new Map<string, string>();
  for (const [, attributes, value] of xml.matchAll(/<Item\s([^<>]*)>([^<]*)</g)) {
    const [name, sample, role] = ["name", "sample", "role"]
      .map((key) => new RegExp(`\\b${key}=["']([^"']*)`).exec(attributes)?.[1]);
    if (sample === undefined) items.set(name ?? "", value);
    else if (Number(sample) === band) items.set((role ?? name ?? "").toLowerCase(), value);
  }
  const number = (name: string) => items.has(name) ? Number(items.get(name)) : undefined;
  const [x, y] = items.get("DRUMLIN_CELL")?.split(" ").map(Number) ?? [];
  return {
    scale: number("scale"),
    offset: number("offset"),
    unit: items.get("unittype") || items.get("units"),
    relative: items.get("DRUMLIN_HEIGHTS") === "relative",
    cell: x > 0 && y > 0 ? [x, y] : undefined,
    measuredAt: items.get("DRUMLIN_CELL_AT")?.split(" ").map(Number),
    nowhere: items.get("DRUMLIN_PLACE") === "none",
    stamp: items.get("DRUMLIN_GRID"),
  };
}

/** Makes the list. */
export function formatMetadata(
  { relative, quantity, cell, measuredAt, nowhere, stamp }: Metadata,
): string {
  const items = [
    relative
      ? `<Item name="DRUMLIN_HEIGHTS">relative</Item>`
      : `<Item name="UNITTYPE" sample="0" role="unittype">${quantity?.unit ?? "metre"}</Item>`,
    quantity && `<Item name="DESCRIPTION" sample="0" role="description">${quantity.name}</Item>`,
    cell && `<Item name="DRUMLIN_CELL">${cell.join(" ")}</Item>`,
    measuredAt && `<Item name="DRUMLIN_CELL_AT">${measuredAt.join(" ")}</Item>`,
    nowhere ? `<Item name="DRUMLIN_PLACE">none</Item>` : "",
    stamp && `<Item name="DRUMLIN_GRID">${stamp}</Item>`,
  ];
  return `<GDALMetadata>${items.join("")}</GDALMetadata>`;
}
