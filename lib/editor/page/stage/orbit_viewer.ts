import { FIELD_OF_VIEW } from "../../../core/saved_view.ts";
import { THREE } from "../packages.ts";
import type { Editor } from "../editor.ts";
import { TerrainMesh } from "./terrain_mesh.ts";
import type { StageContent } from "./preview_loader.ts";
import { extentOf, type Pair } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { Camera, distanceOf, NEAR, numbersOf, type Pose, riseNeeded, ROUGHEST } from "./camera.ts";
import { hitOf, isHidden, surfaceAt } from "./surface.ts";
import { liftFor, matrix3dOf, type Overlay } from "./split.ts";
import type { Frame, Viewer } from "./viewer.ts";

const RADIANS_PER_PIXEL = 0.005;

/** The limits of the camera's angle from straight above, in radians. */
const TILTS = [0.02, 1.55] as const;

/** The longer side of a mesh, in cells. Without a GPU, a rough one is used while things move. */
const MESH_SIDES = { gpu: 768, software: 384, fast: ROUGHEST };

/** The terrain in perspective. */
export class OrbitViewer implements Viewer {
  readonly #camera: Camera;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #software: boolean;
  readonly #meshes = { before: new TerrainMesh(), after: new TerrainMesh() };

  /** Undefined if the browser has no WebGL. */
  static of(editor: Editor): OrbitViewer | undefined {
    const gl = document.createElement("canvas").getContext("webgl2", { antialias: true });
    return gl ? new OrbitViewer(editor, gl) : undefined;
  }

  constructor(editor: Editor, gl: WebGL2RenderingContext) {
    this.#camera = new Camera(editor);
    this.#renderer = new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl });
    this.#renderer.setClearAlpha(0);
    this.#software = isSoftware(gl);
  }

  follow({ shaded, size }: Frame): void {
    this.#camera.follow(shaded, size[0] / size[1]);
  }

