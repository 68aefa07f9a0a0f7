// The options that put a picture on paper. `draw` and `contours` share them.

import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { choice } from "../../core/options/kinds.ts";
import { integer, number, parseNumber } from "../../core/options/numbers.ts";
import type { Option } from "../../core/options/option.ts";
import type { OverlayOptions } from "../overlay.ts";

/** The options that put a picture on paper. */
export interface PaperOptions {
  /** The sheet to plot or print on: a name such as a3, or millimetres such as 300x200. */
  paper?: string | Pair;
  /** Which way the sheet lies. Default: as its size was given, or as suits the picture. */
  orientation?: "landscape" | "portrait";
  /** The border that no ink enters. Default: a twentieth of the sheet's shorter side. */
  margin?: number;
  /** How many pens plot it, each in a layer. Default: 1. */
  pens?: number;
  /** The width of the line that a pen draws. Default: 0.3. */
  penWidth?: number;
}

/** Checked {@linkcode PaperOptions}. */
export type PaperSettings = Readonly<Omit<PaperOptions, "paper">> & { readonly paper?: string };

/** A sheet of paper, in millimetres. */
export interface Sheet {
  readonly size: Pair;
  readonly margin: number;
  /** The size within the margin. */
  readonly inner: Pair;
}

/** Millimetres, upright. */
const PAPERS: Readonly<Record<string, Pair>> = {
  a0: [841, 1189],
  a1: [594, 841],
  a2: [420, 594],
  a3: [297, 420],
  a4: [210, 297],
  a5: [148, 210],
  a6: [105, 148],
  letter: [215.9, 279.4],
  legal: [215.9, 355.6],
  tabloid: [279.4, 431.8],
};

const MILLIMETRES: Readonly<Record<string, number>> = { mm: 1, cm: 10, in: 25.4 };
const SIZE = /^([\d.]+) *(mm|cm|in)? *[x×*,] *([\d.]+) *(mm|cm|in)?$/;
const LENGTH = /^(\d+(?:\.\d+)?|\.\d+) ?(mm|cm|in)$/;
const SHORTEST = 30, LONGEST = 2000;

/** The room within the margin is at least this many millimetres, and pens' widths, each way. */
const LEAST_ROOM = 10;

/** Marks are sized by the page's area, so a sliver of a page would take any number of them. */
export const MOST_ASPECT = 32;

export const MOST_PENS = 16;

const paper: Option<string | undefined> = {
  kind: "text",
  summary: "The sheet to plot or print on: a name such as a3, or millimetres such as 300x200.",
  allowed: `a0 to a6, letter, legal, tabloid, or a size such as 300x200, 30x20cm or 9x12in, ` +
    `from ${SHORTEST} to ${LONGEST} mm on a side`,
  schema: {
    anyOf: [
      { enum: Object.keys(PAPERS) },
      { type: "string" },
      { type: "array", items: { type: "number" }, minItems: 2, maxItems: 2 },
    ],
  },
  parse: (word) => word,
  accept(value) {
    const text = Array.isArray(value) ? value.join("x") : value;
    if (typeof text !== "string" || text.length > 100) return undefined;
    const word = text.trim().toLowerCase();
    if (Object.hasOwn(PAPERS, word)) return word;
    const [, width, firstUnit, height, unit = firstUnit ?? "mm"] = SIZE.exec(word) ?? [];
    const size = [+width * MILLIMETRES[firstUnit ?? unit], +height * MILLIMETRES[unit]];
    const fits = size.every((side) => side >= SHORTEST && side <= LONGEST);
    return fits ? size.map((side) => +side.toFixed(2)).join("x") : undefined;
  },
};

function millimetres(summary: string, min: number, max: number): Option<number | undefined> {
  const parse = (word: string) => {
    const [, amount, unit] = LENGTH.exec(word.toLowerCase()) ?? [];
    return unit ? +(+amount * MILLIMETRES[unit]).toFixed(4) : parseNumber(word);
  };
  return { ...number(summary, { min, max, unit: "mm" }), parse };
}

/** The declarations of {@linkcode PaperOptions}. */
export const PAPER_OPTIONS: { [K in keyof Required<PaperSettings>]: Option<PaperSettings[K]> } = {
  paper,
  orientation: choice(
    "Which way the sheet lies. Default: as its size was given, or as suits the picture.",
    ["landscape", "portrait"],
  ),
  margin: millimetres(
    "The border that no ink enters. Default: a twentieth of the sheet's shorter side.",
    0,
    LONGEST / 2,
  ),
  pens: integer("How many pens plot it, each in a layer. Default: 1.", { min: 1, max: MOST_PENS }),
  penWidth: millimetres("The width of the line that a pen draws. Default: 0.3.", 0.05, 5),
};

/** Whether any option asks for paper. */
export function wantsPaper(options: PaperSettings): boolean {
  return Object.keys(PAPER_OPTIONS).some((key) =>
    options[key as keyof PaperSettings] !== undefined
  );
}

/** Checks options that ask for paper, and gives their defaults. With no pens it is a print. */
export function settlePaper(options: PaperSettings & OverlayOptions, pens: number): PaperSettings {
  const { paper = "a4", penWidth = 0.3 } = options;
  const { size, margin, inner } = sheetOf({ ...options, paper }, true);
  if (Math.max(...size) > MOST_ASPECT * Math.min(...size)) {
    throw new UsageError(
      `paper may be at most ${MOST_ASPECT} times as long as it is wide, got ${size.join(" × ")} mm`,
    );
  }
  const least = Math.max(LEAST_ROOM, LEAST_ROOM * penWidth, Math.max(...inner) / MOST_ASPECT);
  if (Math.min(...inner) < least) {
    throw new UsageError(
      `a margin of ${margin} mm leaves too little of ${size.join(" × ")} mm to draw on; ` +
        `the picture needs ${Math.ceil(least)} mm each way`,
    );
  }
  if (pens === 1 && options.shapeColour !== undefined) {
    throw new UsageError("shape-colour needs a pen of its own; set pens to 2 or more");
  }
  if (pens > 0) return { paper, pens, penWidth };
  if (options.penWidth !== undefined) throw new UsageError("pen-width needs a plot, not a print");
  return { paper };
}

/** The sheet of settled options. A named one lies on its side if the picture is `wide`. */
export function sheetOf(settings: PaperSettings, wide: boolean): Sheet {
  const { paper, orientation } = settings, [width, height] = sizeOf(paper!);
  const margin = settings.margin ?? +(Math.min(width, height) / 20).toFixed(2);
  const landscape = orientation
    ? orientation === "landscape"
    : Object.hasOwn(PAPERS, paper!)
    ? wide
    : width > height;
  const size: Pair = landscape === width > height ? [width, height] : [height, width];
  return { size, margin, inner: [size[0] - 2 * margin, size[1] - 2 * margin] };
}

function sizeOf(paper: string): Pair {
  return PAPERS[paper] ?? paper.split("x").map(Number);
}
