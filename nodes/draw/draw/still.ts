import { paletteOf, type PaletteValue } from "../../../lib/render/palette/palette.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { composeSlowly, shapeBytes } from "../../../lib/render/art/compose.ts";
import { plotCurves } from "./curves.ts";
import { showsRidges } from "../../../lib/render/art/cuts.ts";
import { stillLayers } from "./ground.ts";
import { framed } from "./framing.ts";
import { extremesOf, RIDGES, ridgesBehind } from "../../../lib/render/art/layers.ts";
import type { ArtSettings, ArtStyle } from "../../../lib/render/art/options.ts";
import { scaledTo } from "../../../lib/render/art/scene.ts";
import { stackLayoutOf } from "../../../lib/render/art/styles/stack.ts";
import { viewOf } from "../../../lib/render/art/view.ts";
import type { WaterInputs } from "../../../lib/render/span.ts";
import { overlayStyleOf } from "../../../lib/render/overlay.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import type { Picture } from "../../../lib/render/art/shapes.ts";

/** About what the specks of `fill` take, on a page of any size. */
const GRAIN_BYTES = 2 ** 23;

/** The checked options of a still picture. */
export interface Still extends Omit<ArtSettings, "style">, WaterInputs {
  readonly style: ArtStyle | "curves";
  readonly page: Pair;
  readonly palette: PaletteValue;
  readonly layers?: number;
  /** In a plot: the pen's width in pixels. */
  readonly pen?: number;
  readonly from?: number;
  readonly shapes?: readonly Feature[];
  readonly shapeColour?: string;
}

/** The shapes of a terrain's picture. */
export async function pictureOf(
  input: Input,
  still: Still,
  seed: number,
  tools: Tools,
): Promise<Picture> {
  const { breathe, hold } = tools;
  const { style, page: size } = still, palette = await paletteOf(still.palette, seed);
  if (style === "curves") {
    const recipe = input.tag(RIDGES);
    if (recipe) return plotCurves(recipe, still.layers ?? recipe.layers, size, palette);
    throw new UsageError("the style curves must come straight after ridges");
  }
  const view = viewOf(input.grid, still.from), { water, seaLevel } = still;
  const cutting = { view, style, pixels: Math.round(size[0]), water, seaLevel };
  const rows = await stillLayers(
    input,
    cutting,
    { asked: still.layers, fitted: !!still.shapes, pensDown: still.pen && size[1] / still.pen },
    tools,
  );
  const count = rows.length, extremes = extremesOf(rows);
  const layers = rows.map((row, id) => (
    { heights: scaledTo(row, extremes), id, depth: count > 1 ? id / (count - 1) : 0.6, rise: 1 }
  ));
  const settings = { ...still, style }, grain = style === "fill" ? GRAIN_BYTES : 0;
  const held = hold(shapeBytes(count, settings) + grain, `it draws ${count} layers`);
  try {
    const page = { settings, size, count };
    const stack = style === "stack"
      ? stackLayoutOf(layers.map(({ heights }) => heights), page, {
        aspect: view.size[1] / view.size[0],
        flanked: showsRidges(input, view),
      })
      : undefined;
    const plain = { ...page, palette, seed, layers, stack, pen: still.pen };
    const scene = stack ? plain : framed(plain, ridgesBehind(input), {
      layers: still.layers !== undefined,
      shapes: !!still.shapes,
    });
    const picture = await composeSlowly(scene, breathe);
    if (!still.shapes) return picture;
    const { groupsOf } = await import("./shapes.ts");
    const look = await overlayStyleOf(still.shapeColour, Math.max(...size));
    return {
      ...picture,
      groups: await groupsOf(still.shapes, look, scene, view, input.grid, tools),
    };
  } finally {
    held.dispose();
  }
}
