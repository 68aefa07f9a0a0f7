import type { Tools } from "../../core/definition.ts";

/**
 * Makes a function whose every call gives tools that borrow the same buffers again, in the same
 * order. What was made with the tools of one call is overwritten after the next.
 */
export function recycler(tools: Tools): () => Tools {
  const buffers: SharedArrayBuffer[] = [];
  return () => {
    let next = 0;
    const borrow = (bytes: number) => {
      const n = next++;
      // One that has to grow gets room to spare, as the old one is held until the step ends.
      if (buffers[n]?.byteLength < bytes) buffers[n] = tools.borrow(2 * bytes);
      return buffers[n] ??= tools.borrow(bytes);
    };
    const borrowField: Tools["borrowField"] = ({ x, y, width, height }) => (
      { x, y, width, height, data: new Float32Array(borrow(4 * width * height), 0, width * height) }
    );
    return { ...tools, borrow, borrowField };
  };
}

/** Borrows so many 32-bit integers. */
export function borrowWords(count: number, { borrow }: Tools): Int32Array {
  return new Int32Array(borrow(4 * count), 0, count);
}
