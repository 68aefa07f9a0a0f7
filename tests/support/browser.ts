import assert from "node:assert/strict";
import { startEditor } from "./editor.ts";
import { run } from "./environment.ts";

/** This list takes the place of Playwright's, so it starts with those of its names that matter here. */
const UNUSED_FEATURES = [
  ...["AimEnabled", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"],
  ...["HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "MediaRouter"],
  ...["NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding"],
  // Each window would spend a second on pages for its address bar.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"],
];

const FLAGS = [
  `--disable-features=${UNUSED_FEATURES}`,
  // A page asks for a hundred files, and each would pass through one more process.
  "--enable-features=CDPScreenshotNewSurface,NetworkServiceInProcess2",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  // Only WebGL needs the emulated GPU. Drawing the rest of the page on it is four times as slow.
  "--disable-gpu-compositing",
  "--disable-gpu-rasterization",
  "--disable-accelerated-2d-canvas",
];

/** The shell has the same engine and no window around it, and takes a quarter less time. */
const FIND = "command -v chromium-headless-shell || command -v chromium";

/** Starts Chromium, which the caller must close. */
export async function launchChromium() {
  const { chromium } = await import("npm:playwright-core@1.66.1");
  const executablePath = (await run("sh", ["-c", FIND])).stdout.trim();
  return await chromium.launch({ executablePath, args: FLAGS });
}

/**
 * Starts the editor as `startEditor` does, and opens it in Chromium as `page`. At the end of
 * `await using`, the test fails if the page has thrown, logged an error, broken its content
 * security policy or asked for anything elsewhere. Tests need `ignore: lacks("chromium")`. Several
 * may share a `browser`, which then stays open.
 */
export async function openEditor(
  graph,
  { viewport = { width: 1366, height: 768 }, browser, ...how } = {},
) {
  await using stack = new AsyncDisposableStack();
  const errors = [];
  stack.defer(() => assert.deepEqual(errors, []));
  const editor = stack.use(await startEditor(graph, how));
  browser ??= stack.use(await launchChromium());
  const page = stack.use(await browser.newPage({ viewport }));
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => {
    // The server refuses a call for a faulty graph, and the page has to cope with that.
    const refused = /^Failed to load resource/.test(message.text()) &&
      /\/(api\/\w+|favicon\.ico)$/.test(message.location().url);
    if (message.type() === "error" && !refused) {
      errors.push(`${message.text()} (${message.location().url})`);
    }
  });
  page.on("request", (request) => {
    const url = request.url();
    if (/^http/.test(url) && new URL(url).origin !== new URL(editor.address).origin) {
      errors.push(url);
    }
  });
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => {
      console.error(`${event.violatedDirective} has blocked ${event.blockedURI}`);
    })
  );
  await page.goto(editor.address);
  const kept = stack.move();
  return { ...editor, page, errors, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
