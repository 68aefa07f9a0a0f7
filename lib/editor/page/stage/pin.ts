// The button that gives a node's camera the 3D view's.

import { savedViewOf } from "../../../core/saved_view.ts";
import { h } from "../dom.ts";
import type { Editor } from "../editor.ts";
import { declarationOf, own, setOption } from "../nodes.ts";
import { OrbitViewer } from "./orbit_viewer.ts";
import { modeOf } from "./request.ts";
import type { Screen } from "./screen.ts";

/** What else would place the camera. */
const RIVALS = ["from", "pitch", "view", "path"];

/** The button, and a function that brings it up to date. Outside the 3D view, it leads there. */
export function pinButton(editor: Editor, screen: Screen): [HTMLElement, () => void] {
  const node = () => own(editor.document.nodes, editor.selected);
  const element = h("button", {
    type: "button",
    onclick: () => modeOf(editor) === "3d" ? pin() : frame(),
  });

  function frame(): void {
    editor.setView({ mode: "3d", camera: savedViewOf(node()!.options) ?? editor.view.camera });
  }

  function pin(): void {
    const { viewer, frame } = screen, name = editor.selected!;
    if (!(viewer instanceof OrbitViewer) || !frame) return;
    editor.edit((draft) => {
      for (const key of RIVALS) setOption(draft, name, key, undefined);
      if (draft.nodes[name].type === "mesh") {
        for (const key of ["seconds", "altitude"]) setOption(draft, name, key, undefined);
      }
      // A fly-by's layers are not seen through a camera.
      if (draft.nodes[name].options?.camera === "layers") {
        setOption(draft, name, "camera", undefined);
      }
      for (const [key, value] of Object.entries(viewer.cameraOf(frame))) {
        setOption(draft, name, key, value);
      }
    });
  }

  function refresh(): void {
    const in3d = modeOf(editor) === "3d";
    element.hidden = declarationOf(node()?.type ?? "")?.options.position?.kind !== "point";
    element.disabled = in3d && !(screen.viewer instanceof OrbitViewer && screen.frame);
    element.textContent = in3d ? "Pin view" : "Frame in 3D";
    element.title = in3d
      ? "Set the node's position, target and fov to this view"
      : "Choose the node's camera in the 3D view";
  }
  return [element, refresh];
}
