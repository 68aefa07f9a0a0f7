// Places the GLB's camera, in the map's metres, and moves it to where the model lies.

import { type Camera, type Vector, vectorOf } from "../../../lib/core/camera.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { covers, type Region, wholeOf } from "../../../lib/core/grid.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import type { Ground } from "../../../lib/render/camera/ground.ts";
import type { CameraValues } from "../../../lib/render/camera/options.ts";
import { cameraFor, targetOn } from "../../../lib/render/camera/place.ts";
import { boundsOf } from "./geometry.ts";
import { ASPECT, type Shot } from "./glb_camera.ts";
import type { Model, Modelling } from "./model.ts";

/** The options of `mesh` that concern its camera. */
export interface Filming extends CameraValues {
  path?: readonly Feature[];
  seconds?: number;
  altitude?: number;
}

const SECONDS = 10;
const KEYS_A_SECOND = 25;

/** The camera of a model, in the model's units. `quiet` is for a tile, which is one of many. */
export async function shotOf(
  model: Model,
  { input, region, quiet }: { input: Input; region: Region; quiet: boolean },
  options: Filming & Modelling,
  tools: Tools,
): Promise<Shot> {
  const { grid } = input, { position, target, view, path, exaggeration } = options;
  const { scale, lift } = model;
  const [east, south] = grid.endless
    ? [0, 0]
    : [grid.width * grid.cell[0] / 2, grid.height * grid.cell[1] / 2];
  const shift: Vector = [-east * scale, lift, -south * scale];
  const toMap = (point: Vector) => vectorOf((k) => (point[k] - shift[k]) / scale);
  const toModel = (point: Vector) => vectorOf((k) => point[k] * scale + shift[k]);
  const moved = ({ position, target, fov }: Camera) => ({
    position: toModel(position),
    target: toModel(target),
    fov,
  });

  if (!position && !target && !view && !path) {
    const ground = boxGround(boundsOf(model.geometry).map(toMap), exaggeration);
    return { cameras: [moved(cameraFor(options, ground, ASPECT, quiet ? undefined : tools.note))] };
  }
  const { mapGround, modelGround } = await import("./camera_ground.ts");
  // Every part of a map gets the same camera.
  const ground = grid.endless || covers(region, wholeOf(grid))
    ? await modelGround(model, { grid, region, toMap }, options, tools)
    : await mapGround(input, options, tools);
  if (!path) {
    // A region of an endless world is no terrain of its own, for a saved view to follow.
    const still = grid.endless && typeof view === "object" &&
      { view: { ...view, bounds: undefined } };
    return { cameras: [moved(cameraFor({ ...options, ...still }, ground, ASPECT, tools.note))] };
  }

  const { camerasAlong } = await import("../../../lib/render/camera/path.ts");
  const { seconds = SECONDS, altitude, pitch, fov } = options;
  const cameras = camerasAlong(
    path,
    ground,
    {
      seconds,
      pitch,
      fov,
      cell: grid.cell,
      altitude,
      target: target && targetOn(ground, target),
    },
    Math.ceil(seconds * KEYS_A_SECOND) + 1,
    tools.note,
  );
  tools.note(`the camera follows the path for ${seconds} s`, { seconds });
  return { cameras: cameras.map(moved), seconds };
}

/** All that is needed to show a model whole. */
function boxGround([low, high]: Vector[], exaggeration: number): Ground {
  return {
    corner: [low[0], low[2]],
    extent: [high[0] - low[0], high[2] - low[2]],
    levels: [low[1] / (exaggeration || 1), high[1] / (exaggeration || 1)],
    heightAt: () => NaN,
    exaggeration,
    model: true,
  };
}
