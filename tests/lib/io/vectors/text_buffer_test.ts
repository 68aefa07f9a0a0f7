import assert from "node:assert/strict";
import { TextBuffer } from "../../../../lib/io/vectors/text_buffer.ts";
import { randomFrom } from "../../../support/maps.ts";

Deno.test("numbers are rounded, with no zeros to spare, and read back", () => {
  const random = randomFrom(1), text = new TextBuffer();
  const cases = [[0, 3], [-0.0004, 3], [9.9996, 3], [1000, 0], [-0.05, 4], [1e-7, 9], [3e25, 3]];
  while (cases.length < 9000) cases.push([(random() - 0.5) * 1e9 ** random(), cases.length % 6]);
  for (const [value, decimals] of cases) text.number(value, decimals), text.text("é");
  const words = new TextDecoder().decode(text.take()).split("é");
  assert.deepEqual(words.slice(0, 7), ["0", "0", "10", "1000", "-0.05", "0.0000001", "3e+25"]);
  for (const [k, [value, decimals]] of cases.entries()) {
    assert.ok(Math.abs(words[k] - value) <= 0.51 / 10 ** decimals, `${words[k]} for ${value}`);
  }
  assert.equal(text.take().length, 0);
});
