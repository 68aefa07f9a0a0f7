import type { Input, Tools } from "../../../lib/core/definition.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import { Resources } from "../../../lib/core/portable.ts";
import type { Part } from "../../../lib/core/spec.ts";
import type { Painting } from "../../../lib/render/albedo/wear.ts";
import type { Stops } from "../../../lib/render/palette/ramp.ts";
import type { Filming } from "./camera.ts";
import type { GlbMesh } from "./glb.ts";
import { mergesWater, type Model, type Modelling } from "./model.ts";

/** How a model is coloured and seen, besides how it was made. */
export interface Saving extends Modelling, Filming {
  ramp: Stops;
  painting?: Painting;
  /** The pixels along the longer side of the ground's texture. */
  texture?: number;
}

/** Saves the model of a region in its format, and gives the size of the ground's texture. */
export async function saveModel(
  model: Model,
  { input, region, part }: { input: Input; region: Region; part: Part },
  options: Saving,
  tools: Tools,
): Promise<Pair | undefined> {
  const { format, style, base, ramp, painting, flood } = options, { breathe } = tools;
  const { geometry, water, scale } = model, isWet = water.triangles.length > 0;
  if (format === "stl") {
    const { encodeStl } = await import("./stl.ts");
    return void await part.save(encodeStl(geometry));
  }
  const meshes: GlbMesh[] = [{ name: "Terrain", geometry }];
  if (isWet) meshes.push({ name: "Water", geometry: water });
  if (format === "obj") {
    const { encodeObj } = await import("./obj.ts");
    return void await part.save(encodeObj(meshes, ramp, breathe));
  }
  const held = new Resources();
  try {
    if (geometry.triangles.length > 0 && (painting || isWet)) {
      const { groundTexture, waterTexture } = await import("./texture.ts");
      const whole = Math.max(input.grid.width, input.grid.height);
      const side = part.tileSize
        ? Math.min(part.tileSize, whole)
        : Math.max(region.width, region.height);
      const piece = { input, region, side, held };
      const how = { pixels: options.texture, water: mergesWater(options) ? flood : undefined };
      if (painting) meshes[0].texture = await groundTexture(piece, painting, how, tools);
      if (isWet) meshes[1].texture = await waterTexture(piece, flood!, tools);
    }
    const { encodeGlb } = await import("./glb.ts");
    const { shotOf } = await import("./camera.ts");
    const shot = geometry.triangles.length > 0
      ? await shotOf(model, { input, region, quiet: part.tileSize !== undefined }, options, tools)
      : undefined;
    const open = style === "surface" && base === undefined, local = options.region !== undefined;
    await part.save(
      encodeGlb(meshes, { ramp, open, unit: base ? 0.001 : 1, scale, local, shot }, breathe),
    );
    return meshes[0].texture?.size;
  } finally {
    held.dispose();
  }
}
