import { concat } from "./content.ts";
import type { FileHandle, Files } from "../../core/host.ts";
import { fileLabel } from "../../core/text.ts";
import { DrumlinError } from "../../core/errors.ts";
import type { Tools } from "../../core/definition.ts";
import { MAX_CELLS } from "../../core/grid.ts";
import { onFile } from "./failure.ts";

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
  tools: Pick<Tools, "host" | "breathe" | "reserve">,
  access: "read" | "look" = "read",
): Promise<Bytes> {
  const label = fileLabel(file);
  const need = `${label} is a pipe, so all of it has to be held (a file is read in strips)`;
  const { breathe } = tools, reserve = (bytes: number) => tools.reserve(bytes, need);
  if (file === "-" && standardInput) reserve(standardInput.length);
  if (typeof file !== "string") return inMemory(label, file);
  const { files } = tools.host;
  return await onFile("read", file, async () => {
    if (file !== "-" && files.peek(file)?.kind === "folder" && !files.refusal(access, file)) {
      throw new Error("it is a folder");
    }
    const handle = await files.open(file, access);
    if (handle.stat().kind === "file") return onDisk(label, handle);
    try {
      const drained = () => drain(handle, breathe, reserve);
      return inMemory(label, file === "-" ? standardInput ??= await drained() : await drained());
    } finally {
      handle.close();
    }
  });
}

/** All of a small file, or its first `most` bytes. It throws the system's own error. */
export async function readFile(
  files: Files,
  path: string,
  access: "read" | "look",
  most = Infinity,
) {
  const bytes = onDisk(fileLabel(path), await files.open(path, access));
  try {
    return bytes.at(0, Math.min(most, bytes.length));
  } finally {
    bytes.close();
  }
}

function inMemory(label: string, bytes: Uint8Array): Bytes {
  const at = (start: number, length: number) => bytes.subarray(start, start + length);
  return { label, length: bytes.length, at, close() {} };
}

/** The bytes of an open file, which they close. */
export function onDisk(label: string, file: FileHandle): Bytes {
  const { size } = file.stat();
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
        blockStart = start;
        for (let done = 0; done < block.length;) {
          const count = file.readAt(block.subarray(done), start + done);
          if (count === 0) throw new DrumlinError(`${label} got shorter while it was read`);
          done += count;
        }
      }
      return block.subarray(start - blockStart, end - blockStart);
    },
    close: () => file.close(),
  };
}

async function drain(
  pipe: FileHandle,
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
      const count = await new Promise<number>((resolve, reject) => {
        cancel = reject;
        pipe.read(buffer).then(resolve, reject);
      });
      if (count === 0) return concat(pieces);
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
