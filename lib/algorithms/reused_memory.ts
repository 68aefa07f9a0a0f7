let last: WeakRef<ArrayBuffer> | undefined;

/**
 * At least this many bytes for a kernel's work on one piece of a map, not cleared. The next call on
 * this thread gives the same memory, as the garbage collector would let fresh buffers pile up.
 */
export function reusedMemory(bytes: number): ArrayBuffer {
  const kept = last?.deref();
  if (kept && kept.byteLength >= bytes) return kept;
  // Pages that are never touched take no memory, and the room lets a larger piece use it later.
  const memory = new ArrayBuffer(2 * bytes);
  last = new WeakRef(memory);
  return memory;
}
