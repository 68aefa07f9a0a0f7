import { extname } from "../../../lib/core/path.ts";

/** The name of a frame's file, counted from 1: in place of a `%04d`, or else before the extension. */
export function numbered(path: string, number: number, frames: number): string {
  const padded = (digits: number) => String(number).padStart(digits, "0");
  const pattern = /%(?:0(\d))?d(?=[^/\\]*$)/;
  if (pattern.test(path)) return path.replace(pattern, (_, digits = 0) => padded(Number(digits)));
  const extension = extname(path);
  const stem = path.slice(0, path.length - extension.length);
  return `${stem}-${padded(Math.max(4, String(frames).length))}${extension}`;
}
