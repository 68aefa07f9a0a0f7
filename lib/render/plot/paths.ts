import type { Box } from "../../algorithms/shapes/segments.ts";
import type { Path } from "../art/shapes.ts";

/** The length of a step. `Math.hypot` differs between runtimes in its last bit. */
export function norm(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

/** The length of some paths together. */
export function lengthOf(paths: readonly Path[]): number {
  let sum = 0;
  for (const path of paths) {
    for (let k = 2; k < path.length; k += 2) {
      sum += norm(path[k] - path[k - 2], path[k + 1] - path[k - 1]);
    }
  }
  return sum;
}

/** The distance from the end of each path to the start of the next. */
export function travelOf(paths: readonly Path[]): number {
  let sum = 0;
  for (let n = 1; n < paths.length; n++) {
    sum += norm(paths[n][0] - paths[n - 1].at(-2)!, paths[n][1] - paths[n - 1].at(-1)!);
  }
  return sum;
}

/** Whether a path ends where it starts. */
export function isLoop(path: Path): boolean {
  return path.length > 4 && path[0] === path.at(-2) && path[1] === path.at(-1);
}

/** A path from its other end. */
export function reversed(path: Path): Path {
  return path.map((_, k) => path[(path.length - 1 - k) ^ 1]);
}

/** A path scaled about the origin, and then moved. */
export function placed(path: Path, scale: number, left: number, top: number): Path {
  return path.map((value, k) => value * scale + (k % 2 ? top : left));
}

/** A path moved sideways by a short distance. */
export function offset(path: Path, distance: number): Path {
  if (distance === 0) return path;
  const last = path.length - 2, loop = isLoop(path), moved: Path = [];
  const heading = (k: number) => {
    const dx = path[k + 2] - path[k], dy = path[k + 3] - path[k + 1], length = norm(dx, dy) || 1;
    return [dx / length, dy / length];
  };
  for (let k = 0; k <= last; k += 2) {
    const [ax, ay] = heading(k > 0 ? k - 2 : loop ? last - 2 : 0);
    const [bx, by] = heading(k < last ? k : loop ? 0 : last - 2);
    const add = (dx: number, dy: number, reach: number) =>
      moved.push(path[k] + dx * reach, path[k + 1] + dy * reach);
    const cos = ax * bx + ay * by;
    if (cos >= 0) {
      add(-ay - by, ax + bx, distance / (1 + cos));
      continue;
    }
    // A mitre would stick out at so sharp a corner, so the outer side goes round it.
    if (k > 0) add(-ay, ax, distance);
    if (k > 0 && distance * (ax * by - ay * bx) <= 0) {
      add(ax - bx, ay - by, Math.abs(distance) / norm(ax - bx, ay - by));
    }
    add(-by, bx, distance);
  }
  return moved;
}

/** The parts of a line that lie in a box, by Liang and Barsky's method. */
export function clipped(path: Path, [left, top, right, bottom]: Box): Path[] {
  const parts: Path[] = [];
  let open: Path | undefined, from = 0, to = 1;
  const narrow = (start: number, step: number, low: number, high: number) => {
    if (step === 0) return void (start >= low && start <= high || (to = -1));
    from = Math.max(from, ((step > 0 ? low : high) - start) / step);
    to = Math.min(to, ((step > 0 ? high : low) - start) / step);
  };
  for (let k = 2; k < path.length; k += 2) {
    const x = path[k - 2], y = path[k - 1], dx = path[k] - x, dy = path[k + 1] - y;
    from = 0, to = 1;
    narrow(x, dx, left, right);
    narrow(y, dy, top, bottom);
    if (from < to) {
      if (!open) parts.push(open = [x + from * dx, y + from * dy]);
      if (to < 1) open.push(x + to * dx, y + to * dy);
      else open.push(path[k], path[k + 1]);
    }
    if (!(from < to) || to < 1) open = undefined;
  }
  return parts;
}
