import { checkCancelled } from "../../../lib/engine/bands.ts";
import { scratchBytes } from "../../../lib/io/formats/scratch.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { hazeAt, type OpenSea, withSea } from "./sea.ts";

/** Lit ground on square cells. Every length, heights too, is in cells. */
export interface Landscape {
  width: number;
  height: number;
  /** NaN is a hole. */
  heights: Float32Array;
  /** Each cell's 0xRRGGBB, light and shadow included. */
  colours: Int32Array;
  /** How much of each cell is water, out of 255. */
  wet?: Uint8Array;
  /** The sky that water mirrors, from `sheenOf`. */
  sheen: Float32Array;
  sea?: OpenSea;
  /** The rows after which an island comes again. */
  period?: number;
  /** No ground is higher than this. */
  top: number;
  /** Where the walls at the map's edge and round its holes end. */
  base: number;
  /** The walls' red, green and blue. */
  wall: ArrayLike<number>;
  /** The red, green and blue behind each row of the frame. */
  backdrop: Float32Array;
  /** How much of the ground shows through the haze, at evenly spaced depths up to `far`. */
  clarity: Float32Array;
  far: number;
  lens: Lens;
}

/** How a camera projects. */
export interface Lens {
  /** The focal length, in pixels. */
  focal: number;
  /** The row of the frame that it looks along. */
  centre: number;
  /** Radians below the horizontal. */
  pitch: number;
}

/** Where a camera is, and the unit vector along the map that it faces. */
export interface Eye {
  x: number;
  y: number;
  z: number;
  facing: Pair;
}

/** The rays that fan out from the eye, and how far each has got. */
interface Fan {
  count: number;
  /** The columns of the frame that are being drawn, and the rays that cross them, up to the last. */
  left: number;
  right: number;
  firstRay: number;
  endRay: number;
  /** A ray's slope to the right of the one before. */
  spread: number;
  /** The row of the frame above which each ray has drawn nothing yet. */
  skyline: Float32Array;
  /** 1 for a ray whose last step was over ground. */
  grounded: Uint8Array;
  /** The pixels between two rays, in each row of the frame. */
  spacing: Float32Array;
  /** For those columns, each pixel's red, green and blue, weighted by cover, and that cover. */
  sums: Float32Array;
  size: Pair;
}

const RAYS_PER_PIXEL = 2;

/** How bright water is where a wall cuts through it. */
const CUT_WATER = 0.55;

/** A larger frame is drawn some columns at a time, as each pixel takes 16 bytes meanwhile. */
const PIXELS_AT_ONCE = 2 ** 21;

const sumBytes = scratchBytes();

/** A lens that takes in at most 66° across and 40° down, over `zoom`. `pitch` is in degrees. */
export function lensOf([width, height]: Pair, pitch: number, zoom = 1): Lens {
  const focal = zoom * Math.max(width / 1.3, height / 0.73);
  return { focal, centre: height / 2, pitch: pitch * Math.PI / 180 };
}

/** The row of the frame that the horizon is on, or 0 if it is above the frame. */
export function horizonOf({ centre, focal, pitch }: Lens): number {
  return Math.max(0, centre - focal * Math.tan(pitch));
}

/** The memory that drawing a frame takes, besides its pixels. */
export function perspectiveBytes([width, height]: Pair): number {
  return 16 * Math.min(width * height, PIXELS_AT_ONCE);
}

/**
 * Draws ground in perspective, near to far. Each ray is an upright plane through the eye, in which
 * ground shows only above all that is nearer. Pitch makes a ray a slanted line in the frame, and
 * what it draws is spread over the pixels that it crosses, by area.
 */
