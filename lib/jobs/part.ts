import { blame } from "../core/errors.ts";
import type { Staging } from "../io/files/staging.ts";
import { removeStale } from "../io/files/stale.ts";
import type { Beside } from "../core/definition.ts";
import type { Region } from "../core/grid.ts";
import type { Part } from "../core/spec.ts";
import type { Step } from "../engine/step.ts";

/** The part of an output that goes in a file: the whole map, or a tile. */
export function partOf({ node, report }: Step, area: Region, file: string, staging: Staging): Part {
  const beside = (path: string, action: (beside: Beside) => void | Promise<void>) =>
    staging.beside(path, async (beside) => {
      try {
        await action(beside);
      } catch (error) {
        throw blame(node.name, error);
      }
    });
  return {
    area,
    file,
    async save(content, path = file) {
      await staging.save(path, content);
      beside(path, (beside) => {
        for (const ending of removeStale(path, beside)) {
          const note = `removed the ${ending} of the old file`;
          if (!report.notes.includes(note)) report.notes.push(note);
        }
      });
    },
    beside: (action) => beside(file, action),
  };
}
