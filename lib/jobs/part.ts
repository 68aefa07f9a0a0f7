import { extname } from "../core/path.ts";
import { blame } from "../core/errors.ts";
import { lazy } from "../core/lazy.ts";
import type { Staging } from "../io/files/staging.ts";
import { removeStale } from "../io/files/stale.ts";
import type { Beside } from "../core/definition.ts";
import type { Region } from "../core/grid.ts";
import type { Part } from "../core/spec.ts";
import type { Step } from "../engine/step.ts";

/** The part of an output that goes in a file: the whole map, or a tile. */
export function partOf(step: Step, area: Region, file: string, staging: Staging): Part {
  const { node, report } = step;
  const beside = (path: string, action: (beside: Beside) => void | Promise<void>, last = false) =>
    staging.beside(path, async (beside) => {
      try {
        await action(beside);
      } catch (error) {
        throw blame(node.name, error);
      }
    }, { last });
  return {
    area,
    file,
    async save(content, path = file) {
      await staging.save(path, content);
      beside(path, async (beside) => {
        for (const ending of await removeOutdated(path, beside, step.fromFile ? undefined : area)) {
          const note = `removed the ${ending} of the old file`;
          if (!report.notes.includes(note)) report.notes.push(note);
        }
      }, true);
    },
    beside: (action) => beside(file, action),
  };
}

/** Removes the companions of the file that an output replaces, and gives their endings. */
export async function removeOutdated(
  file: string,
  beside: Beside,
  generated?: Region,
): Promise<string[]> {
  const { files } = beside, endings = removeStale(file, beside);
  // The companions of a file that has been deleted may be left too.
  if (endings.length === 0 && (file === "-" || files.peek(file)?.kind !== "file")) return endings;
  const { outdatedBy } = await lazy<typeof import("../io/formats/outdated.ts")>(
    "lib/io/formats/outdated.ts",
  );
  for (const path of await outdatedBy(files, file, generated)) {
    if (!beside.isFree(path)) continue;
    beside.remove(path);
    endings.push(extname(path));
  }
  return endings;
}
