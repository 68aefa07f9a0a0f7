// The JSON file beside a raw file, which says what a header would. Unreal reads `width`, `height`
// and `bbp` (bits per sample, so spelled) from the one with the raw file's stem.

import type { TargetName } from "../../../core/world.ts";
import type { Files } from "../../../core/host.ts";
import { extname } from "../../../core/path.ts";
import { DrumlinError, messageOf } from "../../../core/errors.ts";
import type { Tools } from "../../../core/definition.ts";
import type { Georeference } from "../../../core/georeference.ts";
import { MAX_SIDE, type Pair } from "../../../core/grid.ts";
import { choice, flag } from "../../../core/options/kinds.ts";
import { cellSize, heights, integer } from "../../../core/options/numbers.ts";
import { checkFields, isPlainObject } from "../../../core/options/option.ts";
import { fileLabel, quote } from "../../../core/text.ts";
import { textOf, withExtension } from "../beside.ts";
import type { Endian, RowOrder, Saving } from "../format.ts";

/** What a sidecar says. Unreal's own has only the first three. */
export interface Sidecar {
  width: number;
  height: number;
  bbp: number;
  range?: Pair;
  relative?: boolean;
  cell?: Pair;
  rowOrder?: RowOrder;
  endian?: Endian;
  georeference?: Georeference;
}

/** The key that marks a sidecar as ours, and holds its version. */
const MARK = "drumlinSidecar";
const VERSION = 1;

const SHAPE = {
  width: integer("Cells along x.", { min: 1, max: MAX_SIDE, required: true }),
  height: integer("Cells along y.", { min: 1, max: MAX_SIDE, required: true }),
  bbp: integer("Bits in a sample.", { min: 8, max: 32, required: true }),
};

const FIELDS = {
  ...SHAPE,
  range: heights("The heights of sample 0 and the top sample.", { order: "not-falling" }),
  relative: flag("Whether the heights are relative, and not metres."),
  cell: cellSize("A cell's size."),
  rowOrder: choice("The first row.", ["north", "south"]),
  endian: choice("The byte order.", ["little", "big"]),
};

/** Finds the sidecar of a raw file. Any other JSON at its names is passed over. */
export async function readSidecar(
  files: Files,
  file: string,
  note: Tools["note"],
): Promise<Sidecar & { label: string; path: string } | undefined> {
  if (files.stat(file)?.kind !== "file") return undefined;
  const { byStem, byName } = namesFor(file);
  for (const path of [byName, byStem]) {
    const text = await textOf(files, path);
    const json = objectIn(text);
    const label = fileLabel(path);
    try {
      if (!json && text.includes(`"${MARK}"`)) throw new Error("it is not a valid JSON object");
      if (!json) continue;
      if (isOursFor(file, json)) return { ...checked(json), label, path };
      if (MARK in json) {
        note(`ignored ${label}, which is for a ${quote(json.extension)} file`);
      } else if (path === byStem && Object.keys(SHAPE).every((key) => key in json)) {
        const { width, height, bbp } = json;
        return { ...checkFields(SHAPE, { width, height, bbp }) as unknown as Sidecar, label, path };
      }
    } catch (error) {
      throw new DrumlinError(
        `cannot use the sidecar ${label}: ${messageOf(error)}; correct it or delete it`,
      );
    }
  }
}

/** Saves a raw file's sidecar, without replacing anything but an earlier one for the same file. */
export async function saveSidecar(
  file: string,
  sidecar: Sidecar,
  tools: Saving,
  engine?: TargetName,
): Promise<void> {
  const { files } = tools;
  const stateOf = async (path: string) => {
    if (!tools.isFree(path)) return "taken";
    if (!files.peek(path, { link: true })) return "free";
    return isOursFor(file, objectIn(await textOf(files, path))) ? "ours" : "taken";
  };
  const { byStem, byName } = namesFor(file);
  const [stem, name] = [await stateOf(byStem), await stateOf(byName)];
  const paths = new Set(stem === "taken" ? [] : [byStem]);
  // An earlier one by the full name is found first, so it must not be left out of date.
  if (name === "ours" || (name === "free" && stem === "taken")) paths.add(byName);
  if (paths.size === 0) {
    const names = [...new Set([byStem, byName])].map((path) => fileLabel(path)).join(" and ");
    throw new DrumlinError(
      `the sidecar of ${fileLabel(file)} would replace ${names}; pick another name`,
    );
  }
  // A link's target is replaced too, so its own sidecar must not be left out of date.
  for (
    const path of files.peek(file, { link: true })?.kind === "link"
      ? Object.values(namesFor(files.realPath(file)))
      : []
  ) {
    const known = [...paths].some((one) => files.realPath(one) === files.realPath(path));
    if (!known && await stateOf(path) === "ours") paths.add(path);
  }
  const lines = Object.entries({ [MARK]: VERSION, extension: extname(file), ...sidecar })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  const content = new TextEncoder().encode(`{\n${lines.join(",\n")}\n}\n`);
  for (const path of paths) await tools.save(content, path);
  const [first] = paths;
  const why = first === byStem ? "" : `, since ${fileLabel(byStem)} is another file`;
  tools.note(`sidecar ${fileLabel(first)}${why}`, { sidecar: first });
  if (why && engine === "unreal") {
    tools.note(
      `Unreal looks only in ${fileLabel(byStem)}, so it will ask for the size: ` +
        `give ${sidecar.width} × ${sidecar.height}, or write under another name`,
    );
  }
}

function namesFor(file: string) {
  return { byStem: `${withExtension(file, "")}.json`, byName: `${file}.json` };
}

/**
 * Whether we wrote a sidecar for this file. It names only the extension, so that the two can be
 * renamed together.
 */
function isOursFor(file: string, json?: Record<string, unknown>): boolean {
  return json !== undefined && MARK in json && json.extension === extname(file);
}

function checked(json: Record<string, unknown>): Sidecar {
  const { [MARK]: version, extension: _, georeference, ...fields } = json;
  if (version !== VERSION) throw new Error(`its version is ${quote(version)}, not ${VERSION}`);
  if (georeference !== undefined && !isGeoreference(georeference)) {
    throw new Error("its georeference is malformed");
  }
  return { ...checkFields(FIELDS, fields) as unknown as Sidecar, georeference };
}

/** Whether some parsed JSON is a georeference. */
export function isGeoreference(value: unknown): value is Georeference {
  if (!isPlainObject(value)) return false;
  const { transform: t, crs = { geographic: false } } = value;
  if (!areNumbers(t) || t.length !== 6 || t[1] * t[5] === t[2] * t[4]) return false;
  if (!isPlainObject(crs)) return false;
  const { geographic, epsg = 0, unit = 1, keys = {} } = crs;
  if (typeof unit !== "number" || !(unit > 0)) return false;
  return typeof geographic === "boolean" && Number.isInteger(epsg) && isPlainObject(keys) &&
    Object.entries(keys).every(([id, key]) =>
      /^\d+$/.test(id) && (typeof key === "string" || areNumbers([key].flat()))
    );
}

function areNumbers(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(Number.isFinite);
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return isPlainObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
