// What the readers of every format share: the features so far, their limits and their memory.

import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import { type Feature, MAX_POINTS, STRIDE } from "../../core/shapes/feature.ts";
import { counted, listOf, quote, suggestion } from "../../core/text.ts";

/** The most points, lines and polygons in a file. */
export const MAX_SHAPES = 1_000_000;

/** How deep a file's lists, objects or elements may nest. */
export const MAX_DEPTH = 256;

/** What a feature and a typed array take up besides their numbers, in bytes. */
const FEATURE_BYTES = 250, PATH_BYTES = 200;

/** What a point takes up in a plain array, which is copied as it grows. */
export const GROWING_POINT_BYTES = 2.5 * 8 * STRIDE;

/** The small steps of work between two chances to cancel. */
const STEPS = 2 ** 13;

/** The most names that a message lists, and that are kept for it. */
const LISTED = 12, KEPT = 1000;

/** What is wanted of a file. */
export interface Wanted {
  /** The name of a layer, a group or a shape. Default: all shapes. */
  readonly pick?: string;
  /** The sizes to read. Default: both. */
  readonly uses?: readonly ("width" | "height")[];
}

/** Gathers one file's features. */
export class Collector {
  readonly features: Feature[] = [];
  /** What to tell the user of the file. */
  readonly notes: string[] = [];
  #points = 0;
  #steps = 0;
  #uncounted = 0;
  readonly #held: { dispose(): void }[] = [];

  readonly #names = { groups: new Set<string>(), own: new Set<string>() };
  readonly #told = new Set<string>();

  /** `file` is what messages call the file. */
  constructor(readonly file: string, readonly tools: Tools, readonly wanted: Wanted = {}) {}

  /** Whether a shape is wanted, by its own names and those of the groups that it is in. */
  wants(own: readonly (string | undefined)[], groups: typeof own = []): boolean {
    const pick = this.wanted.pick?.normalize();
    if (pick === undefined) return true;
    for (const [names, seen] of [[own, this.#names.own], [groups, this.#names.groups]] as const) {
      for (const name of names) {
        if (name?.normalize() === pick) return true;
        if (name && seen.size < KEPT) seen.add(name);
      }
    }
    return false;
  }

  /** The error for a pick that gave no shapes. */
  nothingPicked(): UsageError {
    const { pick = "" } = this.wanted, { groups, own } = this.#names;
    const names = [...new Set([...groups, ...own])];
    const listed = names.slice(0, LISTED).map((name) => quote(name));
    if (names.length > LISTED) listed.push("more");
    return new UsageError(
      `${this.file} shows no layer or shape named ${quote(pick)}; ` +
        (names.length ? `it has ${listOf(listed, "and")}` : "it has no other names") +
        suggestion(pick, names),
    );
  }

  /** Whether the step has a use for a size. One that it has none for is not even checked. */
  uses(size: "width" | "height"): boolean {
    return this.wanted.uses?.includes(size) ?? true;
  }

  /** Adds a note, unless there is one on its topic. */
  tell(topic: string, text: string): void {
    if (!this.#told.has(topic)) this.notes.push(text);
    this.#told.add(topic);
  }

  hasTold(topic: string): boolean {
    return this.#told.has(topic);
  }

  /** `feature 3 ("Mill Lane") of "roads.geojson"`. */
  labelOf(noun: string, number: number, name?: string): string {
    return `${noun} ${number}${name ? ` (${quote(name)})` : ""} of ${this.file}`;
  }

  add(feature: Feature): void {
    if (this.features.push(feature) > MAX_SHAPES) throw this.pastLimit(MAX_SHAPES, "shape");
    const points = feature.paths.reduce((sum, path) => sum + path.length / STRIDE, 0);
    this.expect(points);
    this.#points += points;
    this.hold(bytesOf(feature));
  }

  /** Refuses the file if it has no room for this many more points. */
  expect(points: number): void {
    if (this.#points + points > MAX_POINTS) throw this.pastLimit(MAX_POINTS, "point");
  }

  pastLimit(limit: number, noun: string): UsageError {
    return new UsageError(
      `${this.file} is past the limit of ${
        counted(limit, noun)
      }; simplify it, or cut it to the map`,
    );
  }

  /** Counts some steps of work. True when it is time to `breathe`. */
  due(steps = 1): boolean {
    if ((this.#steps += steps) < STEPS) return false;
    this.#steps = 0;
    return true;
  }

  /** Counts memory against the job's until `release`. */
  hold(bytes: number): void {
    if ((this.#uncounted += bytes) < 2 ** 20) return;
    this.#held.push(this.tools.hold(this.#uncounted, `${this.file} has to be read whole`));
    this.#uncounted = 0;
  }

  release(): void {
    for (const held of this.#held.splice(0)) held.dispose();
  }

  /** Counts the features' memory until the job ends. */
  keep(): void {
    this.release();
    const bytes = this.features.reduce((sum, feature) => sum + bytesOf(feature), 0);
    this.tools.reserve(bytes, `the shapes of ${this.file} have to be held`);
  }
}

function bytesOf({ paths, corners = [] }: Feature): number {
  return [...paths, ...corners].reduce(
    (sum, path) => sum + PATH_BYTES + path.byteLength,
    FEATURE_BYTES,
  );
}
