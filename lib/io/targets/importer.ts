import type { TargetName } from "../../core/world.ts";
import { UsageError } from "../../core/errors.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { type Pair, type Region, wholeOf } from "../../core/grid.ts";
import { kebabCase, listOf, quote } from "../../core/text.ts";
import type { ImportSettings, Written } from "./target.ts";
import { checkTileName, SIZES, TARGETS } from "./targets.ts";

/** What of `write`'s options matters to every engine. */
interface Asked {
  file?: string;
  range?: Pair;
}

/** The size of a file and, for a tile, its place in the map and the world's tile size. */
type Placed = Pick<Region, "width" | "height"> & Partial<Region> & { tileSize?: number };

/** What a game engine makes of one file that `write` saves. */
export interface Importer {
  readonly title: string;
  /** False if it takes the file only as an image, such as a mask, or not at all. */
  readonly takesHeights: boolean;
  /** Adds the options that the engine needs, and refuses a range that it cannot take. */
  complete<O extends Asked>(options: O): O;
  /** Says what to type in its dialog, given the heights of the lowest and highest sample. */
  report(file: Placed, range: Pair, note: Tools["note"]): void;
}

/** Refuses a format, an option or a name that an engine rules out, which needs no heights to tell. */
export function checkImport(
  engine: TargetName,
  format: string,
  options: Asked,
  relative?: boolean,
): Pick<Importer, "title" | "takesHeights"> {
  const { title } = SIZES[engine];
  const { formats, traps, anyExtension } = TARGETS[engine], needs = formats[format];
  // Relative heights may be a mask, which any image serves.
  if (traps[format] && relative === false) {
    throw new UsageError(`${title} ${traps[format]}; ${adviceFor(engine)}`);
  }
  if (!needs) return { title, takesHeights: false };
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || needs[name] === undefined || needs[name] === value) continue;
    throw new UsageError(`${kebabCase(name)} must be ${needs[name]} for ${title}, got ${value}`);
  }
  const extension = /\.(\w+)$/.exec(options.file ?? "")?.[1].toLowerCase();
  if (extension && !anyExtension && formats[extension] !== needs) {
    const fitting = Object.keys(formats).filter((name) => formats[name] === needs);
    throw new UsageError(
      `${title} goes by a file's extension, so the name must end in ` +
        `${extensionsOf(fitting)}, got ${quote(options.file)}`,
    );
  }
  checkTileName(engine, options.file);
  return { title, takesHeights: true };
}

/** Refuses a file from which the engine would get the wrong heights, or none. */
export function importerOf(engine: TargetName, format: string, input: Input): Importer {
  const { title } = SIZES[engine], { formats, traps, settings, exceptions } = TARGETS[engine];
  const needs = formats[format];
  let unit: number | undefined;
  const written = ({ x = 0, y = 0, width, height, tileSize }: Placed, [low, high]: Pair) => {
    const metresPerUnit = unit ??= input.metresPerUnit();
    const [bottom, top] = [low * metresPerUnit, high * metresPerUnit];
    // No dialog takes a height of 0. Every sample of a level map is the lowest, so any will do.
    const range: Pair = [bottom, top > bottom ? top : bottom + 1];
    const area = { x, y, width, height };
    return { format, whole: input.grid, area, tileSize, range, metresPerUnit } satisfies Written;
  };
  return {
    title,
    takesHeights: needs !== undefined,
    complete(options) {
      checkImport(engine, format, options, input.relative);
      if (needs) settings(written(wholeOf(input.grid), options.range ?? input.range));
      return { ...options, ...needs };
    },
    report(placed, range, note) {
      if (!needs) {
        return note(
          `${title} ${traps[format] ?? `does not import ${format}`}, so ${adviceFor(engine)}`,
        );
      }
      const file = written(placed, range), values = rounded(settings(file));
      const fields = Object.entries(values).map(([name, value]) =>
        `${kebabCase(name).replaceAll("-", " ")} = ${[value].flat().join(" ")}`
      );
      note(`in ${title}${whichTile(engine, file)}: ${fields.join(", ")}`, {
        engine,
        import: values,
      });
      const exception = exceptions?.(file);
      if (exception) note(exception);
      if (input.grid.cellAssumed) note("took a cell as 1 m (set it with read --cell)");
    },
  };
}

/** Names the tile that the values are for, unless the engine takes all the tiles in one import. */
function whichTile(engine: TargetName, { area, tileSize }: Written): string {
  const { overlap, sideAlong } = SIZES[engine].tiles;
  if (!tileSize || sideAlong) return "";
  return `, for tile ${[area.x, area.y].map((cells) => cells / (tileSize - overlap))}`;
}

function adviceFor(engine: TargetName): string {
  return `write ${extensionsOf(Object.keys(TARGETS[engine].formats))} for a heightmap`;
}

function extensionsOf(formats: string[]): string {
  return listOf(formats.map((name) => `.${name}`));
}

/** Engines hold these as float32, which has seven digits. */
function rounded(settings: ImportSettings): ImportSettings {
  return JSON.parse(
    JSON.stringify(settings),
    (_, value) => typeof value === "number" ? Number(value.toPrecision(8)) : value,
  );
}
