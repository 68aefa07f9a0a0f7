import assert from "node:assert/strict";
import { parseTree } from "npm:jsonc-parser@3.3.1";
import { GraphFile } from "../../../lib/editor/graph_file.ts";
import { ApiError } from "../../../lib/editor/page/api.ts";
import { Editor } from "../../../lib/editor/page/editor.ts";
import { FileSync } from "../../../lib/editor/page/file_sync.ts";
import * as edits from "../../../lib/editor/page/nodes.ts";
import { parseJson } from "../../../lib/graph/json.ts";
import { inDeclaredSpelling } from "../../../lib/graph/load.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";
import { randomFrom } from "../../support/maps.ts";

const ROUNDS = 200;

const catalogue = { families: [{ name: "All", nodes: [...CATALOGUE.values()] }] };
const parse = (text) => inDeclaredSpelling(parseJson(text, "g.json"), CATALOGUE);
const throughJson = (value) => JSON.parse(JSON.stringify(value));

// The option `tag` tells the test which node is which, whatever the editor makes of them.
const nodeText = (name, tag, type, input) => `
    // above ${tag}
    "${name}": {
      "type": "${type}",${input ? ` "input": "${input}",` : ""}
      // inside ${tag}
      "options": { "tag": ${tag}, "outside": 0 /* within ${tag} */, "a": 1.0 }
    }, // beside ${tag}`;

// A shape is known by its height.
const shapeOf = (height) => ({
  line: [[height + 0.5, height + 0.1], [height * 9 + 0.25, height + 0.75]],
  height,
});
const shapeText = (height) => `
        // over ${height}
        ${JSON.stringify(shapeOf(height))}, // after ${height}`;
const DRAWN = `
    "drawn": { "type": "raise", "options": {
      "shapes": [${[1, 2, 3].map(shapeText).join("")}
      ]
    } },`;

const START = `// top
{
  "version": 1,
  "world": { "seed": 0 },
  "nodes": { // opening
    // heading
${nodeText("hills", 1, "noise")}${nodeText("soft", 2, "blur", "hills")}
${nodeText("7", 3, "blur", "soft")}${nodeText("last", 4, "smooth", "7")}
  }
}
`;

const WITH_SHAPES = START.replace("// beside 4", `$&${DRAWN}`);

/** A graph file with the server's side of it. `open` gives the page's side, as a tab has it. */
function served(folder, text = START) {
  edits.useCatalogue(catalogue);
  const path = folder.at("g.json");
  Deno.writeTextFileSync(path, text);
  const file = new GraphFile({ path, unnamed: false, world: {} }, CATALOGUE);
  const calls = {
    file: () => file.read(),
    revision: async () => ({ revision: await file.revision() }),
    save: (request) => file.save(throughJson(request)),
  };
  const ask = (name, body) =>
    calls[name](body).then(throughJson, (error) => {
      throw new ApiError(error.status ?? 400, { error: error.stack });
    });
  const read = () => Deno.readTextFileSync(path);
  return {
    read,
    change: (how) => Deno.writeTextFileSync(path, how(read())),
    async open(draft) {
      const opened = await ask("file"), editor = new Editor(catalogue, opened.document);
      const sync = new FileSync(editor, opened, () => {}, ask);
      if (draft) sync.restore(throughJson(draft), new Date());
      const act = (name, ...args) => editor.edit((draft) => void edits[name](draft, ...args));
      return { editor, sync, act };
    },
  };
}

const nodesIn = (text) =>
  parseTree(text).children.find(({ children }) => children[0].value === "nodes").children[1];

