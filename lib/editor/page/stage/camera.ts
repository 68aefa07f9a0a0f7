// Where the 3D camera stands. Vectors are in metres from the map's top left: east, up and south.
import type { Vector } from "../../../core/camera.ts";
import {
  alike,
  type Bounds,
  carried,
  FIELD_OF_VIEW,
  savedViewOf,
} from "../../../core/saved_view.ts";
import { THREE } from "../packages.ts";
import type { Editor } from "../editor.ts";
import { lacksView } from "../nodes.ts";
import { extentOf, type Pair, type ShadedPreview } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { highestNear, surfaceAt } from "./surface.ts";

/** The near clipping plane, as a share of the distance to the target. */
export const NEAR = 1 / 50;

/** The longer side of the roughest mesh, in cells. */
export const ROUGHEST = 96;

/** The first camera's angles: from straight above, and around from the south. */
const TILT = 1.07, BEARING = -0.35;

export interface Pose {
  position: THREE.Vector3;
  target: THREE.Vector3;
}

/** A pose, and the bounds of the terrain that it was set for. */
type Framed = Pose & { bounds: Bounds };

/** Keeps the view's camera on the terrain as that changes, and out of the ground. */
export class Camera {
  readonly #editor: Editor;
  /** The bounds that are framed while the view has no camera. */
  #framed?: Bounds;
  /** The terrain that a camera with no bounds was first seen on. */
  #assumed?: Bounds;
  /** Where a draft has taken the view's camera. The full picture is likely to suit it too. */
  #draft?: { from: string; to: Framed };

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  poseFor(shaded: ShadedPreview, aspect: number): Pose {
    const saved = this.#saved(shaded);
    const pose = saved ? this.#followed(saved, shaded) : this.#framing(shaded, aspect);
    return aboveGround(pose, shaded);
  }

  /** Puts in the view where a change of the terrain has taken the camera, or a first one if a node needs it. */
  follow(shaded: ShadedPreview, aspect: number): void {
    if (shaded.preview.final && lacksView(this.#editor.document)) {
      return this.keep(this.#framing(shaded, aspect), shaded);
    }
    const saved = this.#saved(shaded), followed = saved && this.#followed(saved, shaded);
    if (followed !== saved && shaded.preview.final) this.keep(followed!, shaded);
  }

  keep(pose: Pose, shaded: ShadedPreview): void {
    const camera = { ...numbersOf(aboveGround(pose, shaded)), bounds: boundsOf(shaded) };
    this.#editor.setView({ camera });
  }

  #saved(shaded: ShadedPreview): Framed | undefined {
    const saved = savedViewOf(this.#editor.view.camera);
    if (!saved) return;
    const { position, target } = poseOf(saved);
    if (saved.bounds) return { position, target, bounds: saved.bounds };
    if (shaded.preview.final) this.#assumed ??= boundsOf(shaded);
    return { position, target, bounds: this.#assumed ?? boundsOf(shaded) };
  }

  #followed(saved: Framed, shaded: ShadedPreview): Framed {
    const bounds = boundsOf(shaded), from = JSON.stringify(saved);
    const suits = (pose: Framed) => alike(pose.bounds, bounds, distanceOf(pose));
    if (suits(saved)) return saved;
    if (this.#draft?.from !== from || !suits(this.#draft.to)) {
      this.#draft = { from, to: carriedTo(saved, shaded) };
    }
    return this.#draft.to;
  }

  #framing(shaded: ShadedPreview, aspect: number): Pose {
    const bounds = boundsOf(shaded), held = this.#framed;
    const still = held && String(held.extent) === String(bounds.extent) &&
      alike(held, bounds, Math.max(...bounds.extent));
    return framing(this.#framed = still ? held : bounds, aspect);
  }
}

/** A pose as a graph file holds it. */
export function numbersOf({ position, target }: Pose): { position: number[]; target: number[] } {
  return { position: position.toArray().map(rounded), target: target.toArray().map(rounded) };
}

export function distanceOf({ position, target }: Pose): number {
  return position.distanceTo(target);
}

/** How far an eye must rise to be clear of the ground. It is negative if there is room to spare. */
export function riseNeeded(eye: THREE.Vector3, distance: number, shaded: ShadedPreview): number {
  const [across, along] = extentOf(shaded.preview), margin = 2 * NEAR * distance;
  if (eye.y > shaded.levels[1] + margin) return shaded.levels[1] + margin - eye.y;
  const place: Pair = [clamp(eye.x, 0, across), clamp(eye.z, 0, along)];
  // A rough mesh fills narrow valleys, up to the height of their sides.
  const reach = Math.max(margin, 1.5 * Math.max(across, along) / ROUGHEST);
  // The limit slopes away from the map's edge, so that the eye does not jump as it crosses that.
  const outside = Math.max(0, Math.hypot(eye.x - place[0], eye.z - place[1]) - margin);
  return highestNear(shaded, place, reach) + margin - 4 * outside - eye.y;
}

/** The height that a picture of the whole of a map is centred on, if `usual` would leave out its top. */
export function centreLevel(usual: number, highest: number, longer: number): number {
  return Math.max(usual, highest - 0.3 * longer);
}

function aboveGround(pose: Pose, shaded: ShadedPreview): Pose {
  const rise = Math.max(0, riseNeeded(pose.position, distanceOf(pose), shaded));
  const up = new THREE.Vector3(0, rise, 0);
  return { position: pose.position.clone().add(up), target: pose.target.clone().add(up) };
}

function rounded(metres: number): number {
  return Math.abs(metres) < 1e-10 ? 0 : Number(metres.toPrecision(7));
}

function boundsOf({ preview, levels }: ShadedPreview): Bounds {
  const [across, along] = extentOf(preview).map(rounded), [low, high] = levels.map(rounded);
  return { extent: [across, along], levels: [low, high] };
}

function poseOf({ position, target }: { position: Vector; target: Vector }): Pose {
  return { position: new THREE.Vector3(...position), target: new THREE.Vector3(...target) };
}

function carriedTo({ position, target, bounds }: Framed, shaded: ShadedPreview): Framed {
  const view = { position: position.toArray(), target: target.toArray(), bounds };
  const moved = carried(view, boundsOf(shaded), (...place) => surfaceAt(shaded, place));
  return { ...poseOf(moved), bounds: moved.bounds };
}

/**
 * A pose that shows all of a map. Unlike a picture's, it looks at the map's middle, to turn about
 * that, and goes by the bounds alone, to keep still through edits.
 */
function framing({ extent: [across, along], levels }: Bounds, aspect: number): Pose {
  const longer = Math.max(across, along);
  // Rounded, so that terrains which are nearly the same are framed the same after a reload.
  const [low, high] = levels.map((level) => Math.round(level / longer * 40) * longer / 40);
  const [sin, cos] = [Math.abs(Math.sin(BEARING)), Math.cos(BEARING)];
  const wide = across * cos + along * sin, deep = across * sin + along * cos;
  const level = centreLevel(low, high, longer), tall = deep * Math.cos(TILT) + level - low;
  const halfView = Math.tan(FIELD_OF_VIEW * Math.PI / 360);
  const distance = Math.max(tall, wide / aspect) / 2 / halfView + 0.36 * deep;
  const target = new THREE.Vector3(across / 2, level, along / 2);
  // What is near looks larger, so the middle of the picture is nearer than that of the map.
  target.add(new THREE.Vector3().setFromSphericalCoords(0.085 * deep, Math.PI / 2, BEARING));
  const position = new THREE.Vector3().setFromSphericalCoords(distance, TILT, BEARING).add(target);
  return { position, target };
}
