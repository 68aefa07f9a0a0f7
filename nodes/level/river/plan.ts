// Works out everything that needs a whole river, so that the kernel only measures distances.

import { ease } from "../../../lib/algorithms/ease.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { HEIGHT, type MadeLine, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { distancesAlong } from "../../../lib/core/shapes/path.ts";
import { columnOf, type Course, directionAt, mouthOf } from "./course.ts";
import { banksOf, type Levels, levelsOf, lowerTo, type Stations } from "./levels.ts";
import { FAR_ABOVE, type Parts, partsOf, sectionOf } from "./section.ts";
import { spillHeights } from "./spill.ts";
import { surveyAll } from "./survey.ts";
import { type Chains, chainsOf, middlesOf, settle, type Thalweg } from "./thalweg.ts";
import { carve, type Section } from "./valley.ts";

/** What the options ask for. */
export interface Design {
  /** The depth in metres of a channel that has this width. */
  depthOf(width: number, course: Course): number;
  /** The sea's height in the input's unit, or −Infinity. */
  sea: number;
  drain: boolean;
  seed: number;
}

/** A river as it has been planned. */
export interface River extends Stations, Levels {
  course: Course;
  /** The station at which it reaches the sea, or else its last. */
  mouth: number;
  /** If it ends in a closed hollow, the height in metres at which that spills. */
  rim?: number;
}

/** The widths over which a channel fades out in the sea. */
const FADE = 4;

/** Where the ground is measured to each side, in widths. */
const BANK = 0.9;

/** Rivers and lakes lower each other in turn, at most this often. The thalweg settles the rest. */
const ROUNDS = 8;

/** A lake may spill this share of the channel's depth below its level. */
const LEAK = 0.15;

/** A mouth lies in a closed hollow if water would stand this many depths above the river's. */
const DAMMED = 2;

export async function planRivers(
  courses: readonly Course[],
  design: Design,
  input: Input,
  tools: Pick<Tools, "breathe" | "hold">,
): Promise<{ rivers: River[]; section: Section; thalweg: Thalweg }> {
  const { depthOf, sea, drain } = design, { grid } = input, { breathe } = tools;
  const unit = input.metresPerUnit(), paths = courses.map(({ path }) => path);
  const chains = await chainsOf(paths, grid, breathe);
  const sides = [];
  for (const path of paths) sides.push(beside(path, -BANK), beside(path, BANK)), await breathe();
  const [cells, ...measured] = await surveyAll([middlesOf(chains, grid), ...sides], input, breathe);
  const grounds = paths.map((_, k) =>
    measured[2 * k].map((left, n) => lower(left, measured[2 * k + 1][n]))
  );
  chains.places.forEach((place, link) => {
    const ground = grounds[chains.rivers[link]], n = Math.floor(place);
    ground[n] = lower(ground[n], cells[link]);
  });
  const spills = drain ? [] : await spillHeights(paths, input, sea, tools), rivers: River[] = [];
  for (const [k, course] of courses.entries()) {
    await breathe();
    const widths = columnOf(course.path, WIDTH), ground = grounds[k];
    // Its meanders may have missed the little ground that there was.
    if (ground.every(Number.isNaN)) ground.set(course.ground);
    const stations = {
      along: distancesAlong(course.path),
      widths: widths.map((width) => Math.max(width, Math.min(...input.ownCell))),
      depths: widths.map((width) => depthOf(width, course)),
      ground,
      spills: spills[k]?.map((height) => height * unit) ?? ground,
    };
    const banks = banksOf(stations, sea * unit);
    await breathe();
    const levels = levelsOf(stations, banks, sea * unit);
    rivers.push({ ...stations, ...levels, course, mouth: mouthOf(ground, sea * unit) });
  }
  let section: Section;
  const parts = new Map<River, Parts>();
  for (let round = 1;; round++) {
    await meet(rivers, chains, sea * unit, breathe);
    for (const river of rivers) {
      // Only a river that has new levels, as a second fade would cut its channel short.
      if (parts.get(river)?.bed === river.bed) continue;
      fadeOut(river), parts.set(river, await partsOf(river, input, breathe));
    }
    section = await sectionOf([...parts.values()], input, breathe);
    if (round === ROUNDS || !await lowerLakes(rivers, section, design, input, tools)) break;
  }

  await findRims(rivers, design, input, tools);

  const heights = new Float32Array(cells.length), standing = new Uint8Array(cells.length);
  chains.places.forEach((place, link) => {
    const river = rivers[chains.rivers[link]], n = Math.floor(place), next = Math.ceil(place);
    const bed = river.bed[n] + (place - n) * (river.bed[next] - river.bed[n]);
    heights[link] = lower(bed, cells[link]) / unit;
    standing[link] = river.standing[n] | river.standing[next];
  });
  const thalweg = await settle(chains, heights, standing, breathe);
  return { rivers, thalweg, section };
}

/** A river's centre line as far as its mouth, with the height of its water. */
export function lineOf({ course: { path, name }, water, mouth }: River): MadeLine {
  const line = path.slice(0, STRIDE * Math.max(2, mouth + 1));
  for (let n = 0; STRIDE * n < line.length; n++) line[STRIDE * n + HEIGHT] = water[n];
  return { kind: "river", name, path: line };
}

