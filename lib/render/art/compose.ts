import { visibleParts } from "./hidden.ts";
import type { ArtSettings, ArtStyle } from "./options.ts";
import { inkOf, inLines, paperOf, printOf } from "./paints.ts";
import type { LayerScene } from "./scene.ts";
import type { Picture, Shape } from "./shapes.ts";
import { cloudsOf } from "./clouds.ts";
import { lakeOf } from "./lake.ts";
import { discOf, skyOf, starShape } from "./sky.ts";
import { banded, type Ridge, type Stage, stageOf } from "./stage.ts";
import { bars, skyBars } from "./styles/bars.ts";
import { cells, skyCells } from "./styles/cells.ts";
import { fill } from "./styles/fill.ts";
import { skyWash } from "./styles/fill_sky.ts";
import { flow } from "./styles/flow.ts";
import { skyStrokes } from "./styles/flow_sky.ts";
import { lines } from "./styles/lines.ts";
import { skyLines } from "./styles/lines_sky.ts";
import { stackPicture } from "./styles/stack.ts";
import { trace } from "./styles/trace.ts";
import { skyThreads } from "./styles/trace_sky.ts";

type Painter = (ridge: Ridge, stage: Stage) => Shape[];

const PAINTERS: Record<Exclude<ArtStyle, "stack">, Painter> = {
  fill,
  lines,
  bars,
  trace,
  flow,
  cells,
};

/** The styles whose marks go on over a still's sky. */
const SKIES: Partial<Record<ArtStyle, (stage: Stage) => Shape[]>> = {
  fill: skyWash,
  bars: skyBars,
  trace: skyThreads,
  flow: skyStrokes,
  cells: skyCells,
};

/** About what the shapes of so many layers take at most, with the garbage that they leave. */
export function shapeBytes(layers: number, { style, density }: ArtSettings): number {
  // Each bar has a gradient of its own, and each track an outline.
  const weight = style === "bars" || style === "trace" ? 1.5 : 1;
  return 2 ** 18 * weight * layers * Math.sqrt(Math.max(1, density));
}

/** The shapes of a scene. It depends on nothing else, so any thread can do it. */
export function compose(scene: LayerScene): Picture {
  if (scene.stack) return stackPicture(scene, scene.stack);
  const stage = banded(stageOf(scene));
  return pictureFrom(stage, stage.ridges.flatMap((ridge) => shapesOf(ridge, stage)));
}

/** As `compose`, but awaits `breathe` after each layer, which throws to cancel. */
export async function composeSlowly(
  scene: LayerScene,
  breathe: () => Promise<void>,
): Promise<Picture> {
  if (scene.stack) return stackPicture(scene, scene.stack);
  const stage = banded(stageOf(scene)), layers = [];
  for (const ridge of stage.ridges) {
    layers.push(shapesOf(ridge, stage));
    await breathe();
  }
  return pictureFrom(stage, layers.flat());
}

function shapesOf(ridge: Ridge, stage: Stage): Shape[] {
  return [
    ...PAINTERS[stage.settings.style as keyof typeof PAINTERS](ridge, stage),
    ...outlineOf(ridge, stage),
  ]
    .map((shape) => ({
      ...shape,
      opacity: (shape.opacity ?? 1) * ridge.opacity,
      depth: ridge.depth,
    }));
}

function pictureFrom(stage: Stage, layers: Shape[]): Picture {
  const { layout } = stage;
  const shapes = [
    ...skyShapes(stage),
    ...layers,
    ...layout?.shore ? lakeOf(stage, layout.shore) : [],
  ];
  return {
    size: stage.size,
    background: inLines(stage) ? printOf(stage)?.paper ?? paperOf(stage.palette) : skyOf(stage),
    shapes: shapes.filter(({ paths }) => paths.length > 0),
  };
}

function skyShapes(stage: Stage): Shape[] {
  const { sun, scenery, settings } = stage;
  const marks = sun && settings.sun !== 0 ? SKIES[settings.style] : undefined;
  const open = inLines(stage)
    ? skyLines(stage)
    : marks?.(stage) ?? [starShape(stage), discOf(stage)];
  if (scenery?.clouds !== "billows") return open;
  const clouds = cloudsOf(stage);
  const painter = inLines(stage) ? lines : PAINTERS[settings.style as keyof typeof PAINTERS];
  return [...open, ...clouds.ridges.flatMap((bank) => painter(bank, clouds))];
}

function outlineOf(ridge: Ridge, stage: Stage): Shape[] {
  const { settings: { style, outline }, size: [, height] } = stage;
  if (!outline || style === "lines" || stage.pen) return [];
  const stroke = outline * height / 1000;
  const paths = visibleParts(ridge.crest, [ridge.floor.map((y) => y + stroke)], stage);
  return [{ paths, paint: inkOf(ridge, stage), stroke }];
}
