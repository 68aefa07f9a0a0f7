import { apply } from "../../../lib/core/georeference.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { HEIGHT, type MadeLine, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { escapeXml } from "../../../lib/core/text.ts";
import type { Axes } from "../../../lib/io/vectors/axes.ts";
import { csvField } from "../../../lib/io/vectors/csv.ts";
import type { Collection } from "../../../lib/io/vectors/geojson.ts";
import { rounder, rounding } from "../../../lib/io/vectors/rounding.ts";
import { pageOf } from "../../../lib/io/vectors/svg.ts";

/** The text of a file of lines. */
export interface Document {
  readonly start: string;
  /** The text of a line, in small pieces. Lines are numbered from 1. */
  line(line: MadeLine, number: number): Iterable<string>;
  readonly end: string;
}

const COLOURS = { road: "#5a4632", river: "#2f6fb0", shore: "#1d4670" };

const SIZES = [["width", WIDTH], ["height", HEIGHT]] as const;

/** The pixels across a line that has no width, or a smaller one. */
const THINNEST = 0.6;

/** A row for each point. `namesRows` puts a unique name first. */
export function csv(axes: Axes, namesRows?: boolean): Document {
  const { coordinates, length } = convertersOf(axes);
  return {
    start: `${namesRows ? "id," : ""}line,kind,name,${axes.names.join(",")},width\n`,
    *line({ kind, name = "", path }, number) {
      const first = `${number},${kind},${csvField(name)}`;
      for (let at = 0; at < path.length; at += STRIDE) {
        const [x, y, height] = coordinates(path, at), width = length(path[at + WIDTH]) || 0;
        const id = namesRows ? `l${number}p${at / STRIDE + 1},` : "";
        yield `${id}${first},${axes.up === 1 ? [x, height, y] : [x, y, height]},${width}\n`;
      }
    },
    end: "",
  };
}

/** LineStrings with heights. No property is a list, which a GeoPackage or a shapefile cannot hold. */
export function geojson(axes: Axes, { start, end }: Collection): Document {
  const { coordinates, length } = convertersOf(axes);
  return {
    start,
    *line({ kind, name, path }, number) {
      yield `${number > 1 ? ",\n" : ""}{"type":"Feature","properties":` +
        JSON.stringify({ name, kind }).slice(0, -1);
      const [width, height] = [length(path[WIDTH]), length(path[HEIGHT])];
      if (varies(path, WIDTH, length)) {
        yield `,"width":${length(meanWidthOf(path) || path[WIDTH])}`;
        yield* joined(path, `,"widths":"`, "", `"`, (at) => `${length(path[at + WIDTH])};`);
      } else if (!Number.isNaN(width)) yield `,"width":${width}`;
      if (varies(path, HEIGHT, length)) yield `,"height_in":"z"`;
      else if (!Number.isNaN(height)) yield `,"height":${height}`;
      yield `},"geometry":{"type":"LineString","coordinates":`;
      yield* joined(path, "[", ",", "]}}", (at) => `[${coordinates(path, at)}]`);
    },
    end,
  };
}

/**
 * Paths on the page that `contours` has, each as wide as its line is on average. They state their
 * widths and heights in metres, to within `step`.
 */
export function svg(grid: Grid, step: number): Document {
  const page = pageOf(grid), { perMetre } = page;
  const round = rounder(Math.min(...grid.cell) * perMetre / 20), fine = rounder(0.01);
  const length = rounder(step);
  return {
    start: page.start(round, `stroke-width="${THINNEST}"`),
    *line({ kind, name, path }) {
      const width = fine(meanWidthOf(path) * perMetre), last = path.length - STRIDE;
      const isRing = path[0] === path[last] && path[1] === path[last + 1];
      yield `<path class="${kind}" stroke="${COLOURS[kind]}"` +
        (width > THINNEST ? ` stroke-width="${width}"` : "");
      for (const [key, part] of SIZES) {
        if (varies(path, part, length)) {
          yield* joined(path, ` data-${key}="`, " ", `"`, (at) => `${length(path[at + part])}`);
        } else if (!Number.isNaN(path[part])) yield ` data-${key}="${length(path[part])}"`;
      }
      const point = (at: number) => `${fine(path[at] * perMetre)},${fine(path[at + 1] * perMetre)}`;
      yield* joined(path, ` d="M`, " ", isRing ? `Z"` : `"`, point);
      yield name ? `><title>${escapeXml(name)}</title></path>\n` : "/>\n";
    },
    end: "</svg>\n",
  };
}

/** What gives a point's two level coordinates and its height, and a length, as a file has them. */
function convertersOf({ transform, perMetre, decimals }: Axes) {
  const [level, upright] = decimals.map(rounding);
  const length = (metres: number) => upright(metres * perMetre);
  const coordinates = (path: Float64Array, at: number) => {
    const [x, y] = apply(transform, path[at], path[at + 1]);
    return [level(x), level(y), length(path[at + HEIGHT])];
  };
  return { coordinates, length };
}

/** Whether a path has a width or a height that changes, once it is rounded. */
function varies(path: Float64Array, part: number, length: (metres: number) => number): boolean {
  const first = length(path[part]);
  return !Number.isNaN(first) &&
    path.some((value, k) => k % STRIDE === part && length(value) !== first);
}

function* joined(
  path: Float64Array,
  start: string,
  between: string,
  end: string,
  textOf: (at: number) => string,
): Generator<string> {
  for (let at = 0; at < path.length; at += STRIDE) yield (at ? between : start) + textOf(at);
  yield end;
}

function meanWidthOf(path: Float64Array): number {
  let area = 0, length = 0;
  for (let at = STRIDE; at < path.length; at += STRIDE) {
    const x = path[at] - path[at - STRIDE], y = path[at + 1] - path[at + 1 - STRIDE];
    const piece = Math.sqrt(x * x + y * y);
    area += piece * (path[at + WIDTH] + path[at + WIDTH - STRIDE]) / 2;
    length += piece;
  }
  return area / length;
}
