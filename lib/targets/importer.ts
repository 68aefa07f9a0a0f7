import { UsageError } from "../errors.ts";
import type { Input, Tools } from "../model/definition.ts";
import type { Grid, Pair } from "../model/grid.ts";
import { kebabCase, listOf } from "../text.ts";
import type { Settings, TargetName } from "./target.ts";
import { TARGETS } from "./targets.ts";

/** What a game engine makes of one file that `write` saves. */
export interface Importer {
  readonly title: string;
  /** False if it takes the file only as an image, such as a mask, or not at all. */
  readonly takesHeights: boolean;
  /** Adds the options that the engine needs. */
  complete<O extends object>(options: O): O;
  /** Says what to type in its dialog, given the heights of the lowest and highest sample. */
  report(grid: Grid, range: Pair, note: Tools["note"]): void;
}

/** Refuses a file from which the engine would get the wrong heights, or none. */
export function importerOf(engine: TargetName, format: string, input: Input): Importer {
  const { title, formats, traps, settings } = TARGETS[engine];
  const needs = formats[format];
  const advice = `write ${listOf(Object.keys(formats).map((name) => `.${name}`))} for a heightmap`;
  // Relative heights may be a mask, which any image serves.
  if (traps[format] && !input.relative) {
    throw new UsageError(`${title} ${traps[format]}; ${advice}`);
  }
  return {
    title,
    takesHeights: needs !== undefined,
    complete(options) {
      for (const [name, value] of Object.entries(options)) {
        if (value === undefined || needs?.[name] === undefined || needs[name] === value) continue;
        throw new UsageError(
          `${kebabCase(name)} must be ${needs[name]} for ${title}, got ${value}`,
        );
      }
      return { ...options, ...needs };
    },
    report(grid, [low, high], note) {
      if (!needs) {
        return note(`${title} ${traps[format] ?? `does not import ${format}`}, so ${advice}`);
      }
      const metresPerUnit = input.metresPerUnit();
      // No dialog takes a height of 0. Every sample of a level map is the lowest, so any will do.
      const range: Pair = [low * metresPerUnit, (high > low ? high : low + 1) * metresPerUnit];
      const values = rounded(settings({ format, grid, whole: input.grid, range, metresPerUnit }));
      const fields = Object.entries(values).map(([name, value]) =>
        `${kebabCase(name).replaceAll("-", " ")} = ${[value].flat().join(" ")}`
      );
      note(`in ${title}: ${fields.join(", ")}`, { engine, import: values });
      if (input.grid.cellAssumed) note("took a cell as 1 m (set it with read --cell)");
    },
  };
}

/** Engines hold these as float32, which has seven digits. */
function rounded(settings: Settings): Settings {
  return JSON.parse(
    JSON.stringify(settings),
    (_, value) => typeof value === "number" ? Number(value.toPrecision(8)) : value,
  );
}
