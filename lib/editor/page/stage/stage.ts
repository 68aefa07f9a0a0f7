import { h } from "../dom.ts";
import { sketch } from "../drawing/sketch.ts";
import type { Editor } from "../editor.ts";
import { Brush } from "./brush.ts";
import { cellsKeyOf } from "./cells.ts";
import { PreviewLoader } from "./preview_loader.ts";
import { OrbitViewer } from "./orbit_viewer.ts";
import { modeOf, stageRequestOf } from "./request.ts";
import { PlanViewer } from "./plan_viewer.ts";
import { Screen } from "./screen.ts";
import { InputLayer } from "./input_layer.ts";
import { toolbarOf, type ToolbarState } from "./toolbar.ts";
import type { Viewer } from "./viewer.ts";

/**
 * Shows the selected node in an element. Its `data-state` is busy, coarse, full or error, its
 * `data-pictures` counts the pictures of new data, and its `data-frames` counts every drawing.
 */
export function mountStage(element: HTMLElement, editor: Editor): void {
  const count = (name: string) =>
    element.dataset[name] = String(Number(element.dataset[name] ?? 0) + 1);
  const screen = new Screen(() => {
    count("frames");
    inputLayer.refresh();
  });
  const brush = new Brush(editor, screen), inputLayer = new InputLayer(editor, screen, brush);
  inputLayer.onTool = (name) => element.dataset.tool = name;
  sketch.onHandOver = () => {
    brush.on = false;
    if (modeOf(editor) === "art") editor.setView({ mode: "2d" });
    update();
    inputLayer.element.focus();
  };
  const toolbarState: ToolbarState = {
    split: false,
    mask: false,
    finished: () => loader.finished(),
    has3d: true,
    brush,
    screen,
    changed: update,
  };
  const [toolbar, refreshToolbar] = toolbarOf(editor, toolbarState);
  const message = h("p", { class: "stage-message", role: "status" });
  const notice = h("p", { class: "stage-notice" }, "This browser has no WebGL, so the view is 2D.");
  const caption = h("p", { class: "stage-caption" });
  const busy = h("div", { class: "stage-busy", role: "progressbar", "aria-label": "Computing" });
  const progress = h("p", { class: "stage-progress" });
  screen.element.prepend(inputLayer.element);
  screen.element.append(inputLayer.hint, inputLayer.readout, caption, notice, message);
  screen.element.append(busy, progress);
  element.classList.add("stage");
  element.dataset.pictures = "0";
  element.append(toolbar, screen.element);

  const loader = new PreviewLoader(editor, {
    show(content) {
      screen.content?.art?.image.close();
      screen.content = content;
      caption.textContent = content.caption ?? "";
      screen.cells.shown = cellsKeyOf(editor, content.node, content.document);
      screen.draw(element.dataset.state === "busy");
      count("pictures");
      refreshToolbar();
    },
    setState(state, text = "", standsIn = false) {
      element.dataset.state = state;
      const detail = state === "coarse" ? " in full" : "";
      const computing = state === "busy" || state === "coarse";
      progress.textContent = computing ? `Computing “${editor.selected}”${detail}…` : "";
      progress.classList.toggle("is-alone", !screen.content?.node);
      toolbarState.failed = state === "error";
      refreshToolbar();
      // The panel and the box give the fault, which here would cover the ground to drag on.
      message.textContent = standsIn ? "The node is at fault, so this is its input." : text;
      message.classList.toggle("is-aside", standsIn);
      if (state === "error" && !standsIn) screen.cells.shown = undefined;
      if (state !== "busy") screen.standsIn = standsIn;
      inputLayer.refresh();
    },
  });

  const plan = new PlanViewer(editor);
  let orbit: Viewer | undefined, cameras: string | undefined;

  function viewerOf(mode: string): Viewer | undefined {
    if (mode !== "3d") return mode === "2d" ? plan : undefined;
    if (toolbarState.has3d) orbit ??= OrbitViewer.of(editor);
    toolbarState.has3d = orbit !== undefined;
    return orbit ?? plan;
  }

  function update(): void {
    const mode = modeOf(editor), viewer = screen.viewer = viewerOf(mode);
    screen.cells.selected = cellsKeyOf(editor, editor.selected);
    const now = JSON.stringify([mode, editor.view.camera, editor.view.plan]);
    if (now !== cameras) screen.drawSoon();
    cameras = now;
    notice.hidden = mode !== "3d" || toolbarState.has3d;
    inputLayer.camera.flat = viewer === plan;
    inputLayer.refresh();
    refreshToolbar();
    loader.load(stageRequestOf(editor, toolbarState));
  }

  // A change to the graph also emits "view".
  editor.on("view", update);
  update();
}
