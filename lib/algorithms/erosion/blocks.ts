// Levels that are too large to erode in one piece. Their blocks are fixed to the ground, and each
// is eroded alone with a margin, so a region is the same whatever else is built.

import type { Input, Tools } from "../../core/definition.ts";
import { DrumlinError } from "../../core/errors.ts";
import { copyRegion, type Field } from "../../core/field.ts";
import {
  between,
  covers,
  enclose,
  type Grid,
  intersection,
  type Region,
  squaresOf,
  wholeOf,
} from "../../core/grid.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { sharedBuffer } from "../../core/portable.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { isDrawn, loadDrawn } from "./drawn.ts";
import { COARSE, type Layers, planeOf, regionUnder } from "./layers.ts";
import { blockSide, MARGIN, scratchOf, withMargin, withOwnMargin } from "./margins.ts";
import {
  COARSE_MARGIN,
  copyLayers,
  hardnessOn,
  type LevelInputs,
  patchOf,
  trimmed,
} from "./patch.ts";
import { EROSION, type ErosionPlan } from "./plan.ts";
import { sampled } from "./sampling.ts";
import { withScratch } from "./scratch.ts";
import { erodePatch } from "./solve.ts";

/**
 * The whole blocks that a region touches. In an endless world, those of all levels but the last are
 * shifted by half a block. Then two blocks and their margins lie on two coarser ones, and not three.
 */
function blocksAround({ x, y, width, height }: Region, grid: Grid, last: boolean): Region {
  const side = blockSide(grid), shift = grid.endless && !last ? side / 2 : 0;
  const down = (at: number) => side * Math.floor((at - shift) / side) + shift;
  const all = between(down(x), down(y), down(x + width - 1) + side, down(y + height - 1) + side);
  return intersection(all, wholeOf(grid));
}

/** The cells of the input that a region of the result is made from. */
export function inputRegion(region: Region, { levels, solved }: ErosionPlan): Region {
  const last = levels.length - 1, grid = levels[last];
  // In an endless world, only the blocks that are not at hand ask for their ground.
  if (grid.endless) return { ...region, height: 0 };
  return solved?.level === last
    ? region
    : withMargin(blocksAround(region, grid, true), grid, last === 0);
}

/** About how far beyond a region `inputRegion` goes, for the engine to plan its strips by. */
export function reachOf({ levels, solved }: ErosionPlan): number {
  return solved?.level === levels.length - 1 ? 0 : MARGIN + blockSide(levels[0]) / 2;
}

/** Erodes a block for each row of the band. */
export const erodingBlocks: Kernel<LevelInputs & { blocks: Region[] }, Layers> = kernel(
  import.meta.url,
  ({ y }, { blocks, ...inputs }) =>
    withScratch(scratchOf(inputs.grid), () => {
      const region = withOwnMargin(blocks[y], inputs);
      const passes = erodePatch(patchOf(inputs, region, false));
      let pass = passes.next();
      for (; !pass.done; pass = passes.next()) checkCancelled();
      return trimmed(pass.value, blocks[y]);
    }),
  "blocks.erodingBlocks",
);

/** The same where there are crests or kept lakes. */
export const erodingDrawnBlocks: typeof erodingBlocks = Object.assign(
  kernel(import.meta.url, erodingBlocks.run, "blocks.erodingDrawnBlocks"),
  { load: loadDrawn },
);

/** What one region leaves for the next, and in an endless world for later jobs. */
interface Memo {
  /** Least recently used first. */
  readonly kept: Map<string, Layers>;
  /** Whether the blocks have the planes that `select-erosion` reads. */
  masks: boolean;
  turn: Promise<void>;
}

/**
 * Fills `out` with one of the `FINAL` planes of a step of `erode`. `known` is some of that step's
 * input, if the caller has it.
 */
export async function fillEroded(
  out: Field,
  plane: number,
  eroded: Input,
  tools: Tools,
  known?: Field,
): Promise<void> {
  const plan = eroded.tag(EROSION)!;
  const memo = eroded.memo(
    "blocks",
    (): Memo => ({ kept: new Map(), masks: false, turn: Promise.resolve() }),
  );
  // Jobs take turns, so that each finds the blocks that those before it have made.
  const done = memo.turn.then(() => {
    if (!memo.masks && eroded.jobHas("select-erosion")) {
      // Blocks that earlier jobs left have no wear or cover.
      memo.kept.clear();
      memo.masks = true;
    }
    return new Blocks(plan, eroded, memo, tools, known).each(
      plan.levels.length - 1,
      out,
      (layers) => {
        copyRegion(out, planeOf(layers, plane), intersection(out, layers));
      },
    );
  });
  memo.turn = done.catch(() => {});
  await done;
}

