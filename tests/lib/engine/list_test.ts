import assert from "node:assert/strict";
import { List } from "../../../lib/engine/list.ts";

/** A list as it is made by an engine that will not set addresses aside. */
function listWithoutReserve(beforeGrowing) {
  const Real = ArrayBuffer;
  globalThis.ArrayBuffer = function (bytes, options) {
    if (options) throw new RangeError("out of addresses");
    return new Real(bytes);
  };
  try {
    return new List(Uint32Array, beforeGrowing);
  } finally {
    globalThis.ArrayBuffer = Real;
  }
}

Deno.test("a list that cannot grow in place keeps its values, and doubles", () => {
  const steps = [], list = listWithoutReserve((bytes) => steps.push(bytes));
  for (let k = 0; k < 2 ** 22; k++) list.push(k);
  assert.ok(list.values.every((value, k) => value === k));
  assert.deepEqual([list.length, steps.length, steps.at(-1)], [2 ** 22, 13, 2 ** 23]);
  list.dispose();
  assert.equal(list.data.buffer.byteLength, 0);
});
