import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { reusedMemory } from "../../../lib/core/scratch.ts";

/** Fields of one region that follow each other in this thread's reused memory. They are not cleared. */
export function spareFields(count: number, { x, y, width, height }: Region): Field[] {
  const cells = width * height, memory = reusedMemory(4 * count * cells);
  return Array.from({ length: count }, (_, n) => {
    return { x, y, width, height, data: new Float32Array(memory, 4 * n * cells, cells) };
  });
}
