// The library runs untranspiled in Node 20 and in browsers. So it does without `using`, iterator
// helpers and the newer methods of Set, Map and Promise, and without shared memory where there is none.

/**
 * Something that is held until it is disposed of.
 *
 * @internal
 */
export interface Resource {
  /** Lets go of it. */
  dispose(): void;
}

/** Resources that are disposed of together, the last first. */
export class Resources implements Resource {
  readonly #held: Resource[] = [];

  use<T extends Resource>(resource: T): T {
    this.#held.push(resource);
    return resource;
  }

  dispose(): void {
    while (this.#held.length > 0) this.#held.pop()!.dispose();
  }
}

/** Whether threads can share memory. A page has to be cross-origin isolated for that. */
export const CAN_SHARE: boolean = typeof SharedArrayBuffer === "function" &&
  (globalThis as { crossOriginIsolated?: boolean }).crossOriginIsolated !== false;

/** Memory that all threads share. Where it cannot be shared, there is only one thread. */
export function sharedBuffer(bytes: number): SharedArrayBuffer {
  return new (CAN_SHARE ? SharedArrayBuffer : ArrayBuffer)(bytes) as SharedArrayBuffer;
}

/** Zeros that workers read without a copy. */
export function sharedFloats(length: number): Float32Array {
  return new Float32Array(sharedBuffer(4 * length));
}

/** As `sharedFloats`, of 64 bits. */
export function sharedDoubles(length: number): Float64Array {
  return new Float64Array(sharedBuffer(8 * length));
}

/** As `sharedFloats`, of whole numbers. */
export function sharedInts(length: number): Int32Array {
  return new Int32Array(sharedBuffer(4 * length));
}

/** As `Map.groupBy`. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** As `Promise.withResolvers`. */
export function withResolvers<T>(): PromiseWithResolvers<T> {
  const parts = {} as PromiseWithResolvers<T>;
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}
