import { build, levels, noise, smooth } from "../../mod.ts";
import { scratch } from "../support/environment.ts";
import { assertSameWork, medians, row, stepTime } from "./measure.ts";
import { python } from "./peer.ts";

export default async function () {
  using folder = scratch();
  await using peer = python();
  const map = await build(noise().pipe(levels, { to: [0, 500] }), { size: 4096 });
  Deno.writeFileSync(folder.at("in"), new Uint8Array(map.data.buffer));
  await peer.time(`import cv2, numpy as np, os
os.chdir(${JSON.stringify(folder.path)})
cv2.setNumThreads(2)
a = np.fromfile("in", np.float32).reshape(4096, 4096)
b = np.zeros_like(a)`);

  for (const radius of [1, 8, 64]) {
    const terrain = smooth(map, { neighborhood: radius });
    // The step before it has started the workers, as Python is started too.
    const pipeline = smooth(terrain, { neighborhood: radius });
    const side = 2 * radius + 1;
    const [two, one, theirs] = await medians([
      () => stepTime(pipeline, { threads: 2 }),
      () => stepTime(pipeline, { threads: 1 }),
      () => peer.time(`cv2.blur(a, (${side}, ${side}), b)`),
    ]);
    // OpenCV counts the cell itself.
    await peer.time(
      `((b.astype(float) * ${side ** 2} - a) / ${side ** 2 - 1}).astype("f4").tofile("out")`,
    );
    const expected = new Float32Array(Deno.readFileSync(folder.at("out")).buffer);
    assertSameWork("smooth", (await build(terrain)).data, expected, 1e-3);
    row(`\`smooth\`, radius ${radius} / \`cv2.blur\``, two, theirs, "ms", { atMost: 1.5 });
    row(`\`smooth\`, radius ${radius}: one thread / two`, one, two, "ms", { atLeast: 1.5 });
  }
}
