// A model with its light and its sky: all that a thread needs to draw it from any camera.

import { axesOf, type Camera } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import { sunAt } from "../hillshade.ts";
import { channelsOf, mix } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { colourAt, colourTable } from "../palette/ramp.ts";
import { waterColour } from "../water.ts";
import { type FloorShade, floorShadeOf } from "./floor.ts";
import { type Light, lightOf, SHADES, texturesOf } from "./lighting.ts";
import type { Model } from "./model.ts";
import { type Blocks, quadtreeOf } from "./quadtree.ts";
import { type Shadows, shadowsOf } from "./shadows.ts";
import type { Texture } from "./texture.ts";
import type { SunValues } from "./sun_options.ts";

/** The colours, the air and the sun. */
export interface Look {
  palette: Palette;
  /** From 0 to 1, or more for a view of a small part of the map. */
  haze: number;
  /** The metres from the camera that are free of haze. Default: those up to the model. */
  clear?: number;
  /** Degrees clockwise from north, and above the horizon. */
  azimuth: number;
  altitude: number;
  /** The metres at which all has faded into the sky. Solids then get their colours by distance. */
  sight?: number;
}

/** Plain data in shared memory. Colours are red, green and blue, from 0 to 255. */
export interface Scene extends Pick<Look, "haze" | "clear" | "sight"> {
  model: Model;
  light: Light;
  shadows: Shadows;
  /** Only where a floor lies round the model. */
  floorShade?: FloorShade;
  /** Only for ground. */
  ground?: { quadtree: Blocks[]; land: Texture; water?: Texture };
  /** The sky's colours, by the square root of the sine of the angle above the horizon. */
  sky: Float32Array;
  /** The solids' colours, from near to far. */
  layers: Float32Array;
  wall: number[];
  /** The colour of the open sea, if there is one. */
  offing: number[];
  /** The colour of thin haze. Thick haze has that of the horizon. */
  thinHaze: number[];
}

type Sun = Pick<Look, "azimuth" | "altitude">;

/** The sun that was asked for, or else the usual one. */
export function sunFor(camera: Camera, model?: Model, asked: SunValues = {}): Sun {
  const { azimuth, altitude } = usualSun(camera, model);
  return { azimuth: asked.sunAzimuth ?? azimuth, altitude: asked.sunAltitude ?? altitude };
}

/**
 * A sun that shows the most relief: from the camera's left. On solids it is higher, and glances
 * along the fronts of the rows from the end that the camera cannot see.
 */
function usualSun(camera: Camera, model?: Model): Sun {
  const { right, forward } = axesOf(camera);
  if (model?.rows) {
    const fromSouth = forward[0] > 0 ? 122 : 238;
    return { azimuth: forward[2] > 0 ? (540 - fromSouth) % 360 : fromSouth, altitude: 40 };
  }
  const heading = Math.round(Math.atan2(right[2], right[0]) * 180 / Math.PI);
  return { azimuth: (heading - 96 + 720) % 360, altitude: 16 };
}

/** Lights a model. */
export async function sceneOf(model: Model, look: Look, tools: Tools): Promise<Scene> {
  const { palette, haze, clear, sight } = look,
    [east, south, up] = sunAt(look.azimuth, look.altitude);
  const light = lightOf([east, up, south], palette);
  const rgb = new Float32Array(3);
  waterColour(rgb, model.sea?.depth ?? 0);
  const offing = Array.from(rgb, Math.round);
  const shadows = await shadowsOf(model, light.sun, tools);
  const ground = model.rows ? undefined : {
    quadtree: await quadtreeOf(model, tools),
    ...await texturesOf(model, { light, palette, offing }, tools),
  };
  return {
    model,
    light,
    shadows,
    floorShade: sight || model.sea ? undefined : floorShadeOf(model, shadows, tools),
    ground,
    // The ramp of layers has haze in it already.
    haze: model.rows ? haze / 2 : haze,
    clear,
    sight,
    sky: skyOf(palette),
    layers: colourTable(palette.layers, SHADES),
    wall: channelsOf(mix(colourAt(palette.ground, 0.6), 0x54463e, 0.7)),
    offing,
    thinHaze: channelsOf(mix(palette.haze, palette.sky.top, model.rows ? 0.2 : 0.8)),
  };
}

/** A ramp gives whole bytes and has corners, which would show as bands, so it is smoothed. */
function skyOf({ sky, haze }: Palette): Float32Array {
  const low = mix(haze, sky.horizon, 0.6),
    zenith = mix(sky.top, sky.horizon === sky.top ? sky.top : 0x10204a, 0.25);
  const table = colourTable([[0, low], [0.16, sky.horizon], [0.58, sky.top], [1, zenith]], SHADES);
  const REACH = 48;
  return table.map((_, k) => {
    const n = Math.floor(k / 3), reach = Math.min(REACH, n, SHADES - 1 - n);
    let sum = 0;
    for (let m = -reach; m <= reach; m++) sum += table[k + 3 * m];
    return sum / (2 * reach + 1);
  });
}
