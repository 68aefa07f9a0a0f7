import { THREE } from "../packages.ts";
import type { Editor } from "../editor.ts";
import { baseOf, TerrainMesh } from "./terrain_mesh.ts";
import type { StageContent } from "./preview_loader.ts";
import { clamp, extentOf, heightAt, type Pair, type ShadedPreview } from "./height_grid.ts";
import { areNumbers } from "./appearance.ts";
import type { Frame, Viewer } from "./viewer.ts";

const FIELD_OF_VIEW = 30;
const RADIANS_PER_PIXEL = 0.005;

/** The first camera's angles: from straight above, and around from the south. */
const TILT = 1.07, BEARING = -0.35;

/** The longer side of a mesh, in cells. Without a GPU, a rough one is used while things move. */
const MESH_SIDES = { gpu: 768, software: 384, fast: 96 };

/** The terrain in perspective. */
export class OrbitViewer implements Viewer {
  readonly #editor: Editor;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #software: boolean;
  readonly #meshes = { before: new TerrainMesh(), after: new TerrainMesh() };

  /** Undefined if the browser has no WebGL. */
  static of(editor: Editor): OrbitViewer | undefined {
    const gl = document.createElement("canvas").getContext("webgl2", { antialias: true });
    return gl ? new OrbitViewer(editor, gl) : undefined;
  }

