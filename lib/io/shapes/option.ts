import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import type { Grid } from "../../core/grid.ts";
import { lazy } from "../../core/lazy.ts";
import { file } from "../../core/options/kinds.ts";
import type { Declared } from "../../core/options/numbers.ts";
import { isPlainObject, type OpenShapes } from "../../core/options/option.ts";
import { type Feature, STRIDE } from "../../core/shapes/feature.ts";
import { checkPointCount } from "../../core/shapes/path.ts";
import { counted, figure, listOf, quote } from "../../core/text.ts";
import { featuresOf, type Shape, SHAPE_LIST } from "./inline.ts";

/** A list of shapes, a GeoJSON object, or a GeoJSON, GPX or SVG file by its path or its bytes. */
export type Shapes = readonly Shape[] | { readonly type: string } | string | URL | Uint8Array;

/** What a node takes of shapes. */
export interface ShapeRules {
  /** True if they have to be given. */
  required?: boolean;
  /** The kinds that it can use. Others are left out with a note. Default: all. */
  takes?: readonly Feature["kind"][];
  /** The sizes that it reads. A file's others may hold anything. Default: both. */
  uses?: readonly ("width" | "height")[];
}

const PATH = file("");

/** Declares shapes, which `prepare` and `write` get as features on their map. */
export function shapes<const P extends ShapeRules>(
  summary: string,
  rules?: P,
): Declared<Shapes, P> & { readonly kind: "shapes" } {
  return declared(summary, rules, openShapes);
}

/** As `shapes`, for a node that most programs use without any. Their bundles need less code. */
export function rareShapes<const P extends ShapeRules>(
  summary: string,
  rules?: P,
): Declared<Shapes, P> & { readonly kind: "shapes" } {
  type Own = typeof import("./option.ts");
  return declared(
    summary,
    rules,
    async (...args) => (await lazy<Own>("lib/io/shapes/option.ts")).openShapes(...args),
  );
}

function declared<const P extends ShapeRules>(
  summary: string,
  rules: P | undefined,
  open: typeof openShapes,
): Declared<Shapes, P> & { readonly kind: "shapes" } {
  const { required, uses, takes = ["point", "line", "polygon"] }: ShapeRules = rules ?? {};
  return {
    kind: "shapes",
    summary,
    required,
    takes,
    uses,
    allowed: 'a GeoJSON, GPX or SVG file, or a list such as [{"line": [[0, 10], [80, 45]]}]',
    schema: { anyOf: [SHAPE_LIST.schema, PATH.schema, { type: "object", required: ["type"] }] },
    parse(word) {
      if (!/^\s*(\{\s*"|\[\s*[[\]{]|\[\s*-?[\d.]+\s*,)/.test(word)) return word;
      try {
        return JSON.parse(word);
      } catch (error) {
        throw new UsageError(`${quote(word)} is not valid JSON: ${(error as Error).message}`);
      }
    },
    accept(value, name) {
      if (value instanceof Uint8Array) return value;
      if (Array.isArray(value)) return SHAPE_LIST.accept(value, name);
      if (!isPlainObject(value)) return PATH.accept(value, name);
      return "type" in value ? structuredClone(value) as Shapes : SHAPE_LIST.accept([value], name);
    },
    open: (value, tools) => open(value as Shapes, tools, takes, uses),
  };
}

/** Reads the value of such an option. */
export async function openShapes(
  value: Shapes,
  tools: Tools,
  takes: readonly Feature["kind"][],
  uses: ShapeRules["uses"],
): Promise<OpenShapes> {
  type Reading = typeof import("./read.ts");
  const place = Array.isArray(value)
    ? inline(value)
    : await (await lazy<Reading>("lib/io/shapes/read.ts")).readShapes(value as never, tools, uses);
  return async (grid, note, fitted = grid) =>
    recentred(usable(await place(grid, note), takes, grid, note), grid, fitted);
}

function inline(list: readonly Shape[]): OpenShapes {
  const features = featuresOf(list);
  checkPointCount(features, "the list of shapes");
  return () => features;
}

/** The features of the kinds that a node takes. It tells of those that will do nothing. */
function usable(
  all: readonly Feature[],
  takes: readonly Feature["kind"][],
  grid: Grid,
  note: (text: string) => void,
): readonly Feature[] {
  const features = all.filter(({ kind }) => takes.includes(kind));
  const other = all.find(({ kind }) => !takes.includes(kind));
  if (other) {
    const why = `it takes ${listOf(takes.map((kind) => `${kind}s`), "and")}, and ` +
      `${other.label} is a ${other.kind}`;
    if (features.length === 0) throw new UsageError(why);
    note(`left out ${counted(all.length - features.length, "shape")}: ${why}`);
  }
  const [width, height] = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const off = grid.endless ? [] : features.filter((feature) => misses(feature, width, height));
  if (off.length > 0) {
    const more = off.length > 1 ? `and ${counted(off.length - 1, "other shape")} lie` : "lies";
    note(`${off[0].label} ${more} off the map, which is ${figure(width)} × ${figure(height)} m`);
  }
  return features;
}

function recentred(features: readonly Feature[], from: Grid, to: Grid): readonly Feature[] {
  if (from === to) return features;
  const shift = [
    (to.width * to.cell[0] - from.width * from.cell[0]) / 2,
    (to.height * to.cell[1] - from.height * from.cell[1]) / 2,
  ];
  const moved = (path: Float64Array) => path.map((value, k) => value + (shift[k % STRIDE] ?? 0));
  return features.map((one) => (
    { ...one, paths: one.paths.map(moved), corners: one.corners?.map(moved) }
  ));
}

/** Whether all of a feature's points lie beyond one and the same edge. */
function misses({ paths }: Feature, width: number, height: number): boolean {
  let edges = 0b1111;
  for (const path of paths) {
    for (let at = 0; at < path.length && edges; at += STRIDE) {
      const x = path[at], y = path[at + 1];
      edges &= (x < 0 ? 1 : x > width ? 2 : 0) | (y < 0 ? 4 : y > height ? 8 : 0);
    }
  }
  return edges !== 0;
}
