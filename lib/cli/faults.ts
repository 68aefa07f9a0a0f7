import type { Input, Tools } from "../core/definition.ts";
import { counted, figure } from "../core/text.ts";
import { findHoles } from "../algorithms/repair/holes.ts";
import { findSpikes } from "../algorithms/repair/spikes.ts";
import { findStep } from "../algorithms/repair/step.ts";

/** Something wrong with a map. */
export interface Fault {
  /** What is wrong. */
  kind: "spikes" | "levels" | "holes";
  /** How many cells or levels there are. */
  count: number;
  /** The same in words. */
  text: string;
  /** The step that mends it, with any option that it needs. */
  mend: string;
}

/** With no more levels than 8 bits have, terraces show. */
const FEW_LEVELS = 256;

/** What is wrong with a map, in the order in which to mend it. */
export async function faultsOf(input: Input, tools: Tools): Promise<Fault[]> {
  const faults: Fault[] = [];
  const quantisation = await findStep(input, tools);
  if (quantisation && quantisation.levels <= FEW_LEVELS) {
    const step = figure(quantisation.step, 3) + (input.relative ? "" : " m");
    const text = `only ${counted(quantisation.levels, "level")}, ${step} apart`;
    faults.push({ kind: "levels", count: quantisation.levels, text, mend: "destep" });
  }
  const { width } = input.grid;
  const { cells } = await findSpikes(input, tools);
  if (cells.length) {
    const first = `column ${cells[0] % width}, row ${Math.floor(cells[0] / width)}`;
    const text = `${counted(cells.length, "cell")} in spikes or pits, the first at ${first}`;
    faults.push({ kind: "spikes", count: cells.length, text, mend: "despike" });
  }
  const { holes, min } = await input.statistics();
  const { border, voidCells } = await findHoles(input, tools);
  // An empty border is no fault: there is no ground there to guess at.
  if (border && voidCells) {
    const text = `${counted(voidCells, "cell")} with no height, in inner voids`;
    faults.push({ kind: "holes", count: voidCells, text, mend: "fill-holes --voids-only" });
  } else if (!border && holes && !Number.isNaN(min)) {
    const text = `${counted(holes, "cell")} with no height`;
    faults.push({ kind: "holes", count: holes, text, mend: "fill-holes" });
  }
  return faults;
}
