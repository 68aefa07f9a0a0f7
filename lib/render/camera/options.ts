// The options that place a camera, which `render`, `flyby` and `mesh` share.

import type { Vector } from "../../core/camera.ts";
import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { type Compass, compass } from "../../core/options/compass.ts";
import { flag, parseJson } from "../../core/options/kinds.ts";
import { number } from "../../core/options/numbers.ts";
import type { Option, Values } from "../../core/options/option.ts";
import { type SavedView, savedViewOf } from "../../core/saved_view.ts";
import type { Shapes } from "../../io/shapes/option.ts";
import { point } from "./point_option.ts";

/** Where a camera stands, and what it looks at. Whatever is left out is chosen to suit the ground. */
export interface CameraOptions {
  /** Where the camera is: east, up and south of the map's top left, or east and south to stand there. */
  position?: Vector | Pair | Shapes;
  /** The point in the middle of the picture: east, up and south, or east and south on the ground. */
  target?: Vector | Pair | Shapes;
  /** The side that the camera looks from. Default: the one that shows the ground best. */
  from?: Compass;
  /** How far the camera looks down. Default: to suit the ground. */
  pitch?: number;
  /** The field of view from the picture's top to its bottom. Default: 30 with a position, or else to suit. */
  fov?: number;
  /** In a graph, uses the view that the editor saved. */
  view?: boolean | SavedView;
}

/** A graph file's loader puts its saved camera in the place of `true`. */
const view: Option<boolean | SavedView> = {
  ...flag("In a graph, uses the view that the editor saved."),
  savedView: true,
  // A command that the editor copies has no graph, so it spells the view out.
  parse: parseJson,
  accept: (value) => typeof value === "boolean" ? value : savedViewOf(value),
};

export const CAMERA_OPTIONS = {
  position: point(
    "Where the camera is: east, up and south of the map's top left, or east and south to stand there.",
  ),
  target: point(
    "The point in the middle of the picture: east, up and south, or east and south on the ground.",
  ),
  from: compass(
    "The side that the camera looks from. Default: the one that shows the ground best.",
  ),
  pitch: number("How far the camera looks down. Default: to suit the ground.", {
    min: -89,
    max: 90,
    unit: "°",
  }),
  fov: number(
    "The field of view from the picture's top to its bottom. Default: 30 with a position, or else to suit.",
    {
      min: 1,
      max: 120,
      unit: "°",
    },
  ),
  view,
} as const;

/** The checked values of {@linkcode CameraOptions}. */
export type CameraValues = Partial<Values<typeof CAMERA_OPTIONS>>;

/** The names of the camera's options that were given. */
export function cameraOptionsIn(options: CameraValues): (keyof CameraValues)[] {
  const names = Object.keys(CAMERA_OPTIONS) as (keyof CameraValues)[];
  return names.filter((name) => options[name] !== undefined && options[name] !== false);
}

/** Refuses options that contradict each other. An output calls it in `settle`. */
export function checkCamera(options: CameraValues): void {
  const { position, target, view } = options, given = cameraOptionsIn(options);
  const other = given.find((name) => name !== "view" && name !== "fov");
  if (view && other) {
    throw new UsageError(`view and ${other} both place the camera, so give only one of them`);
  }
  if (view === true) {
    throw new UsageError(
      "view needs a graph with a saved view, which the editor's 3D view makes; " +
        "otherwise, give position and target",
    );
  }
  if (!position || !target) return;
  const angle = given.find((name) => name === "from" || name === "pitch");
  if (angle) {
    throw new UsageError(
      `position and target already say which way to look, so leave out ${angle}`,
    );
  }
  if (position.length === 3 && String(position) === String(target)) {
    throw new UsageError(`position and target must differ, but both are ${position}`);
  }
}

/**
 * Whether the user has said where the camera is. The relief is then drawn at its true scale, as in
 * the editor and a GLB, unless an exaggeration is given too.
 */
export function isPlaced({ position, view }: CameraValues): boolean {
  return Boolean(position || view);
}
