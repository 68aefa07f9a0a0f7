// What the names in a table's header say of units and direction.

import { isUsualNodata } from "../guess_nodata.ts";
import { metresIn } from "../tiff/units.ts";
import type { Vertical } from "../vertical.ts";

const UNIT = "m|ft|feet|foot|ftus|usft|cm|mm|km";

/** What headers call the columns of x, y and z. */
const USUAL = [
  "x|lon|long|lng|longitude|east|easting",
  "y|lat|latitude|north|northing",
  "z|h|height|ele|elev|elevation|alt|altitude|value|(?:water[ _]?)?depth",
];

/** Their other names, without accents. */
const OTHER = [
  "xcoord[a-z]*|eastings|rechts(?:wert)?|ost(?:wert|ing)?|oost|l?este|longitud(?:ine)?|" +
  "lae?ngengrad",
  "ycoord[a-z]*|northings|hoch(?:wert)?|nord(?:wert|ing)?|noord|norte|latitud(?:ine)?|" +
  "breite(?:ngrad)?",
  "zcoord[a-z]*|el|rl|level|hoe?he[a-z]*|hojd|hoogte|quota|cot[ae]|altura|altitud(?:ine)?|" +
  "elevacion",
];

const PREFIX = "(?:(?:point|pos|position|coord[a-z]*|utm|gps|grid|local)[ _.]{0,2})?";

const pattern = (names: string) => new RegExp(`^(?:${names})(${UNIT})?(?![a-z\\d])`, "i");
const PLAIN = USUAL.map(pattern);
const AXES = USUAL.map((names, axis) => pattern(`${PREFIX}(?:${names}|${OTHER[axis]})`));

/** Short names of x and y, which mean that only side by side. */
const PAIRS = [["e|o|est", "n|nord"], ["rw?", "hw?"]]
  .map((pair) => pair.map((names) => pattern(`${PREFIX}(?:${names})`)));

function unaccented(heading: string): string {
  return heading.normalize("NFD").replace(/\p{M}/gu, "").replace(/ø/gi, "o");
}

/** Whether a heading names x, y or z, which are axes 0, 1 and 2. A unit may follow the name. */
export function namesAxis(heading: string, axis: number): boolean {
  return AXES[axis].test(unaccented(heading));
}

/** The columns that some headings give to x, y and z, or -1. The usual names come first. */
export function axesIn(headings: string[]): number[] {
  const names = headings.map(unaccented);
  const find = (axis: RegExp) => names.findIndex((name) => axis.test(name));
  const [x, y] = [
    ...[PLAIN, AXES].map((axes) => axes.slice(0, 2).map(find)),
    ...PAIRS.map((pair) => pair.map(find)).filter(([x, y]) => Math.abs(x - y) === 1),
  ].find(([x, y]) => x >= 0 && y >= 0) ?? [-1, -1];
  const z = [PLAIN[2], AXES[2]]
    .map((axis) => names.findIndex((name, k) => k !== x && k !== y && axis.test(name)));
  return [x, y, z.find((column) => column >= 0) ?? -1];
}

/** Whether a heading of x, with its unit, says that it is in degrees. */
export function isLongitude(heading: string): boolean {
  return new RegExp(`^${PREFIX}(lon|lng|lae?ng)|\\bdeg|°`, "i").test(unaccented(heading));
}

/** The unit of length in a heading such as `Elev (US ft)`, `x_m` or `ELEVFT`. */
export function unitIn(heading: string): string | undefined {
  const words = heading.replace(/([a-z]{2})(Ft|Feet|Met)/, "$1 $2").match(/[a-z]+/gi) ?? [];
  const phrases = [3, 2, 1].flatMap((n) => words.map((_, i) => words.slice(i, i + n).join(" ")));
  const glued = AXES.map((axis) => axis.exec(unaccented(heading))?.[1] ?? "");
  return [...phrases, ...glued].map((one) => one.replace(/^usft$/i, "us ft")).find(metresIn);
}

/**
 * What a heading such as `depth (ft)` says of heights, which are the last of each `stride` numbers.
 * Many surveys give their depths as heights below 0.
 */
export function verticalOf(heading: string, data: ArrayLike<number>, stride = 1): Vertical {
  const name = unitIn(heading);
  if (!/depth/i.test(heading)) return { name };
  let votes = 0;
  for (let at = stride - 1; at < data.length; at += stride) {
    if (!isUsualNodata(data[at])) votes += Math.sign(data[at]) || 0;
  }
  return { name, down: votes > 0 };
}

/** A row of labels such as `0m,10m,20m` without their unit, and that unit. */
export function withoutUnit(
  text: string,
): { text: string; unit: string; count: number } | undefined {
  const suffix = new RegExp(`(?<=\\d) ?(${UNIT})(?=["\\s,;|]|$)`, "g");
  const units = Array.from(text.matchAll(suffix), ([, unit]) => unit);
  if (units.length < 2 || units.some((unit) => unit !== units[0])) return undefined;
  return { text: text.replace(suffix, ""), unit: units[0], count: units.length };
}
