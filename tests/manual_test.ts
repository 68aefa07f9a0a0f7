import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, read } from "../mod.ts";
import { finish, start, tutorial } from "../tools/make_tutorial.ts";
import { deno, serveProject } from "./support/distribution.ts";
import { lacks, ROOT, run, scratch } from "./support/environment.ts";

const DOCS = [...Deno.readDirSync(join(ROOT, "docs"))].map(({ name }) => `docs/${name}`)
  .filter((page) => page.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", "examples/README.md", ...DOCS];

const textOf = (page) => Deno.readTextFileSync(join(ROOT, page));
const proseOf = (page) => textOf(page).replace(/^ *```.*?^ *```/gms, "");

/** Each link and picture that stays in the project, with a path from its root. */
function linksOf(page) {
  const links = /\]\(([^)\s]+)\)|\b(?:src|href)="([^"]+)"|^\[[^\]]+\]: (\S+)/gm;
  return [...proseOf(page).replace(/`[^`]*`/g, "").matchAll(links)]
    .map((match) => match[1] ?? match[2] ?? match[3]).filter((link) => !/^\w+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split("#");
      return { link, anchor, path: path ? join(dirname(page), path).replaceAll("\\", "/") : page };
    });
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const anchors = new Set();
  for (const [, title] of proseOf(page).matchAll(/^#+ (.*)/gm)) {
    const plain = title.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
    let anchor = plain;
    for (let n = 1; anchors.has(anchor); n++) anchor = `${plain}-${n}`;
    anchors.add(anchor);
  }
  return anchors;
}

/** Saves a page's `ts` blocks as modules, named by page and line, that import what they did. */
function saveExamples(page, folder, root = pathToFileURL(ROOT)) {
  const text = textOf(page), base = new URL(page, root);
  return [...text.matchAll(/^ *```(?:ts|typescript)\b.*\n([^]*?)^ *```/gm)].map((match) => {
    const line = text.slice(0, match.index).split("\n").length;
    const path = folder.at(`${page.replace(/\W/g, "_")}_${line}.ts`);
    const code = match[1]
      .replace(/"\.\.?\/[^"]+\.ts"/g, (path) => `"${new URL(JSON.parse(path), base)}"`)
      .replaceAll('"@drumlin/drumlin"', `"${new URL("mod.ts", root)}"`);
    Deno.writeTextFileSync(path, `${code}export {};\n`);
    return path;
  });
}

Deno.test("every link, anchor and picture in the manual leads somewhere", () => {
  const leads = ({ path, anchor }) =>
    existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).has(anchor));
  const broken = PAGES.flatMap((page) =>
    linksOf(page).filter((one) => !leads(one)).map(({ link }) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page of the manual", () => {
  const linked = linksOf("README.md").map(({ path }) => path);
  assert.deepEqual(DOCS.filter((page) => !linked.includes(page)), []);
});

Deno.test("every TypeScript example in the manual type-checks", async () => {
  using folder = scratch();
  // By URL, Deno checks the examples alone. `deno check` of the library is a step of CI.
  await using project = serveProject();
  const examples = PAGES.flatMap((page) => saveExamples(page, folder, project.url));
  assert.ok(examples.length > 10);
  const flags = ["--no-lock", `--allow-import=${project.host}`, `--reload=${project.url}`];
  const { code, stderr } = await deno(["check", "-q", ...flags, ...examples], { cwd: ROOT });
  assert.equal(code, 0, stderr);
});

Deno.test("the examples for graph files write their files", async () => {
  using folder = scratch();
  const page = "docs/graph-files.md";
  for (const example of saveExamples(page, folder)) {
    using work = scratch();
    Deno.writeTextFileSync(work.at("hills.json"), textOf(page).match(/```jsonc\n(.*?)```/s)[1]);
    const { code, stderr } = await run(Deno.execPath(), ["run", "-RW", example], {
      cwd: work.path,
    });
    assert.equal(code, 0, stderr);
    assert.deepEqual(work.list(), ["hills.json", "land.png", "look.png"]);
  }
});

/** Starts the editor, fetches its page, and stops it. */
async function visit(command, folder) {
  await using editor = start(command, folder);
  const errors = new Response(editor.stderr).text();
  const [address] = await Array.fromAsync(
    editor.stdout.pipeThrough(new TextDecoderStream()).pipeThrough(
      new TransformStream({ transform: (text, out) => (out.enqueue(text), out.terminate()) }),
    ),
  );
  assert.match(await (await fetch(address ?? assert.fail(await errors))).text(), /id="stage"/);
  editor.kill("SIGINT");
  return await errors;
}

Deno.test("the tutorial's commands give its pictures and its values", {
  ignore: lacks("posix"),
}, async () => {
  using folder = scratch();
  const { text, commands, pictures } = tutorial();
  let report;
  for (const command of commands) {
    report = await (command.startsWith("drumlin view") ? visit : finish)(command, folder.path);
  }
  const [, values] = text.match(/```text\n(.*?)\n```/s);
  assert.ok(report.includes(values.replaceAll("\n", " ")), report);

  assert.ok(pictures.length > 0);
  for (const [name] of pictures) {
    const [made, kept] = await Promise.all(
      [folder.at(`${name}.png`), join(ROOT, "docs/images/tutorial", `${name}.jpg`)]
        .map((path) => build(read(path, { channel: "green" }), { resolution: 48 })),
    );
    const apart = made.data.reduce((sum, green, k) => sum + Math.abs(green - kept.data[k]), 0);
    assert.ok(apart / made.data.length < 0.01, `${name} is ${apart / made.data.length} apart`);
  }
});
