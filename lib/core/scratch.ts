// Memory that is used again and again, uncleared. The garbage collector lets tens of megabytes of
// dropped arrays pile up on each thread, and fresh pages are slow to touch.

/** Makes a function that gives the same memory at every call, for as long as it is kept. */
export function scratchBytes(): (length: number) => Uint8Array {
  let kept = new Uint8Array();
  return (length) => {
    if (length > kept.length) kept = new Uint8Array(length);
    return kept.subarray(0, length);
  };
}

let last: WeakRef<ArrayBuffer> | undefined;

/**
 * At least this many bytes for a kernel's work on one piece of a map. All kernels on a thread share
 * them, so they last until the next call, and the garbage collector may take them between jobs.
 */
export function reusedMemory(bytes: number): ArrayBuffer {
  const kept = last?.deref();
  if (kept && kept.byteLength >= bytes) return kept;
  // Pages that are never touched take no memory, and the room lets a larger piece use it later.
  const memory = new ArrayBuffer(2 * bytes);
  last = new WeakRef(memory);
  return memory;
}
