import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { ROOT } from "./support/environment.ts";

/** Each may import only those before it. The editor is started by the command line, and uses it. */
const LAYERS = ["core", "engine", "hosts", "algorithms", "io", "jobs", "render", "graph"]
  .map((name) => `lib/${name}`).concat("nodes", "lib/cli", "lib/editor");

function* filesIn(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(join(ROOT, folder))) {
    if (isDirectory) yield* filesIn(`${folder}/${name}`);
    else if (name.endsWith(".ts")) yield `${folder}/${name}`;
  }
}

const TEXTS = new Map(
  [...filesIn("lib"), ...filesIn("nodes")].map((
    file,
  ) => [file, Deno.readTextFileSync(join(ROOT, file))]),
);

/** Every pair of a file and one that it imports, types and lazy imports included. */
const IMPORTS = [...TEXTS].flatMap(([file, text]) =>
  [...text.replace(/^\s*\*.*/gm, "").matchAll(/(?:from |import\(?)\s*"(\.[^"]+\.ts)"/g)]
    .map((
      [, path],
    ) => [file, relative(ROOT, join(ROOT, dirname(file), path)).replaceAll("\\", "/")])
);

const layerOf = (file) => LAYERS.findIndex((folder) => file.startsWith(`${folder}/`));

Deno.test("imports go one way, through the layers", () => {
  assert.deepEqual([...TEXTS.keys()].filter((file) => layerOf(file) < 0), []);
  const wrong = IMPORTS.filter(([from, to]) => layerOf(to) < 0 || layerOf(to) > layerOf(from));
  assert.deepEqual(wrong, []);
});

Deno.test("the front ends are handed the nodes, and import none", () => {
  assert.deepEqual(IMPORTS.filter(([from, to]) => /^lib/.test(from) && /^nodes/.test(to)), []);
});

Deno.test("no folders side by side import each other, at any depth", () => {
  const uses = new Map();
  for (const pair of IMPORTS) {
    const [from, to] = pair.map((file) => dirname(file).split("/"));
    const depth = from.findIndex((name, k) => name !== to[k]);
    if (depth < 0 || depth >= to.length) continue;
    const [a, b] = [from, to].map((names) => names.slice(0, depth + 1).join("/"));
    uses.set(a, (uses.get(a) ?? new Set()).add(b));
  }
  for (const [folder, direct] of uses) {
    const reached = new Set(direct);
    for (const one of reached) for (const next of uses.get(one) ?? []) reached.add(next);
    assert.ok(!reached.has(folder), `${folder} is in a cycle with some of ${[...reached]}`);
  }
});

Deno.test("the folder beside a node is its own, and lib has nothing that only one node uses", () => {
  const ownerOf = (file) => /^(nodes\/\w+\/\w+)[./]/.exec(file)?.[1];
  const isPrivate = (file) => /^nodes\/\w+\/\w+\//.test(file);
  assert.deepEqual(
    IMPORTS.filter(([from, to]) => isPrivate(to) && ownerOf(from) !== ownerOf(to)),
    [],
  );
  const shared = IMPORTS.filter(([, to]) => /^lib\/(algorithms|render)\//.test(to));
  for (const [file, pairs] of Map.groupBy(shared, ([, to]) => to)) {
    const owners = new Set(pairs.map(([from]) => ownerOf(from)));
    assert.ok(owners.size > 1 || owners.has(undefined), `${file} belongs beside ${[...owners]}`);
  }
});

Deno.test("only the hosts and the front ends touch a platform", () => {
  const touching = [...TEXTS].filter(([file, text]) =>
    !/^lib\/(cli|editor)\//.test(file) &&
    /Deno\.|"node:|\b(process|navigator|Buffer)\.[a-z]/.test(text)
  ).map(([file]) => file);
  assert.deepEqual(touching.filter((file) => !file.startsWith("lib/hosts/")), []);
  assert.ok(touching.length <= 8, `${touching}`);
});
