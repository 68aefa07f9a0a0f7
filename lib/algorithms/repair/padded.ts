import { copyRegion, type Field } from "../../core/field.ts";
import { intersection, type Region } from "../../core/grid.ts";

/** A region with a margin around it, which may run off the map. */
export function widened({ x, y, width, height }: Region, margin: number): Region {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** A field of holes. */
export function holesOver({ x, y, width, height }: Region): Field {
  return { x, y, width, height, data: new Float32Array(width * height).fill(NaN) };
}

/** A copy of a region, with holes where the field ends, so that edges need no code of their own. */
export function padded(field: Field, region: Region): Field {
  const copy = holesOver(region);
  copyRegion(copy, field, intersection(field, region));
  return copy;
}
