import { extname } from "node:path";
import { headerNamesOf } from "../io/formats/beside.ts";
import { formatByExtension } from "../io/formats/table.ts";
import type { InputKind } from "./protocol.ts";

const SHAPES = [".geojson", ".gpx", ".svg"];

/** These say nothing of the format, so they are heights only with an ENVI or ESRI header. */
const WITH_HEADER = [".dat", ".img", ".bin", ".dem"];

/** What a file holds, by its name and the names beside it. Nothing if Drumlin does not read it. */
export function kindOf(name: string, beside: ReadonlySet<string>): InputKind | undefined {
  const ending = extname(name).toLowerCase();
  if (SHAPES.includes(ending)) return "shapes";
  const hasHeader = WITH_HEADER.includes(ending) &&
    headerNamesOf(name).some((header) => beside.has(header));
  if (hasHeader || ending === ".zip" || formatByExtension(name.replace(/\.gz$/i, ""))) {
    return "heights";
  }
}
