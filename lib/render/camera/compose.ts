import type { Camera, Vector } from "../../core/camera.ts";
import { type Angle, fitted } from "../../core/framing.ts";
import type { Ground } from "./ground.ts";

export function composed(
  ground: Ground,
  asked: Partial<Angle> & Pick<Angle, "fov" | "aspect">,
): Camera {
  const { extent, levels, exaggeration, corner = [0, 0] } = ground;
  const points = [0, 1, 2, 3, 4, 5, 6, 7].map((k): Vector => [
    corner[0] + (k & 1) * extent[0],
    levels[k >> 2] * exaggeration,
    corner[1] + (k >> 1 & 1) * extent[1],
  ]);
  const { from = 180, pitch = 20 } = asked;
  return fitted(points, { ...asked, from, pitch }, { side: 1, bottom: -1, top: 0.9 });
}
