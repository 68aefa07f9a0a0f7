// Unpacks one file of an archive to where it can be read at any place.

import { DrumlinError, messageOf } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { onFile } from "../../files/failure.ts";
import type { Tools } from "../../../core/definition.ts";
import type { FileHandle } from "../../../core/host.ts";
import { damaged } from "../rasters.ts";
import { loadZlib, zlib } from "../zlib.ts";

/** No archive may unpack to more than the floats of the largest file. */
const MAX_BYTES = 2 ** 34;
/** Past this many bytes, it must be in proportion to what is packed. Heights shrink some 10 to 1. */
const TRUSTED_BYTES = 2 ** 29, MAX_RATIO = 200;
/** A file of up to this many bytes stays in memory. */
const SMALL = 2 ** 19;
const CHUNK = 2 ** 16;

/** Refuses to unpack so many bytes from so few. */
export function checkGrowth(label: string, size: number, packed: number): void {
  if (size <= Math.min(MAX_BYTES, Math.max(TRUSTED_BYTES, MAX_RATIO * packed))) return;
  const limit = size > MAX_BYTES
    ? `${MAX_BYTES / 2 ** 30} GiB`
    : `${TRUSTED_BYTES / 2 ** 20} MiB and ${MAX_RATIO} times its packed size`;
  throw new DrumlinError(`${label} unpacks past the limit of ${limit}; unpack it yourself`);
}

/** Some of a file's bytes, in pieces of their own. */
export function* chunksOf(bytes: Bytes, start = 0, length = bytes.length): Generator<Uint8Array> {
  for (let done = 0; done < length; done += CHUNK) {
    yield new Uint8Array(bytes.at(start + done, Math.min(CHUNK, length - done)));
  }
}

/** Expands gzip data, and checks its CRC. */
export async function* gunzipped(label: string, chunks: Iterable<Uint8Array>) {
  await loadZlib();
  try {
    yield* zlib().gunzipStream(chunks);
  } catch (error) {
    if (error instanceof DrumlinError) throw error;
    const reason = messageOf(error);
    throw damaged({ label }, /data check/.test(reason) ? "it fails its CRC" : reason);
  }
}

/** Keeps some pieces in a temporary file, or in memory if they are few or there can be none. */
export async function stored(
  label: string,
  pieces: AsyncIterable<Uint8Array>,
  tools: Tools,
): Promise<FileHandle> {
  const need = `${label} has to be unpacked in memory, as no temporary file may be made`;
  const held: Uint8Array[] = [];
  let size = 0, file: FileHandle | undefined;
  // Counting this also has a set keep the file open, and not unpack it for each strip.
  tools.reserve(SMALL, `${label} has to be unpacked`);
  try {
    for await (const piece of pieces) {
      const before = size;
      size += piece.length;
      held.push(file ? piece : piece.slice());
      if (before <= SMALL && size > SMALL) file = tools.host.files.scratch();
      if (file) await flush(file, held.splice(0), size);
      else if (size > SMALL) tools.reserve(size - Math.max(before, SMALL), need);
      await tools.breathe();
    }
    return file ?? inMemory(held, size);
  } catch (error) {
    file?.close();
    throw error;
  }
}

/** Writes the pieces that come before `end`. */
function flush(file: FileHandle, pieces: Uint8Array[], end: number): Promise<void> {
  let at = pieces.reduce((start, { length }) => start - length, end);
  return onFile("write", "a temporary file", () => {
    for (const piece of pieces) {
      for (let done = 0; done < piece.length;) {
        done += file.writeAt(piece.subarray(done), at + done);
      }
      at += piece.length;
    }
  });
}

function inMemory(pieces: Uint8Array[], size: number): FileHandle {
  let end = 0;
  const ends = pieces.map(({ length }) => end += length);
  const unsupported = () => {
    throw new Error("an unpacked file is only read at a place");
  };
  return {
    stat: () => ({ kind: "file", size }),
    readAt(buffer, position) {
      const k = ends.findIndex((end) => end > position);
      if (k < 0) return 0;
      const part = pieces[k].subarray(position - ends[k]).subarray(0, buffer.length);
      buffer.set(part);
      return part.length;
    },
    read: unsupported,
    write: unsupported,
    writeAt: unsupported,
    tryLock: unsupported,
    close() {},
  };
}
