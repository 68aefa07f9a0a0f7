import { openEditor } from "../support/browser.ts";
import { cli } from "../support/environment.ts";
import { stageOf } from "../support/stage.ts";
import { medians, row, timeOf } from "./measure.ts";

const GRAPH = {
  version: 1,
  world: { size: 2048 },
  nodes: {
    peaks: { type: "mountains" },
    land: { type: "erode", input: "peaks" },
    steps: { type: "terrace", input: "land" },
    map: { type: "write", input: "steps", options: { file: "map.png" } },
  },
  view: { node: "steps" },
};

/** Sets a slider, and gives the milliseconds until the new picture's pixels exist. */
function slide(page, name, share) {
  return page.getByRole("slider", { name, exact: true }).evaluate(async (slider, share) => {
    const stage = document.getElementById("stage");
    const drawn = new Promise((resolve) =>
      new MutationObserver((_, observer) => resolve(observer.disconnect()))
        .observe(stage, { attributeFilter: ["data-pictures"] })
    );
    const started = performance.now();
    slider.value = Math.round(share * slider.max);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await drawn;
    // Drawing is queued, and reading a pixel waits for it.
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.drawImage(stage.querySelector(".stage-after"), 0, 0);
    pen.getImageData(0, 0, 1, 1);
    return performance.now() - started;
  }, share);
}

/** Places on a slider that are all far from the one before. */
const shareOf = (change) => 0.2 + 0.4 * (change * Math.SQRT1_2 % 1);

export async function latency(mode) {
  await using editor = await openEditor({ ...GRAPH, view: { ...GRAPH.view, mode } });
  const stage = stageOf(editor.page);
  await stage.settled();
  let changes = 0;
  const [picture] = await medians([async () => {
    const time = await slide(editor.page, "riser", shareOf(++changes));
    await stage.settled();
    return time;
  }], 5);
  const build = await timeOf(async () => {
    const { code, stderr } = await cli("run g.json", { cwd: editor.folder.path });
    if (code !== 0) throw new Error(stderr);
  });
  const work = `editor, 2048², ${mode.toUpperCase()}: full build / from slider to picture`;
  row(work, build, picture, "ms");
}

function residentMiB(pid) {
  return /VmRSS:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))[1] / 1024;
}

/** The page's process and the one that draws for it. Smaller renderers are the browser's own. */
async function pageMiB(page, session) {
  await page.requestGC();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const largest = (kind) =>
    Math.max(...processInfo.filter(({ type }) => type === kind).map(({ id }) => residentMiB(id)));
  return largest("renderer") + largest("GPU");
}

/** Playwright has the page's process keep up to 200 MB of replies, and no option against it. */
function keepNoReplies(page) {
  return page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

/**
 * Of each 50 changes, 5 are to `erode`, and 5 are left alone until they have full detail. Memory
 * swings with the collector, so each figure is the median of those five moments.
 */
export async function memory() {
  await using editor = await openEditor(GRAPH);
  const { page } = editor, stage = stageOf(page), samples = { server: [], page: [] };
  const session = await page.context().browser().newBrowserCDPSession();
  const select = (name) => page.locator(`#graph [data-node="${name}"]`).click();
  await stage.settled();
  await keepNoReplies(page);
  for (let change = 0; change < 500; change++) {
    if (change % 50 === 0) await select("land");
    if (change % 50 === 5) await select("steps");
    await slide(page, change % 50 < 5 ? "amount" : "riser", shareOf(change));
    if (change % 10 !== 9) continue;
    await stage.settled();
    samples.page.push(await pageMiB(page, session));
    samples.server.push(residentMiB(editor.pid));
  }
  for (const [part, all] of Object.entries(samples)) {
    const after = (changes) => all.slice(changes / 10 - 5, changes / 10).sort((a, b) => a - b)[2];
    const work = `editor's ${part}: memory after 500 changes / after 100`;
    row(work, after(500), after(100), "MiB");
  }
}

export default async function () {
  await latency("2d");
  await latency("3d");
  await memory();
}
