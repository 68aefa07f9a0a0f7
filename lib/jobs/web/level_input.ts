// A zoom level as an output sees it. It is no step of the plan, as its heights are at hand.

import type { Input, Statistics, Tools } from "../../core/definition.ts";
import { copyRegion, type Field } from "../../core/field.ts";
import { type Grid, grow, type Region, squaresOf, wholeOf } from "../../core/grid.ts";
import { isPlainObject } from "../../core/options/option.ts";
import { resampleInto, sourceRegion } from "../../core/resample.ts";
import type { Memory } from "../../engine/memory.ts";
import { scan } from "../../engine/statistics.ts";
import type { Level } from "./level.ts";

/** The cells in a strip, unless its rows are longer. */
const STRIP_CELLS = 2 ** 21;

/** The side of the squares in which a level is shrunk to an overview. */
const SQUARE = 1024;

/** What all zooms of one terrain have in common, so that their colours and ranges agree. */
export interface Shared {
  /** The terrain on its own grid. */
  readonly original: Input;
  /** The lowest and highest height at the deepest zoom. */
  extremes?: Pick<Statistics, "min" | "max">;
  /** The figures that the output has found at the deepest zoom. */
  readonly findings: Map<string, unknown>;
}

type Reader = (out: Field) => void | Promise<void>;

const READERS = new WeakMap<Input, Reader>();

/** The input that a level is, on its own grid or one that differs only in what it states. */
export function inputOfLevel(
  level: Level,
  grid: Grid,
  shared: Shared,
  memory: Memory,
  tools: Tools,
): Input {
  const { cells, sum, min, max } = level.tally, holes = grid.width * grid.height - cells;
  const statistics = { ...shared.extremes ??= { min, max }, mean: sum / cells, holes };

  async function fieldOf(region: Region, read: Reader): Promise<Field> {
    const field = memory.takeField(region);
    await read(field);
    await tools.breathe();
    return field;
  }

  function inputOn(grid: Grid, read: Reader, known?: Statistics): Input {
    const own = new Map<string, unknown>();
    const input: Input = {
      ...shared.original,
      grid,
      holes: holes > 0,
      statistics: async () => known ??= { ...await scan(input, tools), ...shared.extremes },
      async once<T>(name: string, find: () => Promise<T>) {
        const holder = [own, shared.findings].find((findings) => findings.has(name));
        if (holder) return holder.get(name) as T;
        const value = await find();
        (holdsCells(value) ? own : shared.findings).set(name, value);
        return value;
      },
      async window(region, use) {
        const field = await fieldOf(region, read);
        try {
          return await use(field);
        } finally {
          memory.release(field.data.buffer);
        }
      },
      async *strips(
        { area = wholeOf(grid), reach = 0, rows: multiple = 1, first, beside = [] } = {},
      ) {
        const height = multiple * Math.ceil(STRIP_CELLS / area.width / multiple);
        const count = Math.ceil(area.height / height);
        for (let n = 0; n < count; n++) {
          const top = (first === "south" ? count - 1 - n : n) * height;
          const rows = { ...area, y: area.y + top, height: Math.min(height, area.height - top) };
          const region = grow(rows, [reach, reach], grid), fields: Field[] = [];
          try {
            for (const one of [input, ...beside]) {
              fields.push(await fieldOf(region, READERS.get(one)!));
            }
            yield { rows, field: fields[0], others: fields.slice(1) };
          } finally {
            for (const { data } of fields) memory.release(data.buffer);
          }
        }
      },
      async on(to) {
        const whole = wholeOf(to), all = { ...whole, data: new Float32Array(to.width * to.height) };
        for (const square of squaresOf(whole, Math.ceil(SQUARE * to.width / grid.width))) {
          const part = { ...square, data: new Float32Array(square.width * square.height) };
          await input.window(
            sourceRegion(square, grid, to),
            (field) => resampleInto(part, field, grid, to),
          );
          copyRegion(all, part, square);
        }
        return inputOn(to, (out) => copyRegion(out, all));
      },
    };
    READERS.set(input, read);
    return input;
  }
  return inputOn(grid, (out) => level.read(out), statistics);
}

/** Whether a finding has a value for each cell, as an overview does, and so is of one zoom only. */
function holdsCells(value: unknown): boolean {
  if (ArrayBuffer.isView(value)) return true;
  return (Array.isArray(value) || isPlainObject(value)) && Object.values(value).some(holdsCells);
}
