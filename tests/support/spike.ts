// A point of known position, to find in the pictures of `render`, the editor and Blender.
import { render } from "../../mod.ts";
import { pixelsOf } from "../nodes/draw/pixels.ts";
import { mapOf } from "./maps.ts";

/** Metres east, up and south. It is the middle of a cell in both maps below. */
export const TIP = [435, 620, 184];

/** A cone, off the centre of a plain of 600 × 480 m, on cells that are not square. */
function spikeOf(width, height) {
  const cell = [600 / width, 480 / height];
  const offOf = (i, j) => Math.hypot((i + 0.5) * cell[0] - TIP[0], (j + 0.5) * cell[1] - TIP[2]);
  return mapOf(width, height, (i, j) => Math.max(500, TIP[1] - 1.5 * offOf(i, j)), { cell });
}

/** A picture reduces the one, and enlarges the other. */
export const SPIKE = spikeOf(300, 270), COARSE_SPIKE = spikeOf(60, 30);

/** From the south-west, and low enough to have the tip against the sky. */
export const SPIKE_CAMERA = { position: [90, 570, 760], target: [350, 545, 260] };

/** Where a camera with a field of view of 30° has the tip, by turning and then tilting it. */
export function tipSeenBy({ position, target }, [width, height]) {
  const [aim, tip] = [target, TIP].map((point) => point.map((at, k) => at - position[k]));
  const turn = Math.atan2(tip[0], -tip[2]) - Math.atan2(aim[0], -aim[2]);
  const tilt = Math.atan2(aim[1], Math.hypot(aim[0], aim[2])), far = Math.hypot(tip[0], tip[2]);
  const [aside, ahead] = [far * Math.sin(turn), far * Math.cos(turn)];
  const depth = ahead * Math.cos(tilt) + tip[1] * Math.sin(tilt);
  const up = tip[1] * Math.cos(tilt) - ahead * Math.sin(tilt);
  const focal = height / 2 / Math.tan(Math.PI / 12);
  return [width / 2 + focal * aside / depth, height / 2 - focal * up / depth];
}

/** The highest point of a PNG that stands out from the sky beside it, in pixels. */
export function tipIn(png) {
  const { width, height, data, channels } = pixelsOf(png);
  for (let y = 0; y < height; y++) {
    const at = (x, c) => data[channels * (y * width + x) + c];
    const found = Array.from({ length: width - 8 }, (_, x) => x + 8)
      .filter((x) =>
        [0, 1, 2, 3].slice(0, channels).some((c) => Math.abs(at(x, c) - at(x - 8, c)) > 12)
      );
    // Each pixel is found twice: where it is, and where it is the one compared with.
    if (found.length) return [found.reduce((a, b) => a + b) / found.length - 4 + 0.5, y + 0.5];
  }
}

/** Where `render` has the tip. */
export async function renderedTip(camera, page, map = SPIKE) {
  return tipIn(await render(map, { ...camera, page, haze: 0, palette: "dusk" }));
}
