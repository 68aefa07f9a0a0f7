import { visibleParts } from "./hidden.ts";
import type { ArtStyle } from "./options.ts";
import { inkOf, paperOf } from "./paints.ts";
import type { Scene } from "./scene.ts";
import type { Picture, Shape } from "./shapes.ts";
import { skyOf, sunShapes } from "./sky.ts";
import { type Ridge, type Stage, stageOf } from "./stage.ts";
import { bars } from "./styles/bars.ts";
import { cells } from "./styles/cells.ts";
import { fill } from "./styles/fill.ts";
import { flow } from "./styles/flow.ts";
import { lines, sunRings } from "./styles/lines.ts";
import { trace } from "./styles/trace.ts";

const PAINTERS: Record<ArtStyle, (ridge: Ridge, stage: Stage) => Shape[]> = {
  fill,
  lines,
  bars,
  trace,
  flow,
  cells,
};

/** The shapes of a scene. It depends on nothing else, so any thread can do it. */
export function compose(scene: Scene): Picture {
  const stage = stageOf(scene), { style } = scene.settings;
  const layers = stage.ridges.flatMap((ridge) =>
    [...PAINTERS[style](ridge, stage), ...outlineOf(ridge, stage)]
      .map((shape) => ({ ...shape, opacity: (shape.opacity ?? 1) * ridge.opacity }))
  );
  const shapes = [...style === "lines" ? sunRings(stage) : sunShapes(stage), ...layers];
  return {
    size: scene.size,
    background: style === "lines" ? paperOf(scene.palette) : skyOf(stage),
    shapes: shapes.filter(({ paths }) => paths.length > 0),
  };
}

function outlineOf(ridge: Ridge, stage: Stage): Shape[] {
  const { settings: { style, outline }, size: [, height] } = stage;
  if (!outline || style === "lines") return [];
  const stroke = outline * height / 1000;
  const paths = visibleParts(ridge.crest, [ridge.floor.map((y) => y + stroke)], stage);
  return [{ paths, paint: inkOf(ridge, stage), stroke }];
}
