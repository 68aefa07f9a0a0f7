/**
 * Makes a function that gives the same memory at every call, uncleared. The garbage collector lets
 * tens of megabytes of dropped arrays pile up on each thread, and fresh pages are slow to touch.
 */
export function scratchBytes(): (length: number) => Uint8Array {
  let kept = new Uint8Array();
  return (length) => {
    if (length > kept.length) kept = new Uint8Array(length);
    return kept.subarray(0, length);
  };
}