class Blocks {
  readonly #plan: ErosionPlan;
  readonly #eroded: Input;
  readonly #kept: Map<string, Layers>;
  readonly #masks: boolean;
  readonly #tools: Tools;
  readonly #known?: Field;
  readonly #room: number;

  constructor(
    plan: ErosionPlan,
    eroded: Input,
    { kept, masks }: Memo,
    tools: Tools,
    known?: Field,
  ) {
    this.#plan = plan;
    this.#eroded = eroded;
    this.#kept = kept;
    this.#masks = masks;
    this.#tools = tools;
    this.#known = known;
    this.#room = tools.room();
  }

  /** Passes `use` some layers after another, which together cover a region of a level. */
  async each(level: number, region: Region, use: (layers: Layers) => void): Promise<void> {
    const { levels, solved } = this.#plan, grid = levels[level], side = blockSide(grid);
    if (solved?.level === level) return use(solved.layers);
    // A batch takes under 100 bytes for each point, on this level and the coarser ones together.
    const across = Math.min(8, Math.max(2, Math.floor(Math.sqrt(this.#room / 150) / side)));
    const last = level === levels.length - 1;
    const keyOf = ({ x, y }: Region) => `${grid.cell[0]} ${last} ${x} ${y}`;
    for (const batch of squaresOf(blocksAround(region, grid, last), across * side)) {
      const missing = [];
      for (const block of squaresOf(batch, side)) {
        const layers = this.#kept.get(keyOf(block));
        if (layers) use(this.#keep(keyOf(block), layers));
        else missing.push(block);
      }
      if (missing.length === 0) continue;
      for (const layers of await this.#erode(level, missing)) {
        use(this.#keep(keyOf(layers), layers));
      }
      this.#forget();
    }
  }

  async #erode(level: number, blocks: Region[]): Promise<Layers[]> {
    const { erosion, levels } = this.#plan, grid = levels[level], tools = this.#tools;
    const region = withMargin(blocks.reduce(enclose), grid, level === 0);
    const last = level === levels.length - 1, known = last ? this.#known : undefined;
    const coarser = level > 0 ? await this.#under(level, region) : undefined;
    const heights = known && covers(known, region) ? known : shared(
      await sampled(this.#eroded.upstream("input")!, grid, region, tools, { lowest: !last }),
    );
    if (erosion.slope === 0 && heights.data.some((height) => Math.abs(height - erosion.top) > 0)) {
      throw new DrumlinError(
        "it found only level ground in its samples of this world, so it cannot size its valleys. " +
          "Crop the world to the land first",
      );
    }
    const masks = this.#masks;
    const hard = await hardnessOn(this.#eroded.upstream("hardness"), grid, region, tools);
    return await tools.parallel(
      isDrawn(erosion) ? erodingDrawnBlocks : erodingBlocks,
      // Threads are counted by cells, and any block is worth one.
      { x: 0, y: 0, width: 2 ** 18, height: blocks.length },
      { erosion, grid, last, masks, heights, hardness: hard && shared(hard), coarser, blocks },
      { rows: 1, scratch: scratchOf(grid) },
    );
  }

  /** The next coarser level under a region. */
  async #under(level: number, region: Region): Promise<LevelInputs["coarser"]> {
    const { levels } = this.#plan, grid = levels[level - 1];
    const under = regionUnder(region, levels[level], grid, COARSE_MARGIN);
    const length = Object.keys(COARSE).length * under.width * under.height;
    const layers = { ...under, planes: new Float32Array(sharedBuffer(4 * length)) };
    await this.each(level - 1, under, (part) => copyLayers(layers, part));
    return { grid, layers };
  }

  #keep(key: string, layers: Layers): Layers {
    this.#kept.delete(key);
    this.#kept.set(key, layers);
    return layers;
  }

  #forget(): void {
    let bytes = [...this.#kept.values()].reduce((sum, { planes }) => sum + planes.byteLength, 0);
    for (const [key, { planes }] of this.#kept) {
      if (bytes <= this.#plan.keptBytes) break;
      bytes -= planes.byteLength;
      this.#kept.delete(key);
    }
  }
}

function shared(field: Field): Field {
  const data = new Float32Array(sharedBuffer(field.data.byteLength));
  data.set(field.data);
  return { ...field, data };
}
