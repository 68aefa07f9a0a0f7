import { build, read } from "../../../../mod.ts";

/** Builds a file, and gives the notes of its reading as one text. */
export async function readNoting(file, options, world) {
  let notes;
  const onReport = ({ steps }) => notes = steps[0].notes.join("; ");
  const map = await build(read(file, options), { ...world, onReport });
  return { map, notes };
}

/** Hills from `low` to `high` that repeat along neither axis. */
export function hills(low, high) {
  return (i, j) =>
    low + (high - low) * (3 + Math.sin(i / 13 + Math.cos(j / 17)) + Math.cos(j / 11 - i / 37) +
        Math.sin((i * i + j * j) / 9000)) /
      6;
}

/** The samples of a map in a typed array, row by row. */
export function samplesOf(Type, width, height, at) {
  return Type.from({ length: width * height }, (_, k) => at(k % width, Math.floor(k / width)));
}

export const bytesOf = (array) => new Uint8Array(array.buffer);

export const textOf = (rows, separator = ",") =>
  new TextEncoder().encode(rows.map((row) => row.join(separator)).join("\n"));
