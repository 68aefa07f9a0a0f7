import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { scratchBytes } from "../../../lib/core/scratch.ts";

/** Gives a field in the same memory for the same number. It is not cleared. */
export type SpareField = (number: number, region: Region) => Field;

/** Makes some spare fields, which take memory when they are first asked for. */
export function scratchFields(): SpareField {
  const kept: ReturnType<typeof scratchBytes>[] = [];
  return (number, { x, y, width, height }) => {
    const { buffer } = (kept[number] ??= scratchBytes())(4 * width * height);
    return { x, y, width, height, data: new Float32Array(buffer, 0, width * height) };
  };
}