export function drawPerspective(pixels: Uint8Array, size: Pair, land: Landscape, eye: Eye): void {
  const { focal, centre, pitch } = land.lens;
  const steepest = Math.tan(pitch + Math.atan((size[1] - centre) / focal));
  const start = Math.max(0.5, (eye.z - land.top) / steepest);
  const columns = Math.floor(PIXELS_AT_ONCE / size[1]);
  const { sea, sheen, lens } = land;
  const backdrop = sea ? withSea(land.backdrop, sea, sheen, lens, eye.z) : land.backdrop;
  for (let left = 0; left < size[0]; left += columns) {
    const fan = fanOf(size, land.lens, left, Math.min(left + columns, size[0]));
    for (let ahead = start; ahead < land.far / Math.cos(pitch);) {
      checkCancelled();
      drawSlice(fan, land, eye, ahead);
      ahead += Math.max(0.7, 0.6 * ahead / focal);
    }
    addBackdrop(pixels, fan, backdrop);
  }
}

function fanOf(size: Pair, { focal, centre, pitch }: Lens, left: number, right: number): Fan {
  const [width, height] = size;
  const scaleAt = (y: number) => focal * Math.cos(pitch) - (y + 0.5 - centre) * Math.sin(pitch);
  const spread = 1 / (RAYS_PER_PIXEL * scaleAt(0));
  const count = 2 * Math.ceil(width / 2 / (spread * scaleAt(height - 1)));
  const length = 4 * (right - left) * height;
  const sums = new Float32Array(sumBytes(4 * length).buffer, 0, length).fill(0);
  const spacing = new Float32Array(height).map((_, y) => spread * scaleAt(y));
  const skyline = new Float32Array(count).fill(height);
  const grounded = new Uint8Array(count).fill(1);
  const raysAt = (x: number) =>
    [0, height - 1].map((y) => count / 2 + (x - width / 2) / spacing[y]);
  const firstRay = Math.max(0, Math.floor(Math.min(...raysAt(left))) - 2);
  const endRay = Math.min(count, Math.ceil(Math.max(...raysAt(right))) + 2);
  return { count, left, right, firstRay, endRay, spread, skyline, grounded, spacing, sums, size };
}

