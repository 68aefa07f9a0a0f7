import { CAN_SHARE, sharedBuffer } from "../core/portable.ts";

// V8 feels no pressure from dropped SharedArrayBuffers, so they pile up, and touching a fresh one
// costs more than most kernels. So they are used again.

let spare: SharedArrayBuffer[] = [];
let loose: WeakRef<SharedArrayBuffer>[] = [];

/** A shared buffer of at least this size, with whatever its last user left in it. */
export function takeBuffer(bytes: number): SharedArrayBuffer {
  for (const reference of loose.splice(0)) {
    const buffer = reference.deref();
    if (buffer) spare.push(buffer);
  }
  // A small need must not take a large buffer, or the next large need would make another.
  const most = Math.max(8 * bytes, 2 ** 20);
  const [best] = spare.filter(({ byteLength }) => byteLength >= bytes && byteLength <= most)
    .sort((a, b) => a.byteLength - b.byteLength);
  if (best) return spare.splice(spare.indexOf(best), 1)[0];
  // Pages that are never touched take no memory, and the room lets a larger job use it later.
  return sharedBuffer(2 ** Math.ceil(Math.log2(Math.max(bytes, 2 ** 16))));
}

/** Gives back a buffer that no thread uses any more. */
export function giveBuffer(buffer: SharedArrayBuffer): void {
  spare.push(buffer);
}

/** Holds the spare buffers weakly. Those that the garbage collector leaves are still reused. */
export function releaseSpareBuffers(): void {
  loose = [...loose, ...spare.map((buffer) => new WeakRef(buffer))];
  spare = [];
}

/**
 * Frees the memory behind large arrays now. Small ones are left to the garbage collector: once a
 * thread has detached any buffer, V8 checks for that at every access, and kernels take 15% longer.
 */
export function discard(...arrays: ArrayBufferView[]): void {
  discardAll(...arrays.filter(({ buffer }) => buffer.byteLength > 2 ** 20));
}

/** Frees arrays of any size that have a buffer of their own, for work that drops very many. */
export function discardAll(...arrays: ArrayBufferView[]): void {
  // Without shared memory, the pool's buffers look like any other. Node 20 has no `transfer`.
  if (!CAN_SHARE) return;
  for (const { buffer } of arrays) if (buffer instanceof ArrayBuffer) buffer.transfer?.(0);
}
