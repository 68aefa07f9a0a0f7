import type { Alignment } from "../../protocol.ts";
import { THREE } from "../packages.ts";
import { centreLevel, distanceOf, type Pose, riseNeeded } from "./camera.ts";
import { extentOf, type Pair, type ShadedPreview } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { surfaceAt } from "./surface.ts";

/** How the input of a split is laid over the result, so that the halves show the same place. */
export interface Overlay {
  shaded: ShadedPreview;
  /** From places on the input's map to places on the result's. */
  matrix: DOMMatrix;
  /** In 3D its heights are multiplied by this. */
  heights: number;
  /** The metres that bring it level with the result. Undefined if the two are the same ground. */
  lift?: number;
  /** False if the halves are not known to be the same place. */
  matches: boolean;
  /** What the user should know of how it is laid, in either view. */
  note?: string;
}

/** Ground is left at its true height unless the two sides are this far apart on the whole. */
const APART = { extent: 0.05, relief: 0.5 };

/** Ground is in view within this height of the camera's target, as a share of its distance. */
const IN_VIEW = 0.15;

const NOTES = {
  none: "The halves are not the same place: this node does not say where its map lies on its input",
  middle: "The halves match only near the middle, as the projection bends the map",
};

export function overlayOf(before: ShadedPreview, after: ShadedPreview): Overlay {
  const [from, to] = [before, after].map(({ preview }) => extentOf(preview));
  const { alignment } = after.preview, matrix = matrixOf(alignment, from, to);
  const heights = alignment?.fit === "none" ? matrix.a : alignment?.heights ?? 1;
  const matches = alignment?.fit !== "none";
  const lift = alignment && matches ? undefined : liftOf(before, after, heights);
  return { shaded: before, matrix, heights, lift, matches, note: noteOf(alignment, matrix) };
}

/** The lift that keeps an overlay in a camera's view, and the camera out of its ground. */
export function liftFor(overlay: Overlay, after: ShadedPreview, pose: Pose): number {
  const { shaded, matrix, heights } = overlay, { position, target } = pose;
  const distance = distanceOf(pose), place: Pair = [target.x, target.z];
  let lift = overlay.lift ?? 0;
  const level = target.y - heights * surfaceAt(shaded, moved(matrix.inverse(), place));
  if (overlay.lift !== undefined && !Number.isNaN(level)) {
    // A target that is itself far from the result's ground is no reason to part the halves.
    const adrift = lift === 0 && Math.abs(target.y - surfaceAt(after, place)) || 0;
    const slack = IN_VIEW * distance + adrift;
    lift = clamp(lift, level - slack, level + slack);
  }
  const eye = position.clone().applyMatrix4(matrix3dOf(overlay, lift).invert());
  return lift - heights * Math.max(0, riseNeeded(eye, distance / heights, shaded));
}

/** From an overlay's space to the result's. */
export function matrix3dOf({ matrix, heights }: Overlay, lift: number): THREE.Matrix4 {
  const { a, b, c, d, e, f } = matrix;
  return new THREE.Matrix4(a, 0, c, e, 0, heights, 0, lift, b, 0, d, f, 0, 0, 0, 1);
}

/** Where a matrix takes a place. */
export function moved(matrix: DOMMatrix, [x, y]: Pair): Pair {
  return [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f];
}

/** Says how far the 3D view has moved the input from its true height. */
export function liftNoteOf(lift: number): string | undefined {
  if (lift === 0) return undefined;
  const metres = Number(Math.abs(lift).toPrecision(3));
  return `Before is drawn ${metres} m ${lift > 0 ? "higher" : "lower"} than it is, to be in view`;
}

function matrixOf(alignment: Alignment | undefined, from: Pair, to: Pair): DOMMatrix {
  if (alignment?.fit === "none") {
    const ratio = Math.max(...to) / Math.max(...from);
    const [left, top] = to.map((side, n) => (side - ratio * from[n]) / 2);
    return new DOMMatrix([ratio, 0, 0, ratio, left, top]);
  }
  const [x, a, b, y, c, d] = alignment?.toResult ?? [0, 1, 0, 0, 0, 1];
  return new DOMMatrix([to[0], 0, 0, to[1], 0, 0])
    .multiply(new DOMMatrix([a, c, b, d, x, y]))
    .multiply(new DOMMatrix([1 / from[0], 0, 0, 1 / from[1], 0, 0]));
}

function noteOf(alignment: Alignment | undefined, { a, b, c, d }: DOMMatrix): string | undefined {
  if (!alignment) return undefined;
  if (alignment.fit !== "exact") return NOTES[alignment.fit];
  if (a * d < b * c) return "Before is mirrored to match";
  if (Math.abs(Math.atan2(b, a)) > 0.01) return "Before is turned to match";
  return Math.abs(alignment.heights - 1) > 1e-6 ? "Before is scaled to match" : undefined;
}

function liftOf(before: ShadedPreview, after: ShadedPreview, heights: number): number {
  const longer = Math.max(...extentOf(after.preview));
  const lift = levelOf(after) - heights * levelOf(before);
  const relief = Math.max(...[before, after].map(({ levels: [low, high] }) => high - low));
  return Math.abs(lift) > Math.min(APART.extent * longer, APART.relief * relief) ? lift : 0;
}

/** The mean height, or that of the upper part of a map that is too tall to be seen whole. */
function levelOf({ heightGrid, levels }: ShadedPreview): number {
  let sum = 0, count = 0;
  for (const height of heightGrid.data) {
    if (Number.isNaN(height)) continue;
    sum += height;
    count++;
  }
  return centreLevel(count ? sum / count : 0, levels[1], Math.max(...extentOf(heightGrid)));
}
