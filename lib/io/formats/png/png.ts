import { viewOf } from "../../files/content.ts";
import { hotLoop } from "../../../core/hot_loop.ts";
import type { Content } from "../../../core/definition.ts";
import { lazy } from "../../../core/lazy.ts";
import { encoder } from "../encoder.ts";
import type { Format, Hints, MapToWrite, Saving, Scaled } from "../format.ts";
import { scratchBytes } from "../../../core/scratch.ts";
import { withZlib } from "../zlib.ts";
import { cellChunk, markChunk, rangeChunk } from "./calibration.ts";
import { bytesPerRow, joinPng, packRows, type PngLayout, rowsPerPiece } from "./encode.ts";
import { RGB_TOP, type RgbCode, spanOf, TERRAIN_RGB, TERRARIUM } from "../rgb_codes.ts";

/** Any PNG in, and 16-bit grey out. */
export const png: Format = greyFormat(16);

/** Any PNG in, and 8-bit grey out. */
export const png8: Format = greyFormat(8);

/** Metres in steps of 0.1, as Mapbox's tiles hold them. */
export const terrainRgb: Format = rgbFormat(TERRAIN_RGB);

/** Metres in steps of 1/256, as Mapzen's tiles hold them. */
export const terrarium: Format = rgbFormat(TERRARIUM);

async function open(...args: Parameters<Format["open"]>) {
  const { openPng } = await lazy<typeof import("./read.ts")>("lib/io/formats/png/read.ts");
  return await openPng(...args);
}

/** A game engine has no use for a place. */
async function saveBeside(file: string, { grid }: Scaled, { engine }: Hints, tools: Saving) {
  if (!grid.geo || engine) return;
  const { savePlace } = await lazy<typeof import("../world_file.ts")>(
    "lib/io/formats/world_file.ts",
  );
  await savePlace(file, grid, tools);
}

function greyFormat(depth: 8 | 16): Format {
  const top = 2 ** depth - 1;
  return { open, top, holes: true, write: (map) => writeGrey(map, depth), saveBeside };
}

function rgbFormat(code: RgbCode): Format {
  return {
    open,
    top: RGB_TOP,
    span: spanOf(code),
    holes: true,
    write: (map) => writeRgb(map, code),
    saveBeside,
  };
}

interface Samples extends PngLayout {
  /**
   * The sample under a hole's transparency. Many readers ignore alpha, so it is the nearest to 0 m.
   */
  hole: number;
}

const bandBytes = scratchBytes();

/** Makes a grey PNG, with alpha if there are holes. */
function writeGrey(map: MapToWrite, depth: 8 | 16): Content {
  const { relative, range, holes } = map;
  const plain = relative && range[0] === 0 && range[1] === 1;
  const chunks = plain ? [] : [rangeChunk(range, relative, 2 ** depth - 1)];
  const zero = range[0] < 0 ? range[0] / (range[0] - Math.max(range[1], 0)) : 0;
  const hole = Math.round(zero * (2 ** depth - 1));
  return writePng(map, { depth, channels: holes ? 2 : 1, hole }, chunks);
}

/** Makes a PNG whose colours are 24-bit samples, with alpha if there are holes. */
function writeRgb(map: MapToWrite, code: RgbCode): Content {
  const channels = map.holes ? 4 : 3;
  return writePng(map, { depth: 8, channels, hole: code.zero }, [markChunk(code)]);
}

function writePng(
  { grid, encode }: MapToWrite,
  pixel: Omit<Samples, "width" | "height">,
  chunks: Uint8Array[],
): Content {
  const layout = { width: grid.width, height: grid.height, ...pixel };
  const cell = grid.cellAssumed ? [] : [cellChunk(grid.cell)];
  return joinPng(layout, encode(encodingPng, layout, rowsPerPiece(layout)), [...chunks, ...cell]);
}

/** Compresses a band's samples. */
export const encodingPng = withZlib(
  encoder(import.meta.url, ({ height }, samplesOf, layout: Samples) => {
    const stride = bytesPerRow(layout);
    const bytes = bandBytes(stride * height);
    const view = viewOf(bytes);
    const put = layout.depth === 8 ? putBytes : layout.channels === 1 ? putGrey : putGreyAndAlpha;
    for (let j = 0; j < height; j++) put(view, j * stride, samplesOf(j), layout);
    return packRows(bytes, layout);
  }),
);

const putGrey = hotLoop((view: DataView, at: number, samples: Float32Array): void => {
  for (let i = 0, count = samples.length | 0; i < count; i++) {
    view.setUint16(at + 2 * i | 0, samples[i] | 0);
  }
});

function putGreyAndAlpha(view: DataView, at: number, samples: Float32Array, { hole }: Samples) {
  for (let i = 0; i < samples.length; i++) {
    view.setInt32(at + 4 * i, samples[i] >= 0 ? samples[i] << 16 | 0xffff : hole << 16);
  }
}

/** A sample takes the one or three bytes that are not alpha. */
function putBytes(view: DataView, at: number, samples: Float32Array, { channels, hole }: Samples) {
  for (let i = 0; i < samples.length; i++, at += channels) {
    const sample = samples[i] >= 0 ? samples[i] | 0 : hole;
    if (channels > 2) view.setUint16(at, sample >> 8);
    view.setUint8(channels > 2 ? at + 2 : at, sample);
    if (channels % 2 === 0) view.setUint8(at + channels - 1, samples[i] >= 0 ? 255 : 0);
  }
}
