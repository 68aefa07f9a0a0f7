// How shapes look when a picture has them on top. `shade`, `draw` and `contours` share it.

import { text } from "../core/options/kinds.ts";
import type { Option } from "../core/options/option.ts";
import { type Shapes, shapes } from "../io/shapes/option.ts";
import { UsageError } from "../core/errors.ts";
import { STRIDE, WIDTH } from "../core/shapes/feature.ts";
import { type Colour, oklabOf } from "./palette/colour.ts";

/** The options that lay shapes on a picture. */
export interface OverlayOptions {
  /** Points, lines and polygons to draw on top. */
  shapes?: Shapes;
  /** The colour of the shapes. Default: red. */
  shapeColour?: string;
}

/** The declarations of {@linkcode OverlayOptions}. */
export const OVERLAY_OPTIONS: {
  shapes: Option<Shapes | undefined> & { readonly kind: "shapes" };
  shapeColour: Option<string | undefined>;
} = {
  shapes: shapes("Points, lines and polygons to draw on top.", { uses: ["width"] }),
  shapeColour: text("The colour of the shapes. Default: red.", "a CSS colour such as navy or #fc9"),
};

/** The colours of shapes, and their sizes in pixels. Plain data. */
export interface OverlayStyle {
  ink: Colour;
  /** The colour of the rim that sets the ink off from any ground. */
  casing: Colour;
  /** The width of that rim. */
  rim: number;
  /** For a shape with no width of its own: a line's, an outline's, and a marker's diameter. */
  usual: Record<"line" | "polygon" | "point", number>;
  /** The least of each. */
  least: Record<"line" | "polygon" | "point", number>;
}

/** The opacity of the ink within a polygon, and of a casing. */
export const TINT = 0.2, CASING = 0.85;

const RED = 0xd7261e;

/** A point that is nearer than this many pixels to the one before changes nothing that shows. */
const CROWDED = 0.25;

/** Refuses a colour that nothing would have. */
export function checkOverlay({ shapes, shapeColour }: OverlayOptions): void {
  if (shapeColour !== undefined && shapes === undefined) {
    throw new UsageError("shape-colour needs shapes");
  }
}

/** The style for a picture whose longer side has so many pixels. */
export async function overlayStyleOf(
  colour: string | undefined,
  side: number,
): Promise<OverlayStyle> {
  const ink = colour === undefined
    ? RED
    : (await import("./palette/own_palette.ts")).parseColour(colour.trim(), "shape-colour");
  const line = Math.min(Math.max(side / 500, 2), 5);
  return {
    ink,
    casing: oklabOf(ink)[0] > 0.72 ? 0x1c1c20 : 0xffffff,
    rim: 0.4 + 0.25 * line,
    usual: { line, polygon: 0.7 * line, point: 3 + 2.2 * line },
    least: { line: 1.25, polygon: 1, point: 4 },
  };
}

/** The pixels that a point or a line is drawn across, from those of its own width or NaN. */
export function drawnWidth(
  { usual, least }: OverlayStyle,
  kind: keyof OverlayStyle["usual"],
  own: number,
): number {
  return Number.isNaN(own) ? usual[kind] : Math.max(own, least[kind]);
}

/** A path in pixels, less the points that a dense track has too many of. */
export function withoutCrowding(path: Float64Array): Float64Array {
  let last = 0, kept = true;
  return path.filter((_, at) => {
    if (at % STRIDE > 0 || at === 0) return kept;
    const step = Math.max(Math.abs(path[at] - path[last]), Math.abs(path[at + 1] - path[last + 1]));
    const widens = Math.abs(path[at + WIDTH] - path[last + WIDTH]) > path[last + WIDTH] / 16;
    kept = step >= CROWDED || widens || at + STRIDE === path.length;
    if (kept) last = at;
    return kept;
  });
}
