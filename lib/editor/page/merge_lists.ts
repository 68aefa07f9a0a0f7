// The three-way merge of a list whose items stand alone, such as shapes or strokes.

/** Whether each of the values is a list of objects, or is not set. */
export function areItemLists(values: unknown[]): values is (object[] | undefined)[] {
  const isItem = (one: unknown) => typeof one === "object" && one !== null && !Array.isArray(one);
  return values.every((one) => one === undefined || (Array.isArray(one) && one.every(isItem)));
}

/**
 * The list with both sides' changes. Where both have changed one item, `choose` gets the index in
 * `base` at which that stretch starts, and what each side has made of it.
 */
export function mergeLists(
  [base = [], mine = [], theirs = []]: (object[] | undefined)[],
  choose: (start: number, mine: object[], theirs: object[]) => object[],
): object[] {
  const [a, b] = [mine, theirs].map((side) => changesTo(base, side));
  const merged: object[] = [];
  // A stretch ends with an item that both have left alone, or with the list.
  for (let start = 0, end = 0; end <= base.length; end++) {
    if (end < base.length && !(a.kept[end] && b.kept[end])) continue;
    const places = Array.from({ length: end - start + 1 }, (_, k) => start + k);
    const stretchOf = (...sides: Changes[]) =>
      places.flatMap((k) => {
        const known = new Set(sides[0].added[k].map(keyOf));
        const more = sides[1]?.added[k].filter((item) => !known.has(keyOf(item))) ?? [];
        const stays = k < end && sides.every(({ kept }) => kept[k]);
        return [...sides[0].added[k], ...more, ...stays ? [base[k]] : []];
      });
    const collides = places.some((k) => k < end && !a.kept[k] && !b.kept[k]) &&
      places.some((k) => keyOf(a.added[k]) !== keyOf(b.added[k]));
    const items = collides ? choose(start, stretchOf(a), stretchOf(b)) : stretchOf(b, a);
    for (const item of [...items, ...base.slice(end, end + 1)]) merged.push(item);
    start = end + 1;
  }
  return merged;
}

/** By index in the old list: whether that item is still there, and what is new before it. */
interface Changes {
  kept: boolean[];
  added: object[][];
}

/** An item that has been edited counts as removed, and as new in the same place. */
function changesTo(base: object[], list: object[]): Changes {
  const kept = base.map(() => false), added = [...base, {}].map((): object[] => []);
  const keys = base.map(keyOf);
  let next = 0;
  for (const item of list) {
    const index = keys.indexOf(keyOf(item), next);
    if (index < 0) added[next].push(item);
    else [kept[index], next] = [true, index + 1];
  }
  return { kept, added };
}

/** The same text for equal values, whatever the order of their keys. */
function keyOf(value: object): string {
  return JSON.stringify(
    value,
    (_, one) =>
      one?.constructor === Object
        ? Object.fromEntries(Object.keys(one).sort().map((key) => [key, one[key]]))
        : one,
  );
}
