// A model with its light and its sky: all that a thread needs to draw it from any camera.

import { axesOf, type Camera } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import { sunAt } from "../hillshade.ts";
import { channelsOf, mix } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { colourAt, colourTable } from "../palette/ramp.ts";
import { waterColour } from "../water.ts";
import { type Light, lightOf, SHADES, texturesOf } from "./lighting.ts";
import type { Model } from "./model.ts";
import { type Blocks, quadtreeOf } from "./quadtree.ts";
import { type Shadows, shadowsOf } from "./shadows.ts";
import type { Texture } from "./texture.ts";

/** The colours, the air and the sun. */
export interface Look {
  palette: Palette;
  /** From 0 to 1. */
  haze: number;
  /** Degrees clockwise from north, and above the horizon. */
  azimuth: number;
  altitude: number;
  /** The metres at which all has faded into the sky. Solids then get their colours by distance. */
  sight?: number;
}

/** Plain data in shared memory. Colours are red, green and blue, from 0 to 255. */
export interface Scene extends Pick<Look, "haze" | "sight"> {
  model: Model;
  light: Light;
  shadows: Shadows;
  /** Only for ground. */
  ground?: { quadtree: Blocks[]; land: Texture; water?: Texture };
  /** The sky's colours, by the square root of the sine of the angle above the horizon. */
  sky: Float32Array;
  /** The solids' colours, from near to far. */
  layers: Float32Array;
  wall: number[];
  /** The colour of the floor or the open sea. */
  floor: number[];
}

/** The sun stands this many degrees to the left of where the camera looks, and so high. */
const SUN = { aside: 102, altitude: 24 };

/** A sun from the side, which shows the most relief. */
export function sunFor(camera: Camera): Pick<Look, "azimuth" | "altitude"> {
  const { right } = axesOf(camera), heading = Math.atan2(right[2], right[0]) * 180 / Math.PI;
  return { azimuth: (Math.round(heading) - SUN.aside + 720) % 360, altitude: SUN.altitude };
}

/** Lights a model. */
export async function sceneOf(model: Model, look: Look, tools: Tools): Promise<Scene> {
  const { palette, haze, sight } = look, [east, south, up] = sunAt(look.azimuth, look.altitude);
  const light = lightOf([east, up, south], palette);
  let floor: number[] = channelsOf(mix(palette.haze, palette.sky.horizon, 0.5));
  if (model.sea) {
    const rgb = new Float32Array(3);
    waterColour(rgb, model.sea.depth);
    floor = Array.from(rgb, Math.round);
  }
  const shadows = await shadowsOf(model, light.sun, tools);
  const ground = model.rows ? undefined : {
    quadtree: await quadtreeOf(model, tools),
    ...await texturesOf(model, { light, palette, offing: floor }, tools),
  };
  return {
    model,
    light,
    shadows,
    ground,
    haze,
    sight,
    sky: skyOf(palette),
    layers: colourTable(palette.layers, SHADES),
    wall: channelsOf(mix(colourAt(palette.ground, 0.6), 0x54463e, 0.7)),
    floor,
  };
}

/** A ramp gives whole bytes and has corners, which would show as bands, so it is smoothed. */
function skyOf({ sky, haze }: Palette): Float32Array {
  const low = mix(haze, sky.horizon, 0.6);
  const table = colourTable([[0, low], [0.14, sky.horizon], [0.62, sky.top], [1, sky.top]], SHADES);
  const REACH = 48;
  return table.map((_, k) => {
    const n = Math.floor(k / 3), reach = Math.min(REACH, n, SHADES - 1 - n);
    let sum = 0;
    for (let m = -reach; m <= reach; m++) sum += table[k + 3 * m];
    return sum / (2 * reach + 1);
  });
}
