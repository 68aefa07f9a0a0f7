// Chooses the layers of a still, and where a stack of them stands.

import { waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { counted } from "../../../lib/core/text.ts";
import { countCuts, cutsOf, type Cutting, showsRidges } from "../../../lib/render/art/cuts.ts";
import { ridgesBehind } from "../../../lib/render/art/layers.ts";
import { STACK_LINES } from "../../../lib/render/art/styles/stack.ts";
import { noteIdleSea } from "../../../lib/render/span.ts";

/** Enough rows for a terrain that is not made of ridges to read as one surface. */
const SURFACE_LAYERS = 96;

/** Few enough for a pen to draw the marks of `trace` and `flow` between them. */
const PLOTTED_LAYERS = 24;

/** A plot's page has this many widths of the pen for each layer, or their lines would run together. */
const PENS_A_LAYER = 5;

/**
 * The heights of a still's layers, from far to near. Ridges that are too few for a stack go on past the
 * map's south edge, unless something that is `fitted` to the map is drawn with them. The page of a
 * plot is `pensDown` widths of its pen high.
 */
export async function stillLayers(
  input: Input,
  cutting: Cutting,
  { asked, fitted, pensDown }: { asked?: number; fitted: boolean; pensDown?: number },
  tools: Tools,
): Promise<Float32Array[]> {
  const { view, style, water } = cutting, stack = style === "stack";
  const level = waterLevelOf(input, cutting), ridges = ridgesBehind(input);
  const own = ridges?.layers ?? Infinity;
  if (level) await noteIdleSea(input, level.sea, tools.note);
  const most = stack
    ? STACK_LINES
    : pensDown && style !== "lines"
    ? PLOTTED_LAYERS
    : SURFACE_LAYERS;
  const usual = Math.min(most, Math.floor((pensDown ?? Infinity) / PENS_A_LAYER));
  const count = countCuts(input, view, asked, usual);
  const wanted = asked ?? (ridges?.layersPicked ? usual : own);
  const goesOn = stack && input.extendsSouth && !water && !fitted && showsRidges(input, view);
  if (!goesOn || wanted <= own || own > input.grid.height) {
    return cutsOf(input, count, cutting, tools);
  }
  tools.note(
    `the stack has the map's ${counted(own, "ridge")} and the next ${wanted - own} south of it ` +
      "(draw --layers sets the number)",
  );
  return cutsOf(input, own, { ...cutting, beyond: wanted - own }, tools);
}
