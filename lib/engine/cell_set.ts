import { between, enclose, type Region } from "../core/grid.ts";

/** A set of cells, as a few rectangles that do not overlap. */
export class CellSet {
  #parts: Region[] = [];

  /** Adds a region, and gives those parts of it that are new. */
  add(region: Region): Region[] {
    const fresh = this.#parts.reduce(
      (left, part) => left.flatMap((piece) => without(piece, part)),
      [region],
    );
    for (let piece of fresh) {
      // Strips and tiles come in order, so joining them keeps the list short.
      for (let part; (part = this.#parts.find((one) => adjoin(one, piece)));) {
        this.#parts.splice(this.#parts.indexOf(part), 1);
        piece = enclose(part, piece);
      }
      this.#parts.push(piece);
    }
    return fresh;
  }
}

function adjoin(a: Region, b: Region): boolean {
  return cellsOf(enclose(a, b)) === cellsOf(a) + cellsOf(b);
}

function without(region: Region, other: Region): Region[] {
  const right = region.x + region.width, bottom = region.y + region.height;
  const x0 = Math.max(region.x, other.x), x1 = Math.min(right, other.x + other.width);
  const y0 = Math.max(region.y, other.y), y1 = Math.min(bottom, other.y + other.height);
  if (x0 >= x1 || y0 >= y1) return [region];
  return [
    between(region.x, region.y, right, y0),
    between(region.x, y0, x0, y1),
    between(x1, y0, right, y1),
    between(region.x, y1, right, bottom),
  ].filter(cellsOf);
}

function cellsOf({ width, height }: Region): number {
  return width * height;
}