  constructor(editor: Editor, gl: WebGL2RenderingContext) {
    this.#editor = editor;
    this.#renderer = new THREE.WebGLRenderer({ canvas: gl.canvas, context: gl });
    this.#renderer.setClearAlpha(0);
    this.#software = isSoftware(gl);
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
    renderer.render(scene, this.#cameraOf(frame).camera);
    context.drawImage(canvas, 0, 0, width, height);
    return rough && shaded.preview.final;
  }

  placeAt(frame: Frame, point: Pair): Pair | undefined {
    const hit = hitOf(this.#rayThrough(frame, point), frame.shaded);
    return hit && [hit.x, hit.z];
  }

  pointOf(frame: Frame, [x, y]: Pair): Pair | undefined {
    const { shaded, size } = frame, [across, along] = extentOf(shaded.preview);
    const height = surfaceAt(shaded, clamp(x, 0, across * 0.9999), clamp(y, 0, along * 0.9999));
    const seen = new THREE.Vector3(x, height, y).project(this.#cameraOf(frame).camera);
    if (!(Math.abs(seen.z) <= 1)) return undefined;
    return [(1 + seen.x) * size[0] / 2, (1 - seen.y) * size[1] / 2];
  }

  hides(frame: Frame, place: Pair): boolean {
    const point = this.pointOf(frame, place), seen = point && this.placeAt(frame, point);
    const slack = 2 * Math.max(...frame.shaded.preview.cell);
    return !!seen && Math.hypot(seen[0] - place[0], seen[1] - place[1]) > slack;
  }

  turn(frame: Frame, [right, down]: Pair): void {
    const { camera: { position }, target } = this.#cameraOf(frame);
    const arm = new THREE.Spherical().setFromVector3(position.sub(target));
    arm.theta -= right * RADIANS_PER_PIXEL;
    arm.phi = clamp(arm.phi - down * RADIANS_PER_PIXEL, 0.02, 1.55);
    this.#keep(position.setFromSpherical(arm).add(target), target);
  }

  pan(frame: Frame, [right, down]: Pair): void {
    const { camera: { position }, target } = this.#cameraOf(frame);
    const arm = new THREE.Spherical().setFromVector3(position.clone().sub(target));
    const metres = 2 * arm.radius * Math.tan(FIELD_OF_VIEW * Math.PI / 360) / frame.size[1];
    const move = new THREE.Vector3(-right, 0, -down / Math.max(Math.cos(arm.phi), 0.3))
      .multiplyScalar(metres).applyAxisAngle(new THREE.Vector3(0, 1, 0), arm.theta);
    this.#keep(position.add(move), target.add(move));
  }

  zoom(frame: Frame, factor: number, point: Pair): void {
    const { camera: { position }, target } = this.#cameraOf(frame), { shaded } = frame;
    const pivot = hitOf(this.#rayThrough(frame, point), shaded) ?? target.clone();
    const [across, along] = extentOf(shaded.preview), distance = position.distanceTo(pivot);
    const nearest = 8 * across / shaded.preview.size[0], farthest = 20 * Math.max(across, along);
    const by = clamp(factor, Math.min(1, distance / farthest), Math.max(1, distance / nearest));
    this.#keep(position.lerp(pivot, 1 - 1 / by), target.lerp(pivot, 1 - 1 / by));
  }

  #keep(position: THREE.Vector3, target: THREE.Vector3): void {
    const rounded = (vector: THREE.Vector3) =>
      vector.toArray().map((metres: number) => Number(metres.toPrecision(7)));
    this.#editor.setView({ camera: { position: rounded(position), target: rounded(target) } });
  }

  #cameraOf({ shaded, size }: Frame) {
    const { camera: saved } = this.#editor.view, aspect = size[0] / size[1];
    const usable = saved && areNumbers(saved.position, 3) && areNumbers(saved.target, 3);
    const [position, target] = usable
      ? [saved.position, saved.target].map((vector) => new THREE.Vector3(...vector))
      : framing(shaded, aspect);
    const distance = position.distanceTo(target);
    const far = 2 * (position.length() + Math.hypot(...extentOf(shaded.preview), ...shaded.levels));
    const camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, aspect, distance / 50, far);
    camera.position.copy(position);
    camera.lookAt(target);
    camera.updateMatrixWorld();
    return { camera, target };
  }

  #rayThrough(frame: Frame, [x, y]: Pair): THREE.Ray {
    const caster = new THREE.Raycaster(), [width, height] = frame.size;
    const point = new THREE.Vector2(2 * x / width - 1, 1 - 2 * y / height);
    caster.setFromCamera(point, this.#cameraOf(frame).camera);
    return caster.ray;
  }
}

function isSoftware(gl: WebGL2RenderingContext): boolean {
  const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return /swiftshader|llvmpipe|software|basic render/i.test(gl.getParameter(name));
}

/** A camera's position and target that show all of a map. */
function framing({ preview, levels }: ShadedPreview, aspect: number): THREE.Vector3[] {
  const [across, along] = extentOf(preview), longer = Math.max(across, along);
  // Rounded, so that the camera keeps still through small changes, and from coarse to full.
  const [low, high] = levels.map((level) => Math.round(level / longer * 40) * longer / 40);
  const [sin, cos] = [Math.abs(Math.sin(BEARING)), Math.cos(BEARING)];
  const wide = across * cos + along * sin, deep = across * sin + along * cos;
  const tall = deep * Math.cos(TILT) + Math.max(0, high - low - 0.3 * longer);
  const halfView = Math.tan(FIELD_OF_VIEW * Math.PI / 360);
  const distance = Math.max(tall, wide / aspect) / 2 / halfView + 0.36 * deep;
  const target = new THREE.Vector3(across / 2, Math.max(low, high - 0.3 * longer), along / 2);
  // What is near looks larger, so the middle of the picture is nearer than that of the map.
  target.add(new THREE.Vector3().setFromSphericalCoords(0.085 * deep, Math.PI / 2, BEARING));
  return [new THREE.Vector3().setFromSphericalCoords(distance, TILT, BEARING).add(target), target];
}

/** The height of the ground or the water, in metres. NaN in a hole or off the map. */
function surfaceAt({ preview, sea }: ShadedPreview, x: number, y: number): number {
  return Math.max((heightAt(preview, [x, y]) ?? NaN) * preview.metresPerUnit, sea);
}

/** Where a ray first meets the ground, found by ray marching. */
function hitOf(ray: THREE.Ray, shaded: ShadedPreview): THREE.Vector3 | undefined {
  const { preview, levels } = shaded, [across, along] = extentOf(preview);
  const box = new THREE.Box3(
    new THREE.Vector3(0, baseOf(shaded), 0),
    new THREE.Vector3(across, 2 * levels[1] - baseOf(shaded), along),
  );
  const at = ray.origin.clone();
  if (!box.containsPoint(at) && !ray.intersectBox(box, at)) return undefined;
  const { x, y, z } = ray.direction, [cellX, cellY] = preview.cell;
  const depth = box.max.y - box.min.y;
  const steps = Math.max(Math.abs(x) / cellX, Math.abs(z) / cellY, 256 * Math.abs(y) / depth);
  const step = ray.direction.clone().divideScalar(4 * steps);
  for (at.add(step); box.containsPoint(at); at.add(step)) {
    if (at.y <= surfaceAt(shaded, at.x, at.z)) return at;
  }
  return undefined;
}