/** Brings rivers to one level wherever they pass through the same cell. */
async function meet(rivers: River[], chains: Chains, sea: number, breathe: Tools["breathe"]) {
  const { cells, sorted, places } = chains, pairs: [River, number, River, number][] = [];
  const pair = (a: River, n: number, b: River, m: number) => pairs.push([a, n, b, m], [b, m, a, n]);
  for (let rank = 1; rank < sorted.length; rank++) {
    const a = sorted[rank - 1], b = sorted[rank];
    if (cells[a] !== cells[b]) continue;
    const first = rivers[chains.rivers[a]], second = rivers[chains.rivers[b]];
    // A line that only grazes the next cell comes straight back.
    if (first !== second || b - a > 4) {
      pair(first, Math.round(places[a]), second, Math.round(places[b]));
    }
  }
  const byCourse = new Map(rivers.map((river) => [river.course, river]));
  for (const river of rivers) {
    const { joins } = river.course;
    if (joins) pair(river, river.water.length - 1, byCourse.get(joins.course)!, joins.station);
  }
  for (let round = 0, lowered = true; lowered && round < ROUNDS; round++) {
    const limits = new Map<River, Float64Array>();
    for (const [k, [river, n, other, m]] of pairs.entries()) {
      if (k % 4096 === 0) await breathe();
      const own = limits.get(river) ?? limits.set(river, river.banks.slice()).get(river)!;
      own[n] = Math.min(own[n], river.banks[n] + other.water[m] - river.water[n]);
    }
    lowered = false;
    for (const [river, own] of limits) {
      await breathe();
      if (!lowerTo(river.banks, own, river.along)) continue;
      Object.assign(river, levelsOf(river, river.banks, sea)), lowered = true;
    }
  }
}

/**
 * A valley may open a lake's rim somewhere below its outlet. The lake, and so the outlet, must then
 * lie lower. Tells if any did.
 */
async function lowerLakes(
  rivers: River[],
  section: Section,
  { sea, seed }: Design,
  input: Input,
  tools: Pick<Tools, "breathe" | "hold">,
): Promise<boolean> {
  const unit = input.metresPerUnit(), { breathe } = tools;
  const lakes = rivers.map(({ course: { path }, standing, ground, water, depths }) =>
    path.map((value, at) => {
      const n = Math.floor(at / STRIDE);
      return standing[n] && water[n] > sea * unit && ground[n] < water[n] - depths[n] / 2
        ? value
        : NaN;
    })
  );
  const spills = await spillHeights(
    lakes,
    input,
    sea,
    tools,
    (heights, grid) =>
      carve(heights, { ...heights, data: heights.data.slice() }, section, grid, unit, seed),
  );
  let lowered = false;
  for (const [k, river] of rivers.entries()) {
    await breathe();
    const { banks, water, depths, along } = river;
    const limits = banks.map((bank, n) => {
      const leak = water[n] - spills[k][n] * unit;
      return leak > LEAK * depths[n] ? bank - 1.5 * leak : bank;
    });
    if (!lowerTo(banks, limits, along)) continue;
    Object.assign(river, levelsOf(river, banks, sea * unit)), lowered = true;
  }
  return lowered;
}

/** Sets the `rim` of each river whose water has no way on from its mouth. */
async function findRims(
  rivers: readonly River[],
  { sea, drain }: Design,
  input: Input,
  tools: Pick<Tools, "breathe" | "hold">,
): Promise<void> {
  const unit = input.metresPerUnit();
  const inland = rivers.filter(({ course, water }) => !course.joins && water.at(-1)! > sea * unit);
  const mouths = inland.map(({ course }) => course.path.subarray(-STRIDE));
  const found = drain ? await spillHeights(mouths, input, sea, tools) : undefined;
  for (const [k, river] of inland.entries()) {
    const rim = found ? found[k][0] * unit : river.spills.at(-1)!;
    if (rim > river.water.at(-1)! + DAMMED * river.depths.at(-1)!) river.rim = rim;
  }
}

/** Lifts the bed to the sea's surface past the mouth, where it then cuts nothing. */
function fadeOut({ along, widths, bed, water, standing, mouth }: River): void {
  for (let n = mouth + 1; n < bed.length; n++) {
    const kept = 1 - ease((along[n] - along[mouth]) / widths[mouth] / FADE);
    bed[n] = kept > 0 ? water[n] - kept * (water[n] - bed[n]) : FAR_ABOVE, standing[n] = 1;
  }
}

/** The line that lies some widths to one side. */
function beside(path: Float64Array, widths: number): Float64Array {
  const line = path.slice();
  for (let at = 0; at < path.length; at += STRIDE) {
    const [east, south] = directionAt(path, at / STRIDE), far = widths * path[at + WIDTH];
    line[at] -= far * south, line[at + 1] += far * east;
  }
  return line;
}

/** The lower of two heights, of which one may be NaN. */
function lower(a: number, b: number): number {
  return b < a || Number.isNaN(a) ? b : a;
}
