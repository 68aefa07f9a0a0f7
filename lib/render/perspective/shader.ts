// The colour of what a sample sees.

import { rowTone } from "../solids/profiles.ts";
import { grainAt } from "./grain.ts";
import { SHADES, toned } from "./lighting.ts";
import {
  EAST,
  FLOOR,
  GROUND,
  KIND_BITS,
  NORTH,
  type Raster,
  SKY,
  SOUTH,
  TOP,
  WEST,
} from "./raster.ts";
import type { Scene } from "./scene.ts";
import { AROUND, lightAt } from "./shadows.ts";
import { sampleTexture } from "./texture.ts";

/** How much a full shadow dims the red, green and blue of water, and of the floor. */
const WATER_SHADOW = [0.4, 0.34, 0.26], FLOOR_SHADOW = [0.5, 0.48, 0.42];

/** The most that haze hides of an open sea, which leaves the horizon to be seen. */
const MOST_HAZE = 0.82;

/** The longest ripples along the map's side. */
const RIPPLES = 70;

/** The sine of the steepest angle under the horizon at which the sky may start. */
const MOST_DIP = 0.4;

/** The floor fades into the sky over this share of the map's side, from the model outward. */
const FLOOR_REACH = 0.7;

/** The cosine of the sharpest turn in a slab's top that is shaded as a curve. */
const CREASE = 0.8;

/** The light on solids. It is nearly white, or their colours would turn grey. */
const SOLID_SKY = [0.31, 0.34, 0.39], SOLID_SUN = [1.15, 1.05, 0.9];

/** The width of the bright edge of a solid's top, as a share of the map's side. */
const BEVEL = 0.004;

/** Colours points of one picture. Numbers pass between its methods in arrays, which V8 does not box. */
export class Shader {
  /** What `shade` takes: a column and a row of the picture, and the nearness there. */
  readonly sample: Float64Array = new Float64Array(3);
  /** What it gives: red, green and blue. */
  readonly colour: Float64Array = new Float64Array(4);
  readonly #scene: Scene;
  /** The ray through the picture's corner, its change by column and by row, and the eye. */
  readonly #rays: Float64Array;
  /** The sample's unit ray, and the point that it sees. */
  readonly #ray = new Float64Array(3);
  readonly #point = new Float64Array(3);
  readonly #normal = new Float64Array(3);
  readonly #place = new Float64Array(3);
  readonly #grain = new Float64Array(3);
  readonly #light = new Float64Array(2);
  readonly #water = new Float64Array(4);
  readonly #sky = new Float64Array(3);
  /** The texels in a pixel at a depth of 1. */
  readonly #blur: number;
  /** Haze starts where the model does, so that a long lens sees as clearly as a short one. */
  readonly #clear: number;
  /** The sine of the angle under the horizon at which the sky starts. */
  readonly #dip: number;

