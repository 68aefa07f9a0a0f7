// The ground as the 3D view has it. Vectors are in metres: east, up and south.
import { THREE } from "../packages.ts";
import { extentOf, heightBetween, type Pair, type ShadedPreview } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { baseOf } from "./terrain_mesh.ts";

/** The height of the ground or the water, in metres. NaN in a hole. The edge goes on outward. */
export function surfaceAt({ preview, surface }: ShadedPreview, place: Pair): number {
  return heightBetween(surface, place) * preview.metresPerUnit;
}

/** The highest ground within `reach` of a place along each axis, or −Infinity. */
export function highestNear({ heightGrid }: ShadedPreview, [x, y]: Pair, reach: number): number {
  const { width, height, cell, data } = heightGrid;
  const [left, right] = [x - reach, x + reach].map((m) => clamp(m / cell[0], 0, width - 1) | 0);
  const [top, bottom] = [y - reach, y + reach].map((m) => clamp(m / cell[1], 0, height - 1) | 0);
  let highest = -Infinity;
  for (let row = top; row <= bottom; row++) {
    for (let k = row * width + left; k <= row * width + right; k++) {
      if (data[k] > highest) highest = data[k];
    }
  }
  return highest;
}

/** Where a ray first comes down on the ground, by ray marching. A side wall stops it. */
export function hitOf(ray: THREE.Ray, shaded: ShadedPreview): THREE.Vector3 | undefined {
  const { preview, levels } = shaded, [across, along] = extentOf(preview);
  const box = new THREE.Box3(
    new THREE.Vector3(0, baseOf(shaded), 0),
    new THREE.Vector3(across, 2 * levels[1] - baseOf(shaded), along),
  );
  const at = ray.origin.clone();
  if (!box.containsPoint(at) && !ray.intersectBox(box, at)) return undefined;
  const { x, y, z } = ray.direction, [cellX, cellY] = preview.cell;
  const depth = box.max.y - box.min.y;
  const steps = Math.max(Math.abs(x) / cellX, Math.abs(z) / cellY, 256 * Math.abs(y) / depth);
  const step = ray.direction.clone().divideScalar(4 * steps);
  let above = at.y - surfaceAt(shaded, [at.x, at.z]);
  if (above < 0) return undefined;
  for (at.add(step); box.containsPoint(at); at.add(step)) {
    const now = at.y - surfaceAt(shaded, [at.x, at.z]);
    // A ray that has gone down a hole passes under the ground, unseen.
    if (above >= 0 && now < 0) return at.addScaledVector(step, now / (above - now));
    above = now;
  }
  return undefined;
}

/** Whether other ground stands between the ground at a place and an eye. */
export function isHidden(shaded: ShadedPreview, [x, y]: Pair, eye: THREE.Vector3): boolean {
  const { heightGrid, levels } = shaded, [across, along] = extentOf(heightGrid);
  const cell = Math.min(...heightGrid.cell);
  // It starts a little above the ground, so that a slope which is seen edge on does not hide itself.
  const at = new THREE.Vector3(x, heightBetween(heightGrid, [x, y]) + cell / 4, y);
  const steps = Math.ceil(2 * Math.hypot(eye.x - x, eye.z - y) / cell);
  const step = eye.clone().sub(at).divideScalar(steps);
  for (let n = 1; n < steps && at.y <= levels[1]; n++) {
    at.add(step);
    if (at.x < 0 || at.x > across || at.z < 0 || at.z > along) return false;
    if (at.y < heightBetween(heightGrid, [at.x, at.z])) return true;
  }
  return false;
}