function assertCommentsInPlace(text) {
  const { nodes } = parse(text);
  let count = 0;
  for (const { offset, length, children: [{ value: name }] } of nodesIn(text).children) {
    const { tag } = nodes[name].options ?? {};
    if (tag === undefined) continue;
    assert.match(text.slice(0, offset), RegExp(`\\n *// above ${tag}\\r?\\n *$`));
    assert.match(text.substr(offset, length), RegExp(`\\n *// inside ${tag}\\s[^]*within ${tag} `));
    assert.match(text.slice(offset + length), RegExp(`^,? // beside ${tag}\\r?\\n`));
    count += 4;
  }
  assert.equal(text.match(/above|inside|within|beside/g)?.length ?? 0, count, text);
  const heights = Object.values(nodes).flatMap(({ options }) => options?.shapes ?? [])
    .map(({ height }) => height).filter((height) => height <= 3);
  const labelled = text.matchAll(/over (\d)\s+\{[^{}]*"height": ?\1\s*\},? \/\/ after \1\s/g);
  assert.deepEqual([...labelled].map(([, height]) => Number(height)), heights, text);
  assert.equal(text.match(/over|after/g)?.length ?? 0, 2 * heights.length, text);
  assert.match(text, /^\/\/ top[^]*"nodes": \{ \/\/ opening\r?\n[^]*\/\/ heading\r?\n *\r?\n/);
}

Deno.test("after any edits and saves, the file is the page's graph, with its comments", async () => {
  using folder = scratch();
  const seen = { saves: 0, collisions: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const random = randomFrom(round + 1), pick = (all) => all[Math.floor(random() * all.length)];
    const lineEnd = pick(["\n", "\r\n"]);
    const disk = served(folder, WITH_SHAPES.replaceAll("\n", lineEnd));
    const tabs = [await disk.open(), await disk.open()], log = [];
    let serial = 10, seed = 0;

    const save = async ({ editor, sync }) => {
      await sync.save();
      while (sync.syncProblem?.kind === "conflict") {
        seen.collisions++;
        sync.choose([pick(sync.syncProblem.collisions)], pick(["mine", "theirs"]));
        if (!sync.syncProblem) await sync.save();
      }
      assert.equal(sync.syncProblem, undefined);
      assert.equal(sync.edited, false);
      const text = disk.read(), { world } = parse(text);
      assert.deepEqual(parse(text), throughJson(editor.document));
      assertCommentsInPlace(text);
      for (const name of Object.keys(editor.document.nodes)) {
        const below = edits.downstreamOf(editor.document, name);
        assert(!below.has(editor.document.nodes[name].input), "the nodes form a cycle");
      }
      assert.equal(world.seed, seed, "an outside change is lost");
      assert.doesNotMatch(text, /[\da-f]{8}-[\da-f]{4}-/, "an id has got into the file");
      seen.saves++;
    };

    const inPage = {
      set: ({ act }, name) => act("setOption", name, pick(["a", "b"]), pick([serial++, undefined])),
      rename({ act, editor }, name) {
        const to = pick(["soft", "Soft", "7", "12", "0", "__proto__", "a // b", `n${serial++}`]);
        if (!Object.hasOwn(editor.document.nodes, to)) act("renameNode", name, to);
      },
      remove: ({ act }, name) => act("removeNode", name),
      insert: ({ act }, name) => act("insertAfter", name, pick(["blur", "smooth"])),
      move: ({ editor }, name) =>
        editor.edit((draft) =>
          draft.view = { ...draft.view, boxes: { ...draft.view?.boxes, [name]: [serial++, 0] } }
        ),
    };
    const reshape = (change) => ({ editor }) =>
      editor.edit(({ nodes }) => {
        const options = Object.values(nodes).find(({ type }) => type === "raise")?.options;
        if (options?.shapes) change(options.shapes, pick([...options.shapes.keys()]), options);
      });
    const others = {
      draw: reshape((shapes) => shapes.push(shapeOf(serial++))),
      erase: reshape((shapes, k) => shapes.splice(k, 1)),
      drag: reshape((shapes, k) => shapes[k] && (shapes[k].line[0][1] = -serial++)),
      reset: reshape((_, __, options) => random() < 0.3 && delete options.shapes),
      save,
      saveToo: save,
      undo: ({ editor }) => editor.undo(),
      undoTwice: ({ editor }) => [editor.undo(), editor.undo()],
      redo: ({ editor }) => editor.redo(),
      poll: ({ sync }) => sync.check(),
      reload: async (tab) => Object.assign(tab, await disk.open(tab.sync.draft)),
      outsideWorld: () =>
        disk.change((text) => text.replace(/"seed": \d+/, `"seed": ${seed = serial++}`)),
      outsideOption: () =>
        disk.change((text) =>
          text.replace(RegExp(`\\d+(?= /\\* within ${pick([1, 2, 3, 4])} )`), serial++)
        ),
      outsideRename: () =>
        disk.change((text) =>
          text.replaceAll(`"${pick(["hills", "soft", "7", "last"])}"`, `"${serial++}00"`)
        ),
      outsideAdd: () =>
        disk.change((text) => {
          const { offset, length, children } = nodesIn(text), last = children.at(-1);
          if (text[last?.offset + last?.length] !== ",") return text;
          const end = text.lastIndexOf(lineEnd, offset + length - 1), tag = serial++;
          const added = nodeText(`o${tag}`, tag, "noise").replaceAll("\n", lineEnd);
          return text.slice(0, end) + added + text.slice(end);
        }),
    };
    try {
      for (let step = 0; step < 28; step++) {
        const k = pick([0, 0, 0, 1]), name = pick(Object.keys(tabs[k].editor.document.nodes));
        const [label, action] = pick(Object.entries(name && random() < 0.5 ? inPage : others));
        log.push(`tab ${k} ${label} ${name}`);
        await action(tabs[k], name);
      }
      for (const tab of tabs) await save(tab);
    } catch (cause) {
      throw new Error(`round ${round}:\n${log.join("\n")}\n${disk.read()}`, { cause });
    }
  }
  assert(seen.saves > 3 * ROUNDS && seen.collisions > ROUNDS / 4, JSON.stringify(seen));
});

Deno.test("a rename, a slider and an undone delete change only their own text", async () => {
  using folder = scratch();
  const disk = served(folder), { editor, sync, act } = await disk.open();
  for (const name of Object.keys(editor.document.nodes)) {
    act("removeNode", name);
    await sync.save();
    assertCommentsInPlace(disk.read());
    editor.undo();
    await sync.save();
    // A wire that was taken off comes back on a line of its own.
    const text = disk.read().replace(/,\s*"view": .*/, "").replace(/,\s+"input"/g, ', "input"');
    assert.equal(text, START);
  }
  const before = disk.read();
  act("renameNode", "soft", "3");
  act("renameNode", "7", "soft");
  act("setOption", "3", "a", 2);
  await sync.save();
  const expected = before.replaceAll('"soft"', '"3"').replaceAll('"7"', '"soft"');
  assert.equal(disk.read(), expected.replace('within 2 */, "a": 1.0', 'within 2 */, "a": 2'));
});

Deno.test("a shape's comments go with it, and come back with Undo", async () => {
  using folder = scratch();
  const disk = served(folder, WITH_SHAPES), { editor, sync, act } = await disk.open();
  for (const left of [[2, 3], [1, 3], [1, 2], [2], [], [2, 3, 9]]) {
    act("setOption", "drawn", "shapes", left.map(shapeOf));
    await sync.save();
    assertCommentsInPlace(disk.read());
    editor.undo();
    await sync.save();
    assertCommentsInPlace(disk.read());
    // An empty list has no trailing comma to keep.
    if (left.length === 0 || left.length === 3) continue;
    assert.equal(disk.read().replace(/,\s*"view": .*/, ""), WITH_SHAPES);
  }
  const { line } = shapeOf(2), moved = { line: line.map(([x, y]) => [x + 40, y - 30]), height: 7 };
  act("setOption", "drawn", "shapes", [moved]);
  await sync.save();
  assert.deepEqual(disk.read().match(/over \d/g), ["over 2"]);
});

Deno.test("lists merge by item, a question shows the difference, and Undo takes an answer back", async () => {
  using folder = scratch();
  const [a, b, c, d, e] = [1, 2, 3, 8, 9].map(shapeOf), wide = (one, width) => ({ ...one, width });
  const cases = [
    [[a, b, c, d], [a, b, c, e], [a, b, c, e, d]],
    [[a, b, c, d], [a, b, c, d, e], [a, b, c, d, e]],
    [[wide(a, 5), b, c], [a, wide(b, 6), c, e], [wide(a, 5), wide(b, 6), c, e]],
    [[b, c, d], [a, b], [b, d]],
    [[b, c, d], [b, c], [b, c, d]],
    [[wide(a, 5), b, c, d], [wide(a, 6), b, c], [wide(a, 6), b, c, d], /^….{14}5\}\]$/],
  ];
  for (const [mine, theirs, merged, question] of cases) {
    const disk = served(folder, WITH_SHAPES), [tab, other] = [await disk.open(), await disk.open()];
    tab.act("setOption", "drawn", "shapes", mine);
    other.act("setOption", "drawn", "shapes", theirs);
    await other.sync.save();
    await tab.sync.check();
    const shapes = () => tab.editor.document.nodes.drawn.options.shapes;
    if (question) {
      assert.match(tab.sync.syncProblem.collisions[0].mine, question);
      tab.sync.choose(tab.sync.syncProblem.collisions, "theirs");
    }
    assert.deepEqual(shapes(), merged);
    tab.editor.undo();
    assert.deepEqual(shapes(), question ? mine : theirs);
  }
});

