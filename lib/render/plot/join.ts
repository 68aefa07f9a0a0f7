import type { Path } from "../art/shapes.ts";
import { isLoop, norm, reversed } from "./paths.ts";
import { PointTree } from "./point_tree.ts";

/** Joins paths whose ends are less than `within` apart, and closes those that then meet themselves. */
export async function joined(
  paths: readonly Path[],
  within: number,
  breathe: () => Promise<void>,
): Promise<Path[]> {
  const result = paths.filter(isLoop), open = paths.filter((path) => !isLoop(path));
  const ends = new PointTree(open.flatMap((path) => [path[0], path[1], ...path.slice(-2)]));
  const taken = new Uint8Array(open.length);
  let count = 0;
  const take = (n: number) => {
    taken[n] = 1;
    ends.remove(2 * n);
    ends.remove(2 * n + 1);
    return open[n];
  };
  for (let n = 0; n < open.length; n++) {
    if (taken[n]) continue;
    let line = take(n);
    for (let side = 0; side < 2; side++) {
      line = reversed(line);
      for (;;) {
        if (++count % 4096 === 0) await breathe();
        const [end] = ends.nearest(line.at(-2)!, line.at(-1)!, 1, within);
        if (end === undefined) break;
        const next = take(end >> 1);
        for (const value of end % 2 ? reversed(next) : next) line.push(value);
      }
    }
    const gap = norm(line[0] - line.at(-2)!, line[1] - line.at(-1)!);
    if (line.length > 4 && gap > 0 && gap < within) line.push(line[0], line[1]);
    result.push(line);
  }
  return result;
}
