// Formats that Drumlin leaves to GDAL.

import { UsageError } from "../../core/errors.ts";
import type { Files } from "../../core/host.ts";
import { basename, extname } from "../../core/path.ts";
import { shellLine } from "../../core/shell.ts";
import { fileLabel } from "../../core/text.ts";

/** A format, and how its files are known. */
export interface Foreign {
  title: string;
  extensions: string;
  /** What its files start with, one byte to a character. */
  signatures?: readonly string[];
  /** True if a file may hold several rasters. */
  several?: boolean;
}

const FOREIGN: readonly Foreign[] = [
  {
    title: "NetCDF",
    extensions: ".nc .nc4 .cdf",
    signatures: ["CDF\x01", "CDF\x02", "CDF\x05"],
    several: true,
  },
  { title: "a BAG bathymetry grid", extensions: ".bag" },
  {
    title: "HDF or NetCDF 4",
    extensions: ".h5 .hdf5 .he5 .hdf .h4 .kea",
    signatures: ["\x89HDF", "\x0e\x03\x13\x01"],
    several: true,
  },
  { title: "GRIB", extensions: ".grb .grib .grb2 .grib2", signatures: ["GRIB"] },
  { title: "DTED", extensions: ".dt0 .dt1 .dt2", signatures: ["UHL1"] },
  { title: "an ERDAS Imagine or PDS image", extensions: ".img", signatures: ["EHFA_HEADER_TAG"] },
  { title: "a GDAL virtual raster", extensions: ".vrt", signatures: ["<VRTDataset"] },
  { title: "MBTiles", extensions: ".mbtiles" },
  { title: "a GeoPackage", extensions: ".gpkg", signatures: ["SQLite format 3\0"], several: true },
  {
    title: "JPEG 2000",
    extensions: ".jp2 .j2k .jpx",
    signatures: ["\0\0\0\x0cjP  ", "\xff\x4f\xff\x51"],
  },
  { title: "a USGS DEM", extensions: ".dem" },
  { title: "a Surfer or GMT grid", extensions: ".grd", signatures: ["DSAA", "DSBB", "DSRB"] },
  { title: "a SAGA grid", extensions: ".sdat .sgrd .sg-grd-z" },
  { title: "an ArcInfo binary grid", extensions: ".adf" },
  { title: "an ArcInfo export", extensions: ".e00" },
  { title: "a VTP binary terrain", extensions: ".bt", signatures: ["binterr"] },
  { title: "an Idrisi raster", extensions: ".rst" },
  { title: "an ER Mapper raster", extensions: ".ers .ecw" },
  { title: "a PCIDSK raster", extensions: ".pix", signatures: ["PCIDSK  "] },
  { title: "a PCRaster map", extensions: ".map", signatures: ["RUU CROSS SYSTEM"] },
  { title: "a PDS or ISIS raster", extensions: ".lbl .cub", signatures: ["PDS_VERSION_ID"] },
  { title: "FITS", extensions: ".fits .fit", signatures: ["SIMPLE  ="] },
  { title: "NITF", extensions: ".ntf .nitf", signatures: ["NITF"] },
  { title: "a Meta Raster Format file", extensions: ".mrf", signatures: ["<MRF_META>"] },
  { title: "a Leveller terrain", extensions: "", signatures: ["trrn"] },
  { title: "a geoid or datum grid", extensions: ".gtx .byn" },
  { title: "a GXF, Northwood or ZMap grid", extensions: ".gxf .grc .zmap" },
  { title: "a GIF", extensions: ".gif", signatures: ["GIF87a", "GIF89a"] },
];

/** Archives that are not read, by their extension. */
const ARCHIVE_NAME = /\.(tar|tgz|7z|rar|bz2|xz|zst|gz|zip)$/i;

/** The format that a path's extension stands for. A GIF is mostly a picture of the map. */
export function foreignByName(path: string): Foreign | undefined {
  const extension = extname(path).toLowerCase();
  if (!extension || extension === ".gif" || extension === ".sgrd") return undefined;
  return FOREIGN.find(({ extensions }) => extensions.split(" ").includes(extension));
}

/** The format that a file's first bytes stand for. */
export function foreignBySignature(start: string): Foreign | undefined {
  return FOREIGN.find(({ signatures }) => signatures?.some((one) => start.startsWith(one)));
}

/** A file that no format of ours has read. */
export interface Unread {
  label: string;
  /** Its first bytes, one to a character. */
  start: string;
  file?: string;
  /** The path by which GDAL opens it, if it has one. */
  gdalPath?: string;
  /** True if its name or `--format` claims one of our formats, so that only a signature counts. */
  claimed: boolean;
}

/** The error for a file in a format that GDAL reads, with the command that converts it. */
export function foreignError(unread: Unread, files: Files): UsageError | undefined {
  const { label, start, file = "", gdalPath = "FILE", claimed } = unread;
  const extension = extname(file).toLowerCase();
  const signed = foreignBySignature(start);
  const named = FOREIGN.find(({ extensions }) => extensions.split(" ").includes(extension || "?"));
  // Several formats are HDF5 or SQLite within.
  const format = claimed ? signed : signed?.several ? named ?? signed : signed ?? named;
  if (!format && !claimed && ARCHIVE_NAME.test(file)) {
    return new UsageError(
      `${label} seems to be an archive that is not read, or a damaged one; only a file that is ` +
        "in one .gz or .zip is read, so unpack it first",
    );
  }
  if (!format) return undefined;
  // GDAL opens a SAGA grid by its samples, and takes a name with a dash for an option.
  const source = gdalPath.replace(/\.sgrd$/, ".sdat").replace(/^-/, "./-");
  const target = freeName(files, unread.gdalPath ? file : "map");
  const line = shellLine(["gdal_translate", ...format.several ? ["-sds"] : [], source, target]);
  const several = format.several ? ` (which numbers its outputs if there are several rasters)` : "";
  return new UsageError(
    `${label} is ${format.title}, which Drumlin does not read; convert it to ` +
      `${fileLabel(target)} with GDAL${several}: ${line}`,
  );
}

/** A name in the current folder that the command would not replace. */
function freeName(files: Files, file: string): string {
  const name = basename(file);
  const stem = name.slice(0, name.length - extname(name).length).replace(/^-+/, "") || "map";
  for (let k = 1;; k++) {
    const target = `${stem}${k > 1 ? `-${k}` : ""}.tif`;
    if (files.refusal("look", target) || !files.stat(target)) return target;
  }
}