/** Draws the line of ground that lies across the view, a distance ahead of the eye. */
const drawSlice = hotLoop((fan: Fan, land: Landscape, eye: Eye, ahead: number): void => {
  const { count, firstRay, endRay, skyline, grounded } = fan;
  const { width, height, heights, colours, clarity, wall, lens: { focal, centre, pitch } } = land;
  const { wet, sheen, sea, period } = land;
  const cos = Math.cos(pitch), sin = Math.sin(pitch), eyeZ = eye.z;
  const level = ahead * cos, lift = ahead * sin, perDepth = (clarity.length - 1) / land.far;
  const rowOf = (z: number) => {
    const depth = level + (eyeZ - z) * sin;
    return depth > 0 ? centre + focal * ((eyeZ - z) * cos - lift) / depth : -1;
  };
  const highest = Math.max(0, rowOf(land.top));
  const stepX = -eye.facing[1] * ahead * fan.spread, stepY = eye.facing[0] * ahead * fan.spread;
  const startX = eye.x + ahead * eye.facing[0] - stepX * (count - 1) / 2;
  const south = eye.y + ahead * eye.facing[1] - stepY * (count - 1) / 2;
  const startY = period ? south - period * Math.floor(south / period) : south;
  for (let ray = firstRay; ray < endRay; ray++) {
    let bottom = skyline[ray];
    if (bottom <= highest) continue;
    const x = startX + ray * stepX, y = startY + ray * stepY;
    if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) {
      grounded[ray] = 0;
      continue;
    }
    const i = x | 0, j = y | 0, k = j * width + i, u = x - i, v = y - j;
    const w3 = u * v, w2 = v - w3, w1 = u - w3, w0 = 1 - u - w2;
    const z = w0 * heights[k] + w1 * heights[k + 1] + w2 * heights[k + width] +
      w3 * heights[k + width + 1];
    const onWall = grounded[ray] === 0;
    grounded[ray] = z === z ? 1 : 0;
    const drop = eyeZ - z, depth = level + drop * sin;
    // Multiplied out, since most ground is hidden and a division is slow.
    if (!(focal * (drop * cos - lift) < (bottom - centre) * depth)) continue;
    const top = Math.max(0, rowOf(z));
    skyline[ray] = top;
    const clear = clarity[Math.min(clarity.length - 1, Math.max(0, depth * perDepth)) | 0];
    const a = colours[k], b = colours[k + 1], c = colours[k + width], d = colours[k + width + 1];
    let red = w0 * (a >> 16) + w1 * (b >> 16) + w2 * (c >> 16) + w3 * (d >> 16);
    let green = w0 * (a >> 8 & 255) + w1 * (b >> 8 & 255) + w2 * (c >> 8 & 255) +
      w3 * (d >> 8 & 255);
    let blue = w0 * (a & 255) + w1 * (b & 255) + w2 * (c & 255) + w3 * (d & 255);
    const water = wet
      ? (w0 * wet[k] + w1 * wet[k + 1] + w2 * wet[k + width] + w3 * wet[k + width + 1]) / 255
      : 0;
    if (onWall) {
      bottom = Math.min(bottom, rowOf(land.base));
      const facesSun = i < 2 || Number.isNaN(heights[k - 2]);
      const light = facesSun ? 1.3 : i + 3 >= width || Number.isNaN(heights[k + 3]) ? 0.7 : 1;
      // Only a sea is cut open, as a river would leave a stripe down to the base.
      const cut = z < 0.5 ? water : 0;
      red = light * (wall[0] + cut * (CUT_WATER * red - wall[0]));
      green = light * (wall[1] + cut * (CUT_WATER * green - wall[1]));
      blue = light * (wall[2] + cut * (CUT_WATER * blue - wall[2]));
    } else if (water > 0) {
      const row = 4 * (top | 0), share = water * sheen[row + 3];
      red += share * (sheen[row] - red);
      green += share * (sheen[row + 1] - green);
      blue += share * (sheen[row + 2] - blue);
    }
    if (sea) {
      const share = hazeAt(depth, sea);
      red += share * (sea.haze[0] - red);
      green += share * (sea.haze[1] - green);
      blue += share * (sea.haze[2] - blue);
    }
    cover(fan, ray, top, bottom, red, green, blue, clear);
  }
});

/** Adds a colour to the pixels that a ray crosses between two heights in the frame. */
function cover(
  { count, left: first, right: end, spacing, sums, size }: Fan,
  ray: number,
  top: number,
  bottom: number,
  red: number,
  green: number,
  blue: number,
  clear: number,
): void {
  const width = size[0], offset = ray - count / 2;
  for (let y = top | 0; y < bottom; y++) {
    const tall = clear * (Math.min(bottom, y + 1) - Math.max(top, y));
    const left = width / 2 + offset * spacing[y], right = Math.min(end, left + spacing[y]);
    for (let x = left > first ? left | 0 : first; x < right; x++) {
      const area = tall * (Math.min(right, x + 1) - Math.max(left, x));
      const at = 4 * (y * (end - first) + x - first);
      sums[at] += area * red;
      sums[at + 1] += area * green;
      sums[at + 2] += area * blue;
      sums[at + 3] += area;
    }
  }
}

const addBackdrop = hotLoop((pixels: Uint8Array, fan: Fan, backdrop: Float32Array): void => {
  const { sums, left, right, size: [width, height] } = fan;
  for (let y = 0, at = 0; y < height; y++) {
    const red = backdrop[3 * y], green = backdrop[3 * y + 1], blue = backdrop[3 * y + 2];
    for (let x = left, to = 3 * (y * width + left); x < right; x++, at += 4, to += 3) {
      const open = 1 - sums[at + 3];
      pixels[to] = Math.min(255, sums[at] + open * red + 0.5);
      pixels[to + 1] = Math.min(255, sums[at + 1] + open * green + 0.5);
      pixels[to + 2] = Math.min(255, sums[at + 2] + open * blue + 0.5);
    }
  }
});
