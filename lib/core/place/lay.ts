import type { Tools } from "../definition.ts";
import { type Field, indexOf } from "../field.ts";
import type { Mapping } from "./mapping.ts";

/**
 * Fills `out`, which is in shared memory, with heights from another grid. `source` is in shared
 * memory too, and covers `mapping.sourceRegion(out)`. A cell is a hole if the one under its centre
 * is, or is off that grid. Cells that line up keep their heights to the bit.
 */
export function layInto(out: Field, source: Field, mapping: Mapping, _tools: Tools): Promise<void> {
  const { width, height } = mapping.from;
  for (let y = out.y, k = 0; y < out.y + out.height; y++) {
    for (let x = out.x; x < out.x + out.width; x++, k++) {
      const [i, j] = mapping.pointAt(x + 0.5, y + 0.5).map(Math.floor);
      const inside = i >= 0 && j >= 0 && i < width && j < height;
      out.data[k] = inside ? source.data[indexOf(source, i, j)] : NaN;
    }
  }
  return Promise.resolve();
}