  draw(
    context: CanvasRenderingContext2D,
    frame: Frame,
    content: StageContent,
    side: "before" | "after",
    fast: boolean,
  ): boolean {
    const shaded = content[side]!, [width, height] = frame.size, renderer = this.#renderer;
    const sky = context.createLinearGradient(0, 0, 0, 0.85 * height);
    content.sky.forEach((colour, n) => sky.addColorStop(n, colour));
    context.fillStyle = sky;
    context.fillRect(0, 0, width, height);

    const rough = this.#software && (fast || !shaded.preview.final);
    const cells = MESH_SIDES[rough ? "fast" : this.#software ? "software" : "gpu"];
    const canvas = renderer.domElement;
    if (canvas.width !== context.canvas.width || canvas.height !== context.canvas.height) {
      renderer.setSize(context.canvas.width, context.canvas.height, false);
    }
    const scene = this.#meshes[side].sceneOf(shaded, cells, this.#software ? 1 : 8);
    const { camera, toWorld } = this.#sightOf(frame);
    Object.assign(scene, { matrixAutoUpdate: false, matrixWorldNeedsUpdate: true });
    scene.matrix.copy(toWorld);
    renderer.render(scene, camera);
    context.drawImage(canvas, 0, 0, width, height);
    return rough && shaded.preview.final;
  }

  /** Where the camera is, whether or not the view has saved it. */
  cameraOf(frame: Frame): { position: number[]; target: number[]; fov: number } {
    return { ...numbersOf(this.#poseOf(frame)), fov: FIELD_OF_VIEW };
  }

  liftOf(frame: Frame, overlay: Overlay): number {
    return liftFor(overlay, frame.shaded, this.#poseOf(frame));
  }

  placeAt(frame: Frame, point: Pair): Pair | undefined {
    const hit = this.#hitAt(frame, point);
    return hit && [hit.x, hit.z];
  }

  pointOf(frame: Frame, [x, y]: Pair): Pair | undefined {
    const { camera, toWorld, ground } = this.#sightOf(frame), { size } = frame;
    const seen = new THREE.Vector3(x, surfaceAt(ground, [x, y]), y).applyMatrix4(toWorld).project(
      camera,
    );
    if (!(Math.abs(seen.z) <= 1)) return undefined;
    return [(1 + seen.x) * size[0] / 2, (1 - seen.y) * size[1] / 2];
  }

  hides(frame: Frame, place: Pair): boolean {
    const { camera, toWorld, ground } = this.#sightOf(frame);
    return isHidden(ground, place, camera.position.applyMatrix4(toWorld.invert()));
  }

  turn(frame: Frame, [right, down]: Pair): void {
    const { position, target } = this.#poseOf(frame), { shaded } = frame;
    const arm = new THREE.Spherical().setFromVector3(position.sub(target));
    arm.theta -= right * RADIANS_PER_PIXEL;
    arm.phi = clamp(arm.phi - down * RADIANS_PER_PIXEL, ...TILTS);
    // The camera rides up over ground in its way, and goes on looking at its target.
    const eye = () => position.setFromSpherical(arm).add(target);
    while (riseNeeded(eye(), arm.radius, shaded) > 0 && arm.phi > TILTS[0]) {
      arm.phi -= RADIANS_PER_PIXEL;
    }
    this.#camera.keep({ position, target }, shaded);
  }

  pan(frame: Frame, [right, down]: Pair): void {
    const { position, target } = this.#poseOf(frame);
    const arm = new THREE.Spherical().setFromVector3(position.clone().sub(target));
    const metres = 2 * arm.radius * Math.tan(FIELD_OF_VIEW * Math.PI / 360) / frame.size[1];
    const move = new THREE.Vector3(-right, 0, -down / Math.max(Math.cos(arm.phi), 0.3))
      .multiplyScalar(metres).applyAxisAngle(new THREE.Vector3(0, 1, 0), arm.theta);
    this.#camera.keep({ position: position.add(move), target: target.add(move) }, frame.shaded);
  }

  zoom(frame: Frame, factor: number, point: Pair): void {
    const { position, target } = this.#poseOf(frame), { shaded } = frame;
    const pivot = this.#hitAt(frame, point) ?? target.clone();
    const [across, along] = extentOf(shaded.preview), distance = position.distanceTo(pivot);
    const nearest = 8 * across / shaded.preview.size[0], farthest = 20 * Math.max(across, along);
    const by = clamp(factor, Math.min(1, distance / farthest), Math.max(1, distance / nearest));
    const pose = {
      position: position.lerp(pivot, 1 - 1 / by),
      target: target.lerp(pivot, 1 - 1 / by),
    };
    // Rising over ground in the way would take what is under the pointer from there.
    if (by > 1 && riseNeeded(position, distanceOf(pose), shaded) > 0) return;
    this.#camera.keep(pose, shaded);
  }

  #poseOf({ shaded, size }: Frame): Pose {
    return this.#camera.poseFor(shaded, size[0] / size[1]);
  }

  /** The camera, the ground that it sees, and the matrix that puts that ground in the result's space. */
  #sightOf(frame: Frame) {
    const pose = this.#poseOf(frame), distance = distanceOf(pose), { overlay, size } = frame;
    const ground = overlay?.shaded ?? frame.shaded;
    const toWorld = overlay
      ? matrix3dOf(overlay, this.liftOf(frame, overlay))
      : new THREE.Matrix4();
    const [across, along] = extentOf(ground.preview), [low, high] = ground.levels;
    const box = new THREE.Box3().setFromArray([0, low, 0, across, high, along]).applyMatrix4(
      toWorld,
    );
    const far = 2 * (box.distanceToPoint(pose.position) + box.min.distanceTo(box.max) + distance);
    const camera = new THREE.PerspectiveCamera(
      FIELD_OF_VIEW,
      size[0] / size[1],
      NEAR * distance,
      far,
    );
    camera.position.copy(pose.position);
    camera.lookAt(pose.target);
    camera.updateMatrixWorld();
    return { camera, ground, toWorld };
  }

  #hitAt(frame: Frame, [x, y]: Pair): THREE.Vector3 | undefined {
    const { camera, toWorld, ground } = this.#sightOf(frame);
    const caster = new THREE.Raycaster(), [width, height] = frame.size;
    caster.setFromCamera(new THREE.Vector2(2 * x / width - 1, 1 - 2 * y / height), camera);
    return hitOf(caster.ray.applyMatrix4(toWorld.invert()), ground);
  }
}

function isSoftware(gl: WebGL2RenderingContext): boolean {
  const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return /swiftshader|llvmpipe|software|basic render/i.test(gl.getParameter(name));
}
