// From what a file says of its system to a definition.

import { citedText, type Crs } from "../../georeference.ts";
import { definitionInList } from "./arcinfo.ts";
import { definitionOfCode } from "./codes.ts";
import { type Definition, normalised, Unknown } from "./definition.ts";
import { definitionInKeys } from "./keys.ts";
import { definitionInText } from "./text.ts";

/** A definition, the reason why there is none, or nothing for a local system. */
export type Resolved = Definition | Unknown | undefined;

const resolved = new WeakMap<Crs, Promise<Resolved>>();

/** Works out what a system is. */
export function resolve(crs: Crs): Promise<Resolved> {
  if (!resolved.has(crs)) resolved.set(crs, firstReading(crs));
  return resolved.get(crs)!;
}

/** A system's definition, if it has one that is known. */
export async function definitionOf(crs: Crs | undefined): Promise<Definition | undefined> {
  const found = crs && await resolve(crs);
  return found instanceof Unknown ? undefined : found;
}

async function firstReading(crs: Crs): Promise<Resolved> {
  let reason: Unknown | undefined;
  for (const read of readingsOf(crs)) {
    try {
      const definition = await read();
      if (!definition) continue;
      if ((definition.method === "longlat") === crs.geographic) return normalised(definition);
      throw new Unknown(`its coordinates are ${crs.geographic ? "" : "not "}said to be degrees`);
    } catch (error) {
      if (!(error instanceof Unknown)) throw error;
      reason ??= error;
    }
  }
  return reason;
}

/** A text comes before its code, as it needs no table. */
function* readingsOf(crs: Crs): Generator<() => Definition | Promise<Definition | undefined>> {
  const { epsg, keys = {}, unit = 1 } = crs, text = citedText(keys);
  // Files spell Web Mercator in ways that are wrong when taken at their word.
  if (text && epsg !== 3857) {
    yield () => text.includes("[") ? definitionInText(text) : definitionInList(text, unit);
  }
  if (epsg) {
    // A GeoTIFF may pair a code with another unit.
    const stated = crs.geographic ? crs.unit : 3076 in keys && unit;
    yield async () => ({ ...await definitionOfCode(epsg), ...(stated && { unit: stated }) });
  }
  const spelledOut = 2057 in keys || 3075 in keys;
  if (spelledOut || !(epsg || text)) yield () => definitionInKeys(crs);
}
