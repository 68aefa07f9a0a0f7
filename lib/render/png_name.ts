import { extname } from "../core/path.ts";
import { UsageError } from "../core/errors.ts";
import { quote } from "../core/text.ts";

/** Refuses a name with another extension. `what` is the thing saved, such as "the picture". */
export function checkPngName(file: string, what: string): void {
  if (["", ".png"].includes(extname(file).toLowerCase())) return;
  throw new UsageError(`${what} is a PNG, so its name must end in .png, got ${quote(file)}`);
}