Deno.test("wires that would form a cycle are a collision", async () => {
  using folder = scratch();
  const apart = START.replace('"input": "soft"', '"input": "hills"');
  for (const [side, inputs] of [["mine", ["7", "hills"]], ["theirs", ["hills", "soft"]]]) {
    const disk = served(folder, apart), { sync, act } = await disk.open();
    act("connect", "soft", { key: "input" }, "7");
    disk.change(() => START);
    await sync.save();
    assert.match(sync.syncProblem.collisions[0].subject, /cycle/);
    sync.choose(sync.syncProblem.collisions, side);
    await sync.save();
    const { nodes } = parse(disk.read());
    assert.deepEqual([nodes.soft.input, nodes[7].input], inputs);
  }
});

Deno.test("a merge asks only about collisions, and no Undo takes their change back", async () => {
  using folder = scratch();
  const theirA = (tag) => (text) => text.replace(`${tag} */, "a": 1.0`, `${tag} */, "a": 5`);
  const rename = (from, to) => (text) => text.replaceAll(`"${from}"`, `"${to}"`);
  const remove = (text) =>
    text.replace(nodeText("soft", 2, "blur", "hills"), "").replace('"soft"', '"hills"');
  const add = (text) => text.replace("// beside 4", `$&${nodeText("blur", 5, "blur", "hills")}`);
  const set = ["setOption", "soft", "a", 3];
  const cases = [
    [set, theirA(3), [], "hills:1 soft<hills:3 7<soft:5 last<7:1"],
    [set, rename("soft", "even"), [], "hills:1 even<hills:3 7<even:1 last<7:1"],
    [
      set,
      (text) =>
        rename("soft", "even")(text).replace("// beside 4", '$&\n"new": { "type": "blur" }')
          .replace('2, "outside": 0', '2, "outside": 1'),
      [],
      "hills:1 even<hills:3 7<even:1 last<7:1 new:",
    ],
    [["renameNode", "soft", "s"], theirA(2), [], "hills:1 s<hills:5 7<s:1 last<7:1"],
    [["removeNode", "soft"], theirA(3), [], "hills:1 7<hills:5 last<7:1"],
    [
      ["insertAfter", "last", "blur"],
      add,
      [],
      "hills:1 soft<hills:1 7<soft:1 last<7:1 blur-2<last: blur<hills:1",
    ],
    [
      set,
      theirA(2),
      ["a of “soft”", "3", "5"],
      "hills:1 soft<hills:3 7<soft:1 last<7:1",
      "hills:1 soft<hills:5 7<soft:1 last<7:1",
    ],
    [
      ["renameNode", "soft", "s"],
      rename("soft", "t"),
      ["the name of “s”", '"s"', '"t"'],
      "hills:1 s<hills:1 7<s:1 last<7:1",
      "hills:1 t<hills:1 7<t:1 last<7:1",
    ],
    [
      ["removeNode", "soft"],
      theirA(2),
      ["“soft”", "deleted", "a 5"],
      "hills:1 7<hills:1 last<7:1",
      "hills:1 soft<hills:5 7<soft:1 last<7:1",
    ],
    [
      set,
      remove,
      ["“soft”", "a 3", "deleted"],
      "hills:1 soft<hills:3 7<soft:1 last<7:1",
      "hills:1 7<hills:1 last<7:1",
    ],
  ];
  const outline = ({ nodes }) =>
    Object.entries(nodes).map(([name, { input, options }]) =>
      `${name}${input ? `<${input}` : ""}:${options?.a ?? ""}`
    ).sort();
  for (const [mine, theirs, question, ...results] of cases) {
    for (const [k, result] of results.entries()) {
      const disk = served(folder), { editor, sync, act } = await disk.open();
      act(...mine);
      disk.change(theirs);
      await sync.save();
      const { collisions = [] } = sync.syncProblem ?? {};
      assert.deepEqual(collisions.flatMap((one) => [one.subject, one.mine, one.theirs]), question);
      if (question.length > 0) {
        assert.equal(disk.read(), theirs(START));
        sync.choose(collisions, ["mine", "theirs"][k]);
        await sync.save();
      }
      assert.deepEqual(outline(parse(disk.read())), result.split(" ").sort());
      assertCommentsInPlace(disk.read());
      while (editor.canUndo) editor.undo();
      assert.deepEqual(editor.document.nodes, parse(theirs(START)).nodes);
    }
  }
});
