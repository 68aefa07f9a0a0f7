import type { Camera, Vector } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import { FIELD_OF_VIEW } from "../../core/saved_view.ts";
import { composed } from "./compose.ts";
import type { Ground } from "./ground.ts";
import type { CameraValues } from "./options.ts";

export function stretchOf({ exaggeration }: Ground): number {
  return exaggeration || 1;
}

export function cameraFor(
  options: CameraValues,
  ground: Ground,
  aspect: number,
  _note?: Tools["note"],
): Camera {
  const { fov = FIELD_OF_VIEW, from, pitch } = options;
  const camera = composed(ground, { from, pitch, fov, aspect });
  const at = (p: readonly number[]): Vector =>
    p.length === 3
      ? [p[0], p[1] * stretchOf(ground), p[2]]
      : [p[0], ground.heightAt(p[0], p[1]) * ground.exaggeration, p[1]];
  return {
    fov,
    position: options.position ? at(options.position) : camera.position,
    target: options.target ? at(options.target) : camera.target,
  };
}
