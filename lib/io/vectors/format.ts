import { UsageError } from "../../core/errors.ts";
import { extname } from "../../core/path.ts";
import { listOf, quote } from "../../core/text.ts";

/** The format of points or lines that a file's name ends in. With no ending, it is the first. */
export function vectorFormatOf<const F extends string>(
  file: string | undefined,
  formats: readonly F[],
): F {
  const ending = extname(file ?? "").toLowerCase().replace(/^\.json$/, ".geojson");
  const format = ending ? formats.find((name) => ending === `.${name}`) : formats[0];
  if (format) return format;
  const endings = listOf(formats.map((name) => `.${name}`));
  throw new UsageError(`the name must end in ${endings}, got ${quote(file)}`);
}
