import type { Preview } from "../api.ts";
import { extentOf } from "./height_grid.ts";
import type { Layers } from "./layers.ts";

/** An output's picture, with a pixel for each cell of the ground. */
export interface Drape {
  pixels: ImageData;
  /** True if it is shown as it is, and false if it is to be lit. */
  finished: boolean;
}

/** The colours of a splat's layers. They start again after the last. */
const SPLAT_COLOURS = Object.entries({
  green: [112, 168, 84],
  yellow: [240, 214, 110],
  grey: [150, 146, 150],
  red: [214, 66, 56],
  blue: [70, 120, 214],
  white: [250, 250, 250],
  purple: [150, 84, 190],
  orange: [240, 146, 50],
});

/** Proportions that differ by less than this share are the same. */
const SAME_SHAPE = 0.02;

/** Lays an output's PNG files on a ground. Undefined if they are not maps of it. */
export async function drapeOf(
  files: Blob[],
  kind: NonNullable<Layers["picture"]>["kind"],
  ground: Preview,
): Promise<Drape | undefined> {
  if (kind !== "weights") {
    const pixels = files[0] && await pixelsOf(files[0], ground);
    return pixels && { pixels, finished: kind === "finished" };
  }
  const pixels = new ImageData(ground.width, ground.height), { data } = pixels;
  for (const [layer, file] of files.entries()) {
    const weights = (await pixelsOf(file, ground))!.data;
    const [, colour] = SPLAT_COLOURS[layer % SPLAT_COLOURS.length];
    for (let k = 0; k < data.length; k += 4) {
      for (let c = 0; c < 3; c++) data[k + c] += colour[c] * weights[k] / 255;
    }
  }
  return { pixels, finished: false };
}

/** Says which colour each of a splat's layers has. */
export function splatKeyOf(layers: string[]): string {
  return layers.map((name, n) => `${name}: ${SPLAT_COLOURS[n % SPLAT_COLOURS.length][0]}`).join(
    ", ",
  );
}

async function pixelsOf(file: Blob, ground: Preview): Promise<ImageData | undefined> {
  const image = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const { width, height } = ground, [across, along] = extentOf(ground);
  // A map has a pixel for each cell, or rows of them widened to true proportions.
  const isMap = image.height === height ||
    Math.abs(image.width / image.height * along / across - 1) < SAME_SHAPE;
  const context = new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  })!;
  context.drawImage(image, 0, 0, width, height);
  image.close();
  return isMap ? context.getImageData(0, 0, width, height) : undefined;
}
