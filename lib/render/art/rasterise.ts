import { hotLoop } from "../../core/hot_loop.ts";
import { BLOCK, coverFill, coverStroke, PixelCoverage } from "./coverage.ts";
import { blend, colourOn } from "./gradient.ts";
import type { Picture, Shape } from "./shapes.ts";

/** Rows are drawn this many pixels at a time, which keeps the work in the processor's cache. */
const PIXELS_AT_ONCE = 2 ** 17;

/**
 * Draws a picture, anti-aliased, as red, green and blue bytes, some whole rows at a time from the
 * top. Each strip is overwritten by the next.
 */
export function* rasteriseStrips(picture: Picture): Generator<Uint8Array> {
  const { size: [width, height], background, groups = [] } = picture;
  const shapes = picture.shapes.concat(groups.flatMap((group) => group.shapes));
  const rows = Math.min(height, Math.ceil(PIXELS_AT_ONCE / width));
  const canvas = takeCanvas(width, rows), { coverage, pixels, rgb } = canvas;
  const extents = shapes.map(extentsOf);
  for (let top = 0; top < height; top += rows) {
    coverage.top = top;
    for (let j = 0; j < rows; j++) {
      pixels.fill(colourOn(background, top + j + 0.5), j * width, (j + 1) * width);
    }
    shapes.forEach((shape, s) => {
      shape.paths.forEach((path, p) => {
        if (extents[s][2 * p] > top + rows || extents[s][2 * p + 1] < top) return;
        if (shape.stroke === undefined) coverFill(coverage, path);
        else coverStroke(coverage, path, shape.stroke);
      });
      if (shape.evenOdd) foldEvenOdd(coverage);
      paintCovered(pixels, coverage, shape);
    });
    unpack(rgb, pixels);
    yield rgb.subarray(0, 3 * width * Math.min(rows, height - top));
  }
  spare = canvas;
}

/** The memory of the last picture that was finished, which an animation's next frame uses again. */
let spare: { coverage: PixelCoverage; pixels: Int32Array; rgb: Uint8Array } | undefined;

function takeCanvas(width: number, rows: number) {
  const canvas = spare;
  spare = undefined;
  if (canvas?.coverage.width !== width || canvas.coverage.rows !== rows) {
    const pixels = new Int32Array(width * rows);
    return {
      coverage: new PixelCoverage(width, rows),
      pixels,
      rgb: new Uint8Array(3 * pixels.length),
    };
  }
  canvas.coverage.owners.fill(canvas.coverage.path = 0);
  return canvas;
}

/** The top and the bottom of each path. */
function extentsOf({ paths, stroke = 0 }: Shape): Float64Array {
  const extents = new Float64Array(2 * paths.length);
  paths.forEach((path, p) => {
    let top = Infinity, bottom = -Infinity;
    for (let k = 1; k < path.length; k += 2) {
      if (path[k] < top) top = path[k];
      if (path[k] > bottom) bottom = path[k];
    }
    extents[2 * p] = top - stroke - 1;
    extents[2 * p + 1] = bottom + stroke + 1;
  });
  return extents;
}

/** Turns the windings of a fill into the even-odd rule's 0, 1, 0, 1 and so on. */
function foldEvenOdd({ cells, stride, first, last }: PixelCoverage): void {
  for (let j = first; j <= last; j++) {
    for (let k = j * stride, winding = 0, before = 0; k < (j + 1) * stride; k++) {
      if (cells[k] === 0) continue;
      winding += cells[k];
      const share = 1 - Math.abs(1 - Math.abs(winding) % 2);
      cells[k] = share - before;
      before = share;
    }
  }
}

const paintCovered = hotLoop((pixels: Int32Array, coverage: PixelCoverage, shape: Shape) => {
  const { cells, touched, stride, width, top } = coverage;
  const full = 256 * (shape.opacity ?? 1), carry = shape.stroke === undefined ? 1 : 0;
  const blocks = stride / BLOCK;
  for (let j = coverage.first; j <= coverage.last; j++) {
    const colour = colourOn(shape.paint, top + j + 0.5), row = j * width;
    let share = 0;
    for (let block = 0; block < blocks; block++) {
      const from = block * BLOCK;
      if (touched[j * blocks + block]) {
        touched[j * blocks + block] = 0;
        for (let x = from; x < from + BLOCK; x++) {
          share = share * carry + cells[j * stride + x];
          cells[j * stride + x] = 0;
          const weight = Math.min(Math.abs(share), 1) * full + 0.5 | 0;
          if (weight && x < width) pixels[row + x] = blend(pixels[row + x], colour, weight);
        }
        continue;
      }
      while (block + 1 < blocks && !touched[j * blocks + block + 1]) block++;
      const weight = Math.min(Math.abs(share * carry), 1) * full + 0.5 | 0;
      const end = row + Math.min((block + 1) * BLOCK, width);
      if (weight === 256) pixels.fill(colour, row + from, end);
      else if (weight) {
        for (let k = row + from; k < end; k++) pixels[k] = blend(pixels[k], colour, weight);
      }
    }
  }
  coverage.first = coverage.rows;
  coverage.last = -1;
});

const unpack = hotLoop((rgb: Uint8Array, pixels: Int32Array) => {
  for (let k = 0, at = 0; k < pixels.length; k++) {
    const pixel = pixels[k];
    rgb[at++] = pixel >> 16;
    rgb[at++] = pixel >> 8;
    rgb[at++] = pixel;
  }
});
