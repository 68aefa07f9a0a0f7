// Scattered points, as dots on the map and as small cones on the mesh.

import { THREE } from "../packages.ts";
import { heightBetween, type HeightGrid } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";

/** The points of a `scatter`. */
export interface Points {
  /** For each, its x and y in metres from the map's top left, and its size as a factor. */
  data: Float32Array;
  /** The least distance between two, in metres. */
  spacing: number;
}

/** A point's width as a share of the spacing, and the least and most pixels that it takes. */
const WIDTH = 0.8, PIXELS = [1.5, 14];

/** The sizes that are shown as they are. Beyond them a point would vanish, or hide the others. */
const SIZES = [0.5, 2];

const VERTEX_SHADER = `
  uniform float pixels;
  uniform float spacing;
  attribute float size;
  varying float tone;
  void main() {
    vec4 seen = modelViewMatrix * vec4(position, 1.0);
    float perMetre = projectionMatrix[1][1] * pixels / 2.0 / -seen.z;
    gl_PointSize = size * clamp(1.5 * spacing * perMetre, 2.2, pixels / 20.0);
    // It stands on its place, and is brought forward so that its own slope does not cut it.
    float metres = gl_PointSize / perMetre;
    seen.y += 0.4 * metres;
    seen.xyz -= normalize(seen.xyz) * metres;
    tone = fract(size * 97.0);
    gl_Position = projectionMatrix * seen;
  }`;

const FRAGMENT_SHADER = `
  varying float tone;
  void main() {
    float aside = (gl_PointCoord.x - 0.5) / (0.36 * gl_PointCoord.y + 0.03);
    if (abs(aside) > 1.0) discard;
    vec3 green = mix(vec3(0.1, 0.27, 0.15), vec3(0.2, 0.38, 0.16), tone);
    gl_FragColor = vec4(green * (1.2 - 0.4 * aside - 0.35 * gl_PointCoord.y), 1.0);
  }`;

/** Draws dots in a context whose unit is a metre of the map. */
export function drawPoints(context: CanvasRenderingContext2D, { data, spacing }: Points): void {
  const { a, b, c, d, e, f } = context.getTransform(), { width, height } = context.canvas;
  const pixel = devicePixelRatio / Math.hypot(a, b), [least, most] = PIXELS.map((n) => n * pixel);
  const across = clamp(WIDTH * spacing, least, most), margin = PIXELS[1] * devicePixelRatio;
  context.fillStyle = "#17402a";
  for (let k = 0; k < data.length; k += 3) {
    const x = data[k], y = data[k + 1], right = a * x + c * y + e, down = b * x + d * y + f;
    if (Math.min(right, down, width - right, height - down) < -margin) continue;
    const radius = across * clamp(data[k + 2], SIZES[0], SIZES[1]) / 2;
    // Squares are far quicker, and look the same while they are small.
    if (radius < 2 * pixel) context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** The material of every `conesOf` in one mesh. */
export function coneMaterial(): THREE.ShaderMaterial {
  return new THREE.ShaderMaterial({
    uniforms: { pixels: { value: 1 }, spacing: { value: 1 } },
    vertexShader: VERTEX_SHADER,
    fragmentShader: FRAGMENT_SHADER,
  });
}

/** Points that stand on the grid of a mesh, which may be coarser than the ground they were put on. */
export function conesOf(
  { data, spacing }: Points,
  grid: HeightGrid,
  material: THREE.ShaderMaterial,
): THREE.Points {
  const positions = new Float32Array(data.length), sizes = new Float32Array(data.length / 3);
  for (let k = 0; k < data.length; k += 3) {
    positions.set([data[k], heightBetween(grid, [data[k], data[k + 1]]), data[k + 1]], k);
    sizes[k / 3] = clamp(data[k + 2], SIZES[0], SIZES[1]);
  }
  const shape = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setAttribute("size", new THREE.BufferAttribute(sizes, 1));
  shape.boundingSphere = new THREE.Sphere();
  const cones = new THREE.Points(shape, material);
  cones.onBeforeRender = (renderer: THREE.WebGLRenderer) => {
    material.uniforms.pixels.value = renderer.domElement.height;
    material.uniforms.spacing.value = spacing;
  };
  return cones;
}
