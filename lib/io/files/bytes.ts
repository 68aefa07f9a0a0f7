import { Buffer } from "node:buffer";
import { DrumlinError } from "../../core/errors.ts";
import type { Tools } from "../../core/definition.ts";
import { MAX_CELLS } from "../../core/grid.ts";
import { fileLabel, onFile } from "./failure.ts";
import { admit } from "./fence.ts";

/** A file, or bytes in memory, that can be read at any place. */
export interface Bytes {
  /** What messages call it. */
  readonly label: string;
  readonly length: number;
  /** Some of the bytes, fewer at the end. They are valid until the next call, and read-only. */
  at(start: number, length: number): Uint8Array;
  close(): void;
}

/** A pipe cannot seek, so it is held in memory: at most the largest map's floats. */
const MAX_PIPED = 4 * MAX_CELLS;
const BLOCK = 2 ** 16;

/** Standard input can be read only once, but a terrain can be built many times. */
let standardInput: Uint8Array | undefined;

/** Opens a path, `-` for standard input, or bytes. */
export async function openBytes(
  file: string | Uint8Array,
  tools: Pick<Tools, "breathe" | "reserve">,
): Promise<Bytes> {
  const label = fileLabel(file);
  const need = `${label} is a pipe, so all of it has to be held (a file is read in strips)`;
  const { breathe } = tools, reserve = (bytes: number) => tools.reserve(bytes, need);
  if (file === "-" && standardInput) reserve(standardInput.length);
  if (typeof file !== "string") return inMemory(label, file);
  admit("read", file);
  return await onFile("read", file, async () => {
    if (file === "-") {
      return inMemory(label, standardInput ??= await drain(Deno.stdin, breathe, reserve));
    }
    const info = await Deno.stat(file);
    if (info.isDirectory) throw new Error("it is a folder");
    if (info.isFile) return onDisk(label, await Deno.open(file));
    using pipe = await Deno.open(file);
    return inMemory(label, await drain(pipe, breathe, reserve));
  });
}

/** A view for reading numbers out of some bytes. */
export function viewOf(bytes: Uint8Array | Uint8ClampedArray): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function inMemory(label: string, bytes: Uint8Array): Bytes {
  const at = (start: number, length: number) => bytes.subarray(start, start + length);
  return { label, length: bytes.length, at, close() {} };
}

function onDisk(label: string, file: Deno.FsFile): Bytes {
  const { size } = file.statSync();
  let memory = new Uint8Array();
  let block = new Uint8Array();
  let blockStart = 0;
  return {
    label,
    length: size,
    at(start, length) {
      const end = Math.min(start + length, size);
      if (end <= start) return new Uint8Array();
      if (start < blockStart || end > blockStart + block.length) {
        const wanted = Math.min(Math.max(length, BLOCK), size - start);
        if (wanted > memory.length) memory = new Uint8Array(wanted);
        block = memory.subarray(0, wanted);
        blockStart = file.seekSync(start, Deno.SeekMode.Start);
        for (let done = 0; done < block.length;) {
          const count = file.readSync(block.subarray(done));
          if (count === null) throw new DrumlinError(`${label} got shorter while it was read`);
          done += count;
        }
      }
      return block.subarray(start - blockStart, end - blockStart);
    },
    close: () => file.close(),
  };
}

async function drain(
  pipe: Pick<Deno.FsFile, "read">,
  breathe: () => Promise<void>,
  reserve: (bytes: number) => void,
): Promise<Uint8Array> {
  const buffer = new Uint8Array(BLOCK);
  const pieces: Uint8Array[] = [];
  let total = 0;
  let cancel: (reason: unknown) => void;
  // A pipe may stay silent for ever, and the job must still be able to stop.
  const watch = setInterval(() => breathe().catch((reason) => cancel(reason)), 50);
  try {
    while (total <= MAX_PIPED) {
      const count = await new Promise<number | null>((resolve, reject) => {
        cancel = reject;
        pipe.read(buffer).then(resolve, reject);
      });
      if (count === null) return Buffer.concat(pieces);
      // Once as a piece, and once joined to the others.
      reserve(2 * count);
      pieces.push(buffer.slice(0, count));
      total += count;
    }
    throw new Error(`it is past the limit of ${MAX_PIPED / 2 ** 30} GiB for a pipe`);
  } finally {
    clearInterval(watch);
  }
}
