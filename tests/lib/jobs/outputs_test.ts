import assert from "node:assert/strict";
import { output } from "../../../lib/jobs/output.ts";
import { constant } from "../../../mod.ts";

Deno.test("an output that returns its bytes stops at the piece where it is cancelled", async () => {
  const stop = new AbortController();
  let made = 0;
  function* pieces() {
    while (made < 100) {
      if (++made === 3) stop.abort();
      yield Uint8Array.of(made);
    }
  }
  const counting = output({ name: "counting", options: {}, write: ({ save }) => save(pieces()) });
  await assert.rejects(counting(constant(), { size: 4, signal: stop.signal }), {
    name: "AbortError",
  });
  assert.equal(made, 3);
});
