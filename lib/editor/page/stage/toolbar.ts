import { h } from "../dom.ts";
import type { Editor } from "../editor.ts";
import type { Brush } from "./brush.ts";
import { appearanceOf } from "./appearance.ts";
import { maskOf } from "./layers.ts";
import { pinButton } from "./pin.ts";
import { artOptionsOf, beforeOf, isDrawing, isRendering, modeOf } from "./request.ts";
import type { Screen } from "./screen.ts";

/** What the toolbar sets that the graph file does not keep. */
export interface ToolbarState {
  split: boolean;
  /** Whether a filter's mask tints its result. */
  mask: boolean;
  /** True while the selected node cannot be shown. */
  failed?: boolean;
  /** Resolves when the stage has loaded all that it is going to. */
  finished(): Promise<void>;
  brush: Brush;
  screen: Screen;
  /** False once WebGL has been found missing. */
  has3d: boolean;
  /** To be called after a change to any of these. */
  changed(): void;
}

const MODES = { "3d": "3D", "2d": "2D", art: "Art" } as const;

/** The stage's controls, and a function that brings them up to date. */
export function toolbarOf(editor: Editor, toolbarState: ToolbarState): [HTMLElement, () => void] {
  const { brush, screen } = toolbarState;
  const modes = (["3d", "2d", "art"] as const).map((mode) =>
    [mode, button(MODES[mode], () => editor.setView({ mode }))] as const
  );
  const split = button("Split", () => {
    toolbarState.split = !toolbarState.split;
    toolbarState.changed();
  }, "Compare the node's input with its result");
  const mask = button("Mask", () => {
    toolbarState.mask = !toolbarState.mask;
    toolbarState.changed();
  }, "Tint the ground where the node's mask lets it act");
  const paint = button("Brush", () => {
    brush.on = !brush.on;
    toolbarState.changed();
  }, "Paint where the terrain is to be smoothed");
  const radius = slider("Brush radius", -8, -2, 0.1, (power) => {
    brush.size = 2 ** power;
    toolbarState.changed();
  });
  const metres = h("span", { class: "stage-figure" });
  const setSun = (n: number) => (degrees: number) => {
    const [bearing, altitude] = appearanceOf(editor).sun.with(n, degrees);
    editor.setView({ sun: [bearing, altitude] });
  };
  const sun = [
    slider("Sun direction", 0, 360, 1, setSun(0)),
    slider("Sun height", 2, 90, 1, setSun(1)),
  ];
  const palettes = ["auto", ...Object.keys(editor.catalogue.palettes)];
  const palette = select("View palette", palettes, (name) => {
    editor.setView({ palette: name === "auto" ? undefined : name });
  });
  const styles = editor.declarationOf("draw")!.options.style;
  const style = select("Art style", styles.schema.enum as string[], (style) => {
    if (!isDrawing(editor)) return editor.setView({ style });
    editor.edit(({ nodes }) => {
      nodes[editor.selected!].options = { ...artOptionsOf(editor), style };
    });
  });
  const reset = button("Reset view", () => editor.setView({ camera: undefined, plan: undefined }));
  const [pin, refreshPin] = pinButton(editor, screen);
  const save = button("Save picture", async () => {
    if (save.ariaBusy) return;
    save.ariaBusy = "true";
    await toolbarState.finished();
    save.ariaBusy = null;
    // After a fault, the last picture may be a draft.
    if (!screen.content?.node || screen.content.draft) return;
    const href = URL.createObjectURL(await screen.picture());
    h("a", { href, download: `${screen.content.node}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  const groups = {
    radius: group("Radius", radius, metres),
    style: group("Style", style),
    sun: group("Sun", ...sun),
    palette: group("Palette", palette),
  };
  groups.radius.classList.add("stage-radius");
  const element = h(
    "div",
    { class: "stage-toolbar", role: "group", "aria-label": "View controls" },
    h("div", { class: "stage-modes" }, ...modes.map(([, element]) => element)),
    split,
    mask,
    paint,
    groups.radius,
    groups.style,
    h("span", { class: "stage-gap" }),
    groups.sun,
    groups.palette,
    pin,
    reset,
    save,
  );

  function refresh(): void {
    const wanted = modeOf(editor), art = wanted === "art";
    const shown = wanted === "3d" && !toolbarState.has3d ? "2d" : wanted;
    for (const [mode, element] of modes) element.ariaPressed = String(mode === shown);
    split.disabled = beforeOf(editor) === undefined;
    split.ariaPressed = String(toolbarState.split && !split.disabled);
    mask.hidden = art || !maskOf(editor.document, editor.selected);
    mask.ariaPressed = String(toolbarState.mask);
    paint.ariaPressed = String(brush.on);
    const { content } = screen;
    save.disabled = !content?.node || content.draft === true && toolbarState.failed === true;
    for (const element of [split, paint, groups.sun, reset]) element.hidden = art;
    groups.radius.hidden = art || !brush.on;
    groups.style.hidden = !art || isRendering(editor);
    groups.palette.hidden = art && (isDrawing(editor) || isRendering(editor));
    refreshPin();
    const draped = art ? undefined : screen.content?.after?.draped;
    for (const slider of sun) slider.disabled = draped === "finished";
    palette.disabled = draped !== undefined;
    radius.value = String(Math.log2(brush.size));
    const shaded = screen.content?.after;
    metres.textContent = radius.ariaValueText = shaded ? `${brush.radiusOn(shaded)} m` : "";
    appearanceOf(editor).sun.forEach((degrees, n) => sun[n].value = String(degrees));
    palette.value = editor.view.palette ?? "auto";
    style.value = String(artOptionsOf(editor).style ?? styles.default);
  }
  return [element, refresh];
}

function button(text: string, act: () => void, title?: string): HTMLButtonElement {
  return h("button", { type: "button", title, onclick: act }, text);
}

function slider(name: string, min: number, max: number, step: number, set: (to: number) => void) {
  const element = h("input", { type: "range", min, max, step, "aria-label": name, title: name });
  element.oninput = () => set(element.valueAsNumber);
  return element;
}

function select(name: string, choices: string[], set: (to: string) => void): HTMLSelectElement {
  const options = choices.map((choice) => h("option", {}, choice));
  const element = h("select", { "aria-label": name }, ...options);
  element.onchange = () => set(element.value);
  return element;
}

function group(caption: string, ...controls: HTMLElement[]): HTMLElement {
  return h("div", { class: "stage-group" }, h("span", {}, caption), ...controls);
}
