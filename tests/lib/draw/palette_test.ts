import { colourTable } from "../../../lib/draw/palette.ts";
import { assertClose } from "../../support/maps.ts";

Deno.test("a colour table blends between stops, and is level beyond them", () => {
  assertClose(
    colourTable([[0.25, 0xff0000], [0.75, 0x000080], [1, 0x102030]], 5),
    [[255, 0, 0], [255, 0, 0], [127.5, 0, 64], [0, 0, 128], [16, 32, 48]].flat(),
    1e-4,
  );
});
