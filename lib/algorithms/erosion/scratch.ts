// The arrays that a patch works in. Fresh memory costs more than most passes over it, so one block
// after another takes its arrays from the same buffer.

import { reusedMemory } from "../../core/scratch.ts";

let inUse: { readonly buffer: ArrayBuffer; taken: number } | undefined;

/**
 * Runs some work whose arrays from this file are all dead when it returns. Those that do not fit in
 * the buffer, which has at least `length` bytes, are made afresh.
 */
export function withScratch<T>(length: number, work: () => T): T {
  inUse = { buffer: reusedMemory(length), taken: 0 };
  try {
    return work();
  } finally {
    inUse = undefined;
  }
}

function take(length: number): [ArrayBuffer, number] {
  if (inUse) {
    const { buffer, taken } = inUse;
    inUse.taken += 64 * Math.ceil(length / 64);
    if (inUse.taken <= buffer.byteLength) {
      new Uint8Array(buffer, taken, length).fill(0);
      return [buffer, taken];
    }
  }
  return [new ArrayBuffer(length), 0];
}

/** An array of zeros, which lasts until the patch is done. */
export function floats(length: number): Float32Array {
  return new Float32Array(...take(4 * length), length);
}

/** As `floats`. */
export function ints(length: number): Int32Array {
  return new Int32Array(...take(4 * length), length);
}

/** As `floats`. */
export function bytes(length: number): Uint8Array {
  return new Uint8Array(...take(length), length);
}

/** A copy that lasts until the patch is done. */
export function copyOf(values: Float32Array): Float32Array {
  const copy = floats(values.length);
  copy.set(values);
  return copy;
}

/** The same memory as integers. */
export function asInts({ buffer, byteOffset, length }: Float32Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length);
}
