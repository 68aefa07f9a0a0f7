import type { Input, Tag, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { type Grid, wholeOf } from "../../core/grid.ts";
import { chance } from "../../core/hash.ts";
import { sharedBuffer } from "../../core/portable.ts";
import type { Feature } from "../../core/shapes/feature.ts";
import { figure } from "../../core/text.ts";
import { lazy } from "../../core/lazy.ts";
import { CRESTS, isDrawn, loadDrawn } from "./drawn.ts";
import { COARSE, type Layers } from "./layers.ts";
import { blockSide, isDetail, steepShare } from "./margins.ts";
import { hardnessOn, type LevelInputs, patchOf, trimmed } from "./patch.ts";
import { ownGridOf, sampled } from "./sampling.ts";
import { type Erosion, POINTS_PER_VALLEY, type StyleName, STYLES } from "./settings.ts";
import { erodePatch, PATCH_BYTES } from "./solve.ts";
import { isWhole, levelOf, pyramidOf, type Survey, surveyOf } from "./survey.ts";
import { withWarmUp } from "./warm_up.ts";

/** What a user asks of `erode`. */
export interface Request {
  readonly style: StyleName;
  readonly amount: number;
  readonly sediment: number;
  readonly gullies: number;
  readonly spacing?: number;
  readonly seaLevel?: number;
  readonly maxSlope?: number;
  readonly strata?: number;
  readonly bedding?: number;
  readonly dip?: number;
  readonly dipDirection?: number;
  readonly hardness?: Input;
  readonly lakes?: readonly Feature[];
}

/** How a world is eroded, as plain data from which any region can be made. */
export interface ErosionPlan {
  readonly erosion: Erosion;
  /** The grids that it is eroded on, coarsest first. The last is that of the result. */
  readonly levels: readonly Grid[];
  /** The finest level that was eroded in one piece, if any, and the result. */
  readonly solved?: { readonly level: number; readonly layers: Layers };
  /** The most bytes of eroded blocks that are kept for later regions. */
  readonly keptBytes: number;
}

/** A level of up to this many points stays in one piece, where its rivers cut deeper into lowland. */
const LEAST_FOR_BLOCKS = 600 ** 2;

/** The share of a level's ground that may be steep, if it is cut into blocks by choice. */
const MOST_STEEP = 0.05;

/** Where blocks will follow, the workers warm up on the first level with more points than this. */
const BEFORE_WARM_UP = 150 ** 2;

const MOST_KEPT = 2 ** 28, KEPT_IF_ENDLESS = 2 ** 26;

/** The plan of an `erode`, for the selectors that follow it. */
export const EROSION: Tag<ErosionPlan> = { name: "erosion" };

/** Measures a world, and erodes those of its levels that can be held whole. */
export async function planErosion(
  input: Input,
  request: Request,
  seed: number,
  tools: Tools,
): Promise<ErosionPlan> {
  const own = ownGridOf(input), pyramid = await pyramidOf(input, tools);
  const memo = input.memo("survey", (): { found?: Survey } => ({}));
  const survey = memo.found ??= await surveyOf(input, pyramid, tools);
  const step = Math.sqrt(own.cell[0] * own.cell[1]);
  const side = own.endless
    ? Infinity
    : step * Math.max(Math.sqrt(own.width * own.height), Math.max(own.width, own.height) / 4);
  const asked = request.spacing ?? Math.min(side / 8, 1.25 * survey.hills || step);
  const spacing = Math.max(step / 16, Math.min(side, asked));
  const top = Math.ceil(Math.log2(spacing / POINTS_PER_VALLEY / step) - 1e-9);
  const numbers = levelsTo(input.grid, own, top, request.amount);
  const levels = [...numbers.map((n) => levelOf(own, n)), plain(input.grid)];
  const lakes = !isWhole(levels[0]);
  const settings = settingsOf(request, survey, {
    seed,
    spacing,
    lakes,
    cell: Math.min(...own.cell),
    input,
  });
  const kept = request.lakes?.length
    ? await (await lazy<typeof import("./kept_lakes.ts")>("lib/algorithms/erosion/kept_lakes.ts"))
      .keptLakesOf(input, request.lakes, settings, tools)
    : undefined;
  const crests = input.history(CRESTS).flatMap((built) => built ?? []);
  const erosion = { ...settings, ...kept && { kept }, ...crests.length > 0 && { crests } };
  if (isDrawn(erosion)) await loadDrawn();

  if (request.seaLevel! >= survey.highest) {
    tools.note(`all the ground lies under the sea, as it reaches only ${figure(survey.highest)}`);
  }

  let solved: ErosionPlan["solved"];
  const lastSolved = () => solved && { grid: levels[solved.level], layers: solved.layers };
  /** Goes on with the levels in one piece, as far as they have at most so many points. */
  async function erodeWhole(points: number): Promise<void> {
    for (let level = solved ? solved.level + 1 : 0; level < levels.length; level++) {
      const grid = levels[level], coarser = lastSolved();
      if (grid.width * grid.height > points) break;
      if (!isWhole(grid) || !isWhole(input.grid) && suitsBlocks(grid, erosion, coarser)) break;
      const whole = wholeOf(grid), last = level === levels.length - 1;
      const held = tools.hold(
        PATCH_BYTES * grid.width * grid.height,
        `it erodes ${grid.width} × ${grid.height} points at once`,
      );
      const heights: Field = last
        ? await sampled(input, grid, whole, tools, { lowest: false })
        : pyramid.get(numbers[level]) ?? await sampled(input, grid, whole, tools);
      const hardness = await hardnessOn(request.hardness, grid, whole, tools);
      const passes = erodePatch(
        patchOf({ erosion, grid, last, masks: true, heights, hardness, coarser }, whole, true),
      );
      let pass = passes.next();
      for (; !pass.done; pass = passes.next()) await tools.breathe();
      solved = {
        level,
        layers: trimmed(pass.value, whole, (length) => new Float32Array(sharedBuffer(4 * length))),
      };
      held.dispose();
    }
  }
  await erodeWhole(BEFORE_WARM_UP);
  const next = solved ? solved.level + 1 : 0, heights = pyramid.get(numbers[next]);
  if (solved && heights && !isWhole(input.grid)) {
    const sample = { erosion: settings, grid: levels[next], heights, coarser: lastSolved() };
    await withWarmUp(sample, tools, () => erodeWhole(Infinity));
  } else await erodeWhole(Infinity);
  const keptBytes = keptBytesOf(levels.slice(solved ? solved.level + 1 : 0), tools.room());
  tools.hold(keptBytes, "it keeps the blocks that it has eroded");
  return { erosion, levels, solved, keptBytes };
}

/**
 * Whether a level that could be eroded in one piece comes out as well in blocks, which threads can
 * share. Steep ground does not: in blocks a long slope cannot slide as a whole, and is left in facets.
 * Nor do smooth slopes, where the small streams that blocks are handed would stay as scratches.
 */
function suitsBlocks(grid: Grid, erosion: Erosion, coarser: LevelInputs["coarser"]): boolean {
  const isSmooth = erosion.style.branching < STYLES.fluvial.branching || erosion.gullies < 0.5;
  return !isSmooth && grid.width * grid.height > LEAST_FOR_BLOCKS && isDetail(grid, erosion) &&
    coarser !== undefined && steepShare(coarser.layers, coarser, erosion) < MOST_STEEP;
}

/**
 * The room for the blocks of some levels. With fewer than ten for each, a block's coarser ones are
 * gone before its neighbour needs them, and the work multiplies with every level.
 */
function keptBytesOf(levels: readonly Grid[], room: number): number {
  if (levels.length === 0) return 0;
  const block = 4 * Object.keys(COARSE).length * blockSide(levels[0]) ** 2;
  const most = levels[0].endless ? KEPT_IF_ENDLESS : MOST_KEPT;
  return Math.max(10 * levels.length * block, Math.min(most, Math.floor(room / 4)));
}

/** The numbers of the levels from `top` down that are coarser than a grid. */
function levelsTo(grid: Grid, own: Grid, top: number, amount: number): number[] {
  const numbers = [];
  for (let n = top; 2 ** n * own.cell[0] > 1.4 * grid.cell[0]; n--) numbers.push(n);
  if (amount > 0 || isWhole(grid)) return amount > 0 ? numbers : [];
  // To drain hollows and no more, the finest level that sees the whole map is enough.
  return numbers.slice(Math.max(0, numbers.findLastIndex((n) => isWhole(levelOf(own, n)))));
}

/** A grid with no more than erosion needs of it. */
function plain({ width, height, cell, endless, lod }: Grid): Grid {
  return endless ? { width, height, cell, endless, lod } : { width, height, cell };
}

function settingsOf(
  request: Request,
  { hills, slope, mean, lowest, highest, atLowest }: Survey,
  { seed, spacing, lakes, cell, input }: {
    seed: number;
    spacing: number;
    lakes: boolean;
    cell: number;
    input: Input;
  },
): Erosion {
  const { sediment, gullies } = request,
    amount = slope > 0 ? request.amount : 0,
    style = STYLES[request.style];
  const metres = input.metresPerUnit(), relief = hills * slope / 2 || 1;
  const slopeOf = (degrees: number) => Math.tan(degrees * Math.PI / 180) / metres;
  const dip = request.dip === undefined ? style.dip * slope : slopeOf(request.dip);
  const direction = (request.dipDirection ?? 360 * chance(seed, -9)) * Math.PI / 180;
  const given = Math.fround(request.seaLevel ?? (atLowest >= 0.01 ? lowest : -Infinity));
  // Ground that is level all over has nowhere to drain, so it all counts as sea.
  const sea = slope === 0
    ? Infinity
    : request.seaLevel === undefined || given >= lowest || lakes
    ? given
    : -Infinity;
  const magnitude = Math.max(-lowest, highest, highest - lowest);
  // A river has to fall by enough for float32 to show it, if the relief has room for that.
  const visible = Math.min(16 * 2 ** -23 * magnitude / cell, slope / 20);
  const shapesBeds = (request.bedding ?? request.dip ?? request.dipDirection) !== undefined;
  return {
    style,
    amount,
    weathering: Math.min(1, 2 * amount),
    sediment,
    gullies,
    seed,
    spacing,
    slope,
    mean,
    relief,
    downDip: [Math.fround(Math.sin(direction)), Math.fround(-Math.cos(direction))],
    sea,
    strata: request.strata ?? Math.max(style.strata, shapesBeds ? 0.7 : 0),
    bedding: request.bedding === undefined ? style.bedding * relief : request.bedding / metres,
    dip: Math.fround(dip),
    steepest: Math.fround(slopeOf(request.maxSlope ?? style.maxSlope)),
    grade: amount > 0 ? Math.max(slope / 500, visible) : visible,
    floor: sea >= lowest
      ? Math.fround(sea + Math.max(Math.abs(sea), highest - lowest) * 2 ** -22)
      : lowest,
    top: highest,
    lakeDepth: lakes ? relief / 2 : Infinity,
  };
}