  /** `blur` is the width in pixels that the ground's texture is averaged over. */
  constructor(scene: Scene, { axes, eye, focal, width, height }: Raster, blur: number) {
    const { right, up, forward } = axes, { cell, bounds: [low, high] } = scene.model;
    this.#scene = scene;
    this.#rays = Float64Array.of(
      ...forward.map((ahead, k) => ahead + (height * up[k] - width * right[k]) / 2 / focal),
      ...right.map((part) => part / focal),
      ...up.map((part) => -part / focal),
      ...eye,
    );
    this.#blur = blur / focal / Math.sqrt(cell[0] * cell[1]);
    const gaps = eye.map((at, k) => Math.max(low[k] - at, 0, at - high[k]));
    this.#clear = scene.sight ? 0 : Math.max(Math.hypot(...gaps), scene.clear ?? 0);
    // A floor ends in the sky just behind the model, as a studio's backdrop does.
    const { floor, sea, side } = scene.model, above = Math.max(eye[1] - floor, 0);
    const behind = scene.sight ??
      Math.hypot((low[0] + high[0]) / 2 - eye[0], (low[2] + high[2]) / 2 - eye[2]) + 0.6 * side;
    this.#dip = sea ? 0 : Math.min(above / Math.hypot(above, behind), MOST_DIP);
  }

  /** Whether the rays at a row of the picture go down to the floor. */
  seesFloor(row: number): boolean {
    const rays = this.#rays;
    return rays[1] + row * rays[7] < 0 && rays[10] > this.#scene.model.floor;
  }

  /** Sets `colour` for `sample`, which sees `id`. */
  shade(id: number): void {
    const rays = this.#rays, ray = this.#ray, point = this.#point, { sample, colour } = this;
    const x = rays[0] + sample[0] * rays[3] + sample[1] * rays[6];
    const y = rays[1] + sample[1] * rays[7];
    const z = rays[2] + sample[0] * rays[5] + sample[1] * rays[8];
    const length = Math.sqrt(x * x + y * y + z * z), per = 1 / length, sky = this.#sky;
    ray[0] = x * per, ray[1] = y * per, ray[2] = z * per;
    if (id === SKY) {
      this.#findSky(1);
      colour[0] = sky[0], colour[1] = sky[1], colour[2] = sky[2];
      return;
    }
    const { model, haze, sight } = this.#scene;
    const depth = id === FLOOR ? (model.floor - rays[10]) / y : 1 / sample[2];
    point[0] = rays[9] + depth * x,
      point[1] = rays[10] + depth * y,
      point[2] = rays[11] + depth * z;
    this.#place[2] = depth * this.#blur;
    if (id === GROUND) this.#ground();
    else if (id === FLOOR) this.#floor();
    else this.#face(id);

    // Haze is thickest in the valleys.
    const distance = depth * length, low = model.span[0], tall = model.span[1] - low;
    const height = point[1] > low && tall > 0 ? Math.min((point[1] - low) / tall, 1) : 0;
    const air = haze * (1.7 - 0.8 * height) * Math.max(distance - this.#clear, 0) /
      (sight ? sight / 2 : model.side);
    const thickness = air * (0.45 + air);
    let share = (model.sea ? MOST_HAZE : 1) * thickness / (1 + thickness), gone = 0;
    if (id === FLOOR && !model.sea) {
      const [least, most] = model.bounds;
      const east = Math.max(least[0] - point[0], point[0] - most[0], 0);
      const south = Math.max(least[2] - point[2], point[2] - most[2], 0);
      gone = Math.sqrt(east * east + south * south) / (FLOOR_REACH * model.side);
      share = 0;
    }
    this.#findSky(0);
    const { thinHaze } = this.#scene;
    for (let c = 0; c < 3; c++) {
      colour[c] += share * (thinHaze[c] + share * (sky[c] - thinHaze[c]) - colour[c]);
    }
    if (sight !== undefined) gone = Math.max(gone, 2 * distance / sight - 1);
    if (!(gone > 0)) return;
    share = gone < 1 ? gone * gone * (3 - 2 * gone) : 1;
    this.#findSky(1);
    for (let c = 0; c < 3; c++) colour[c] += share * (sky[c] - colour[c]);
  }

  /** The sky along the ray (1), at the horizon under it (0), or as water mirrors it (-1). */
  #findSky(way: number): void {
    const ray = this.#ray, out = this.#sky, { sky, light: { sun } } = this.#scene;
    // Waves show the sky from higher up than a mirror would.
    const up = way < 0 ? 0.06 - 0.94 * ray[1] : way * Math.min(ray[1] + this.#dip, 1);
    const at = up > 0 ? 3 * (Math.sqrt(up) * (SHADES - 1) | 0) : 0;
    const toSun = 0.5 + 0.5 * (ray[0] * sun[0] + (up > 0 ? up * sun[1] : 0) + ray[2] * sun[2]);
    const square = toSun * toSun, glow = 1 + 0.13 * square * square * square;
    out[0] = sky[at] * glow;
    out[1] = sky[at + 1] * (0.3 + 0.7 * glow);
    out[2] = sky[at + 2] * (0.8 + 0.2 * glow);
  }

  #findPlace(): void {
    const { heights, cell } = this.#scene.model, place = this.#place, point = this.#point;
    place[0] = point[0] / cell[0] - heights.x, place[1] = point[2] / cell[1] - heights.y;
  }

  #ground(): void {
    const { land, water } = this.#scene.ground!, { colour } = this, place = this.#place;
    this.#findPlace();
    sampleTexture(colour, land, place);
    if (place[2] < 1 && this.#scene.model.albedo) this.#roughen();
    if (!water) return;
    const wet = this.#water;
    sampleTexture(wet, water, place);
    // From near by a shore is still only a pixel wide, and from afar a river stays in sight.
    if (place[2] < 1) wet[3] = Math.min(0.5 + (wet[3] - 0.5) / place[2], 1);
    else wet[3] += (1 - 1 / place[2]) * wet[3] * (1 - wet[3]);
    if (wet[3] > 0) this.#flood();
  }

  /** Ground whose cells are wider than a pixel would look out of focus without a grain. */
  #roughen(): void {
    const { colour } = this, grain = this.#grain, point = this.#point;
    const per = 1 / this.#scene.model.cell[0];
    grain[0] = point[0] * per, grain[1] = point[2] * per, grain[2] = this.#place[2];
    const gain = 1 + 0.055 * grainAt(grain, 6);
    colour[0] *= gain, colour[1] *= gain, colour[2] *= gain;
  }

  /** Lays `#water` over the colour, whose fourth number is its share of the sun. */
  #flood(): void {
    const { colour } = this, wet = this.#water, sky = this.#sky, { tint } = this.#scene.light;
    this.#findSky(-1);
    // Schlick's form of Fresnel's law, but lower at the horizon, as on water with waves.
    const flat = Math.min(1 + this.#ray[1], 1), square = flat * flat;
    const grain = this.#grain, { side, cell } = this.#scene.model, per = RIPPLES / side;
    grain[0] = this.#point[0] * per, grain[1] = this.#point[2] * per;
    grain[2] = this.#place[2] * cell[0] * per / Math.abs(this.#ray[1]);
    const mirrored = (0.07 + 0.5 * square * square * flat) * (1 + 0.2 * grainAt(grain, 4));
    for (let c = 0; c < 3; c++) {
      const own = 0.8 * wet[c] * tint[c];
      const seen = (own + mirrored * (sky[c] - own)) * (1 - WATER_SHADOW[c] * (1 - colour[3]));
      colour[c] += wet[3] * (seen - colour[c]);
    }
  }

  #floor(): void {
    const { offing, shadows, floorShade, model } = this.#scene, { colour } = this;
    const light = this.#light, point = this.#point, place = this.#place;
    if (!floorShade) lightAt(light, shadows, point);
    if (model.sea) {
      const wet = this.#water;
      wet[0] = offing[0], wet[1] = offing[1], wet[2] = offing[2], wet[3] = 1, colour[3] = light[0];
      return this.#flood();
    }
    if (floorShade) {
      const { texture, corner, texel } = floorShade;
      place[0] = (point[0] - corner[0]) / texel, place[1] = (point[2] - corner[1]) / texel;
      place[2] = 0;
      sampleTexture(colour, texture, place);
    } else colour[3] = 1 - 0.5 * light[0];
    this.#findSky(1);
    for (let c = 0; c < 3; c++) colour[c] = this.#sky[c] * (1 - FLOOR_SHADOW[c] * colour[3]);
  }

  /** A wall of the ground, or a face of a solid. */
  #face(id: number): void {
    const { model, shadows, light: { sun, direct, ambient } } = this.#scene, { rows } = model;
    const { colour } = this, point = this.#point, normal = this.#normal, light = this.#light;
    const kind = id & (1 << KIND_BITS) - 1, index = id >> KIND_BITS;
    normal[0] = kind === EAST ? 1 : kind === WEST ? -1 : 0;
    normal[1] = 0;
    normal[2] = kind === SOUTH ? 1 : kind === NORTH ? -1 : 0;
    if (kind === TOP) this.#findNormal(index);

    // The light is taken a little way out, or the face would lie in its own shadow.
    const east = point[0], south = point[2];
    if (kind !== TOP) {
      point[0] += normal[0] * shadows.cell[0], point[2] += normal[2] * shadows.cell[1];
    }
    lightAt(light, shadows, point);
    point[0] = east, point[2] = south;
    const facing = normal[0] * sun[0] + normal[1] * sun[1] + normal[2] * sun[2];
    const hidden = Math.max(light[1] / (AROUND * model.side) + 0.3, 0);
    const sky = (1.9 + 0.25 * normal[1] + 0.3 * facing) * (1 - 0.6 * hidden / (1 + hidden));
    const lit = facing > 0 ? facing * light[0] : 0;
    if (rows) {
      light[0] = lit, light[1] = sky;
      return this.#solid(kind === TOP ? Math.floor(south / rows.depth) - rows.first : index);
    }
    this.#wall();
    for (let c = 0; c < 3; c++) {
      colour[c] = toned(colour[c] * Math.sqrt(ambient[c] * sky + direct[c] * lit));
    }
  }

  /** The normal of a top, from its point `k` to the next. */
  #findNormal(k: number): void {
    const { points, curved } = this.#scene.model.rows!, normal = this.#normal;
    const run = points[2 * k + 2] - points[2 * k], rise = points[2 * k + 3] - points[2 * k + 1];
    const length = Math.sqrt(run * run + rise * rise),
      along = (this.#point[0] - points[2 * k]) / run;
    normal[0] = -rise / length, normal[1] = run / length;
    const other = along < 0.5 ? k - 1 : k + 1;
    if (!curved || other < 0 || 2 * other + 3 >= points.length) return;
    const x = points[2 * other + 2] - points[2 * other];
    const y = points[2 * other + 3] - points[2 * other + 1], next = Math.sqrt(x * x + y * y);
    if (!(x * run + y * rise > CREASE * length * next)) return;
    const share = Math.abs(along - 0.5) * 2 * length / (length + next);
    normal[0] += share * (-y / next - normal[0]), normal[1] += share * (x / next - normal[1]);
  }

  /** A face of a row, whose light from the sun and from the sky is in `#light`. */
  #solid(row: number): void {
    const { model, layers, sight } = this.#scene, { first, depth, gap, rowStarts } = model.rows!;
    const tone = sight
      ? 1.3 * Math.abs((first + row + 0.5) * depth - this.#rays[11]) / sight
      : rowTone(row, rowStarts.length - 1);
    const point = this.#point, up = this.#normal[1], lit = this.#light[0], sky = this.#light[1];
    const rise = Math.min(Math.max((point[1] - model.floor) / (model.span[1] - model.floor), 0), 1);
    // Light and height move a face along the ramp, which keeps its hue and gives dark rows a form.
    const along = 0.16 + 0.52 * Math.min(tone, 1) + 0.26 * lit + 0.15 * up + 0.22 * rise;
    const at = 3 * (Math.min(along, 1) * (SHADES - 1) | 0);
    // A top's long edges catch the light, as a bevel would.
    const inside = (1 - gap) * depth / 2 - Math.abs(point[2] - (first + row + 0.5) * depth);
    const bevel = Math.min(BEVEL * model.side, 0.12 * depth);
    const width = bevel + 2 * this.#place[2] * model.cell[0];
    const gleam = up > 0 && inside < width ? (1 - Math.max(inside, 0) / width) * bevel / width : 0;
    for (let c = 0; c < 3; c++) {
      const shaded = layers[at + c] * Math.sqrt(SOLID_SKY[c] * sky + SOLID_SUN[c] * lit);
      this.colour[c] = toned(shaded + (0.25 + 0.6 * lit) * gleam * (255 - shaded));
    }
  }

  /** Water is cut open down to its bed. */
  #wall(): void {
    const { model: { bed, heights }, ground, wall, light: { tint } } = this.#scene;
    const { colour } = this, place = this.#place, wet = this.#water;
    colour[0] = wall[0], colour[1] = wall[1], colour[2] = wall[2];
    if (!bed) return;
    this.#findPlace();
    const { data, width } = bed.planes;
    const u = Math.min(Math.max(place[0] - 0.5, 0), heights.width - 1.001);
    const v = Math.min(Math.max(place[1] - 0.5, 0), heights.height - 1.001);
    const i = u | 0, j = v | 0, k = j * width + i;
    const above = data[k] + (u - i) * (data[k + 1] - data[k]);
    const below = data[k + width] + (u - i) * (data[k + width + 1] - data[k + width]);
    const over = this.#point[1] - (above + (v - j) * (below - above)) * bed.lift;
    const pixel = place[2] * this.#scene.model.cell[0];
    if (!(over > -pixel / 2)) return;
    sampleTexture(wet, ground!.water!, place);
    const share = wet[3] * Math.min(over / pixel + 0.5, 1);
    for (let c = 0; c < 3; c++) colour[c] += share * (0.85 * wet[c] * tint[c] - colour[c]);
  }
}
