// The brackets of well-known text.

/** A keyword and what its brackets hold. */
export interface Tree {
  readonly keyword: string;
  /** Its texts, without their quotes, and its numbers and bare words. */
  readonly items: string[];
  readonly children: Tree[];
}

/** Parses the first keyword of a text. */
export function treeOf(text: string): Tree | undefined {
  const open: Tree[] = [{ keyword: "", items: [], children: [] }], [root] = open;
  const tokens = /"((?:[^"]|"")*)"|([^\s,"[\]()]+)\s*([[(])?|[\])]/g;
  for (const [, quoted, word, bracket] of text.matchAll(tokens)) {
    const parent = open[open.length - 1];
    if (bracket) {
      open.push({ keyword: word.toUpperCase(), items: [], children: [] });
      parent.children.push(open[open.length - 1]);
    } else if ((quoted ?? word) !== undefined) parent.items.push(quoted ?? word);
    else if (open.length > 2) open.pop();
    else break;
  }
  return root.children[0];
}

/** The children whose keyword matches. */
export function childrenOf(tree: Tree | undefined, keyword: RegExp): Tree[] {
  return tree?.children.filter((child) => keyword.test(child.keyword)) ?? [];
}

/** The shallowest match at or below a tree. */
export function find(tree: Tree | undefined, keyword: RegExp): Tree | undefined {
  const queue = tree ? [tree] : [];
  for (const one of queue) {
    if (keyword.test(one.keyword)) return one;
    queue.push(...one.children);
  }
}

/** The metres or radians in the unit of a value, or of a system's own coordinates. */
export function unitOf(tree: Tree | undefined): number | undefined {
  const holders = [tree, ...childrenOf(tree, /^AXIS$/)];
  return Number(holders.flatMap((one) => childrenOf(one, /UNIT$/))[0]?.items[1]) || undefined;
}

/** The EPSG code that a tree gives itself. */
export function codeOf(tree: Tree | undefined): number | undefined {
  const id = childrenOf(tree, /^(AUTHORITY|ID)$/).find(({ items }) => /^EPSG$/i.test(items[0]));
  return Number(id?.items[1]) || undefined;
}
