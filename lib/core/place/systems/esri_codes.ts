// @ts-ignore: the package has no types.
import codes from "npm:@esri/proj-codes@3.8.0";

/** A row of the table. A projected system has the code of its degrees in `gcsWkid`. */
export interface Row {
  latestWkid: number;
  gcsWkid?: number;
  wkt: string;
}

/** The row of an EPSG or Esri code. */
export const lookup: (code: number) => Row | undefined = codes.lookup;
