// What the names in a table's header say of units and direction.

import { isUsualNodata } from "../guess_nodata.ts";
import { metresIn } from "../tiff/units.ts";
import type { Vertical } from "../vertical.ts";

const UNIT = "m|ft|feet|foot|ftus|usft|cm|mm|km";

/** What headers call the columns of x, y and z. */
const AXES = [
  "x|lon|long|lng|longitude|east|easting",
  "y|lat|latitude|north|northing",
  "z|h|height|ele|elev|elevation|alt|altitude|value|(?:water[ _]?)?depth",
].map((names) => new RegExp(`^(?:${names})(${UNIT})?(?![a-z\\d])`, "i"));

/** Whether a heading names x, y or z, which are axes 0, 1 and 2. A unit may follow the name. */
export function namesAxis(heading: string, axis: number): boolean {
  return AXES[axis].test(heading);
}

/** The unit of length in a heading such as `Elev (US ft)`, `x_m` or `ELEVFT`. */
export function unitIn(heading: string): string | undefined {
  const words = heading.replace(/([a-z]{2})(Ft|Feet|Met)/, "$1 $2").match(/[a-z]+/gi) ?? [];
  const phrases = [3, 2, 1].flatMap((n) => words.map((_, i) => words.slice(i, i + n).join(" ")));
  const glued = AXES.map((axis) => axis.exec(heading)?.[1] ?? "");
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
  const pattern = new RegExp(`(?<=\\d) ?(${UNIT})(?=["\\s,;|]|$)`, "g");
  const units = Array.from(text.matchAll(pattern), ([, unit]) => unit);
  if (units.length < 2 || units.some((unit) => unit !== units[0])) return undefined;
  return { text: text.replace(pattern, ""), unit: units[0], count: units.length };
}
