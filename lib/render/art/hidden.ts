import type { Path } from "./shapes.ts";
import type { Ridge, Stage } from "./stage.ts";

/** The parts of a line that lie on the page, and above each of some lines in front of it. */
export function visibleParts(
  line: Float32Array,
  inFront: readonly Float32Array[],
  stage: Pick<Stage, "size" | "step">,
): Path[] {
  const paths: Path[] = [];
  let open: Path | undefined;
  for (let i = 0; i + 1 < line.length; i++) {
    const y0 = line[i], y1 = line[i + 1];
    const span: Span = [0, Number.isNaN(y0 + y1) ? 0 : 1];
    keepPositive(span, y0, y1);
    keepPositive(span, stage.size[1] - y0, stage.size[1] - y1);
    for (let k = 0; k < inFront.length && span[0] < span[1]; k++) {
      keepPositive(span, inFront[k][i] - y0, inFront[k][i + 1] - y1);
    }
    const [from, to] = span;
    if (from < to) {
      if (!open || from > 0) paths.push(open = [(i + from) * stage.step, y0 + (y1 - y0) * from]);
      open.push((i + to) * stage.step, y0 + (y1 - y0) * to);
    }
    if (from >= to || to < 1) open = undefined;
  }
  return paths;
}

/** At each point of a ridge, the y of the highest crest in front of it, or of the page's foot. */
export function horizonBefore(ridge: Ridge, { ridges, size }: Stage): Float32Array {
  const horizon = new Float32Array(ridge.crest.length).fill(size[1]);
  for (const { crest } of ridges.slice(ridges.indexOf(ridge) + 1)) {
    for (let i = 0; i < crest.length; i++) if (crest[i] < horizon[i]) horizon[i] = crest[i];
  }
  return horizon;
}

/** The parts of any path where `clearance` is positive, given that it changes little per step. */
export function partsWhere(path: Path, clearance: (x: number, y: number) => number): Path[] {
  const paths: Path[] = [];
  let open: Path | undefined;
  for (let k = 0; k + 2 < path.length; k += 2) {
    const [x0, y0, x1, y1] = path.slice(k, k + 4);
    const span: Span = [0, 1];
    keepPositive(span, clearance(x0, y0), clearance(x1, y1));
    const [from, to] = span;
    if (from < to) {
      if (!open) paths.push(open = [x0 + (x1 - x0) * from, y0 + (y1 - y0) * from]);
      open.push(x0 + (x1 - x0) * to, y0 + (y1 - y0) * to);
    }
    if (from >= to || to < 1) open = undefined;
  }
  return paths;
}

/** A part of one step, from 0 at its start to 1 at its end. */
type Span = [number, number];

/** Narrows a span to where a quantity that runs from `a` to `b` is not negative. NaN cuts nothing. */
function keepPositive(span: Span, a: number, b: number): void {
  if (a < 0 && b < 0) span[1] = 0;
  else if (a < 0 && b >= 0) span[0] = Math.max(span[0], a / (a - b));
  else if (b < 0 && a >= 0) span[1] = Math.min(span[1], a / (a - b));
}
