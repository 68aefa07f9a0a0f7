import { CRESTS } from "../../lib/algorithms/erosion/drawn.ts";
import { tagged } from "../../lib/core/definition.ts";
import { copyRegion, holdWithin, MAX_HEIGHT } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { choice, flag } from "../../lib/core/options/kinds.ts";
import { fraction, metres, seed } from "../../lib/core/options/numbers.ts";
import { counted, figure } from "../../lib/core/text.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";
import { buildForms } from "./raise/build.ts";
import { type Form, planForms } from "./raise/forms.ts";

/** Options for {@linkcode raise}. */
export interface RaiseOptions {
  /** Lines for ridges, points for peaks, and polygons for hills, plateaus and basins. */
  shapes: Shapes;
  /** The top's height above the ground; a negative one digs. Default: to suit the width. */
  height?: number;
  /** From foot to foot or, in a polygon, from its outline to its top. Default: to suit the shape. */
  width?: number;
  /** The cross-section. Default: basin if the height is negative, hill in a polygon, else ridge. */
  profile?: "ridge" | "hill" | "plateau" | "basin";
  /** Takes each height as the top's own, such as a summit at 600 m or a floor at -15 m. */
  absolute?: boolean;
  /** The strength of spurs, gullies and saddles. 0 gives the plain profile. */
  roughness?: number;
  /** Picks another random result. */
  seed?: number;
}

/** A ridge that is narrower than this many cells falls between them, and breaks into pieces. */
const LEAST_CELLS = 3;

/**
 * Raises ridges, peaks, hills and plateaus where shapes are drawn, or digs basins.
 *
 * @example
 * ```ts
 * import { build, noise, raise } from "../../mod.ts";
 * const ridge = raise(noise(), { shapes: [{ line: [[10, 20], [30, 26], [52, 44]] }], height: 8 });
 * await build(ridge, { size: 64 });
 * ```
 */
export const raise: Filter<RaiseOptions> = filter({
  name: "raise",
  url: import.meta.url,
  summary: "Raises ridges, peaks, hills and plateaus where shapes are drawn, or digs basins.",
  details: "A shape or a point may have its own `width` and `height`. Where shapes overlap, the " +
    "higher one counts. A polygon's landform lies wholly inside it. A plateau's top and a " +
    "basin's floor are level with `absolute`, where a ridge only raises the ground and a basin " +
    "only lowers it. Holes stay, and cells beyond the foot come out bit for bit.",
  options: {
    shapes: shapes(
      "Lines for ridges, points for peaks, and polygons for hills, plateaus and basins.",
      { required: true },
    ),
    height: metres(
      "The top's height above the ground; a negative one digs. Default: to suit the width.",
      { min: -MAX_HEIGHT, max: MAX_HEIGHT },
    ),
    width: metres(
      "From foot to foot or, in a polygon, from its outline to its top. Default: to suit the shape.",
      { above: 0 },
    ),
    profile: choice(
      "The cross-section. Default: basin if the height is negative, hill in a polygon, else ridge.",
      ["ridge", "hill", "plateau", "basin"],
    ),
    absolute: flag(
      "Takes each height as the top's own, such as a summit at 600 m or a floor at -15 m.",
    ),
    roughness: fraction("The strength of spurs, gullies and saddles. 0 gives the plain profile.", {
      default: 0.7,
    }),
    seed: seed(),
  },
  reportsChange: true,
  endless: true,
  async prepare({ input, options, breathe, note }) {
    const { shapes } = options, leastWidth = LEAST_CELLS * Math.max(...input.ownCell);
    const design = { ...options, leastWidth };
    const { plan, crests } = await planForms(shapes, design, input.grid, breathe);
    const narrow = shapes.filter((_, k) => plan.forms[k].widened);
    if (narrow.length > 0) {
      const which = narrow.length > 1 ? counted(narrow.length, "shape") : narrow[0].label;
      note(`widened ${which} to ${figure(leastWidth, 3)} m, the least that these cells can show`, {
        leastWidth,
      });
    }
    const metresPerUnit = plan.forms.length > 0 ? input.metresPerUnit() : 1;
    const cell = Math.min(...input.ownCell);
    const range = rangeOf(plan.forms, input.range, options.absolute, metresPerUnit);
    const tags = crests.length > 0 ? tagged(CRESTS, crests) : undefined;
    return { range, holes: input.holes, slow: true, tags, plan, metresPerUnit, cell };
  },
  kernel(out, { input, grid, seed, options: { absolute, roughness }, prepared }) {
    const { plan, metresPerUnit, cell, range } = prepared;
    copyRegion(out, input);
    buildForms(out, plan, { absolute, roughness, seed, metresPerUnit, cell }, grid);
    holdWithin(out.data, range);
  },
});

function rangeOf(forms: readonly Form[], ground: Pair, absolute: boolean, unit: number): Pair {
  let [bottom, top] = ground;
  for (const { profile, low, high } of forms) {
    if (!absolute || profile !== "ridge") {
      bottom = Math.min(bottom, low / unit + (absolute ? 0 : ground[0]));
    }
    if (!absolute || profile !== "basin") {
      top = Math.max(top, high / unit + (absolute ? 0 : ground[1]));
    }
  }
  return [bottom, top];
}
