import type { Tools } from "../../../lib/core/definition.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import type { River } from "./plan.ts";

/** More rivers than this are summed up in one sentence. */
const FEW = 5;

/** Notes each river's length, fall, deepest cut and lakes. `sea` is in metres. */
export function reportRivers(rivers: readonly River[], sea: number, note: Tools["note"]): void {
  const all = rivers.map((river) => figuresOf(river, sea));
  const metres = (value: number) => `${figure(value, 3)} m`;
  const cut = ({ deepestCut, cutAt }: typeof all[0]) =>
    `deepest cut ${metres(deepestCut)} at ${cutAt.map((value) => figure(value, 4)).join(",")}`;
  if (all.length > FEW) {
    const length = all.reduce((sum, { length }) => sum + length, 0);
    const deepest = all.reduce((a, b) => b.deepestCut > a.deepestCut ? b : a);
    const reversed = all.filter(({ reversed }) => reversed).length;
    return note(
      `${counted(all.length, "river")}, ${metres(length)} in all, ${cut(deepest)}` +
        (reversed > 0 ? `; turned ${counted(reversed, "line")} round` : ""),
      { rivers: all },
    );
  }
  const sentences = all.map((one, k) =>
    `${one.label}: ${metres(one.length)} long, falls ${metres(one.fall)}, ${cut(one)}` +
    (one.lakes.length > FEW
      ? `, through ${counted(one.lakes.length, "lake")}`
      : one.lakes.map((level) => `, a lake at ${figure(level, 4)} m`).join("")) +
    (one.reversed
      ? `, flows from its last point, as its first is ${rivers[k].course.reversed}`
      : "")
  );
  if (all.length > 0) note(sentences.join("; "), { rivers: all });
}

/** Notes the rivers that end in closed hollows. */
export function reportDeadEnds(rivers: readonly River[], note: Tools["note"]): void {
  const closed = rivers.filter(({ rim }) => rim !== undefined);
  if (closed.length === 0) return;
  const [{ course: { label, path }, rim, water }] = closed, [x, y] = path.subarray(-STRIDE);
  note(
    `${label} ends in a closed hollow at ${figure(x, 4)},${figure(y, 4)}, which would fill to ` +
      `${figure(rim! - water.at(-1)!, 3)} m above the river` +
      (closed.length > 1 ? `, and ${counted(closed.length - 1, "other")} in one too` : "") +
      " (for a way out, draw it on to the map's edge, the sea or another river)",
    { deadEnds: closed.length },
  );
}

function figuresOf({ course, along, ground, water, bed, standing, mouth }: River, sea: number) {
  const lakes: number[] = [];
  let deepestCut = 0, deepest = 0, inLake = false;
  for (let n = 0; n <= mouth; n++) {
    if (ground[n] - bed[n] > deepestCut) deepestCut = ground[n] - bed[n], deepest = n;
    if (standing[n] && water[n] > sea) lakes[lakes.length - Number(inLake)] = water[n];
    inLake = standing[n] === 1 && water[n] > sea;
  }
  return {
    label: course.label,
    reversed: course.reversed !== undefined,
    length: along[mouth],
    fall: water[0] - water[mouth],
    deepestCut,
    cutAt: [course.path[STRIDE * deepest], course.path[STRIDE * deepest + 1]],
    lakes,
  };
}
