import type { Grid } from "../../core/grid.ts";

/** The longer side of a page, in pixels. */
const PAGE = 1024;

/** An SVG page of the ground's shape. Files of one map lie on each other. */
export interface Page {
  /** The pixels in a metre. */
  readonly perMetre: number;
  /** The opening tag. `stroke` has the attributes that lines inherit. */
  start(round: (pixels: number) => number, stroke: string): string;
}

/** The page for a map. */
export function pageOf({ width, height, cell }: Grid): Page {
  const perMetre = PAGE / Math.max(width * cell[0], height * cell[1]);
  return {
    perMetre,
    start(round, stroke) {
      const [right, bottom] = [width, height].map((cells, k) =>
        round(cells * (cell[k] * perMetre))
      );
      return `<svg xmlns="http://www.w3.org/2000/svg" width="${right}" height="${bottom}" ` +
        `viewBox="0 0 ${right} ${bottom}" fill="none" ${stroke} ` +
        `stroke-linecap="round" stroke-linejoin="round">\n`;
    },
  };
}
