import { THREE } from "../packages.ts";
import { extentOf, type ShadedPreview, shrunk } from "./height_grid.ts";
import { coneMaterial, conesOf } from "./points.ts";
import { type Triangles, trianglesOf } from "./triangles.ts";

/** How far the walls go below the lowest ground, as a share of the map's longer side. */
const PLINTH = 0.018;

const VERTEX_SHADER = `
  uniform vec2 extent;
  attribute vec3 tone;
  varying vec2 place;
  varying vec3 wall;
  void main() {
    place = position.xz / extent;
    wall = vec3(tone.xy, tone.z / max(extent.x, extent.y));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

// Holes are clear black, so dividing by alpha keeps them from darkening their rims.
const TOP_SHADER = `
  uniform sampler2D colours;
  varying vec2 place;
  void main() {
    vec4 colour = texture2D(colours, place, -0.5);
    if (colour.a < 0.5) discard;
    gl_FragColor = vec4(colour.rgb / colour.a, 1.0);
  }`;

const WALL_SHADER = `
  uniform sampler2D colours;
  varying vec2 place;
  varying vec3 wall;
  void main() {
    if (textureLod(colours, place, 0.0).a < 0.5) discard;
    vec3 rock = mix(vec3(0.27, 0.25, 0.25), vec3(0.5, 0.44, 0.38), min(wall.z / 0.1, 1.0));
    gl_FragColor = vec4(rock * (0.9 + dot(wall.xy, vec2(-0.25, 0.05))), 1.0);
  }`;

/** The height of the mesh's underside. */
export function baseOf({ preview, levels }: ShadedPreview): number {
  return levels[0] - PLINTH * Math.max(...extentOf(preview));
}

/** The current preview's meshes and texture on the GPU. */
export class TerrainMesh {
  readonly #uniforms = {
    colours: { value: new THREE.Texture() },
    extent: { value: new THREE.Vector2() },
  };
  readonly #materials = [TOP_SHADER, WALL_SHADER].map((fragmentShader) =>
    new THREE.ShaderMaterial({
      uniforms: this.#uniforms,
      vertexShader: VERTEX_SHADER,
      fragmentShader,
    })
  );
  readonly #cones = coneMaterial();
  readonly #scenes = new Map<number, { scene: THREE.Scene; shapes: THREE.BufferGeometry[] }>();
  #shaded?: ShadedPreview;

  /** A three.js scene of a preview, on a mesh with at most `side` cells each way. */
  sceneOf(shaded: ShadedPreview, side: number, anisotropy: number): THREE.Scene {
    if (shaded !== this.#shaded) this.#take(shaded, anisotropy);
    if (!this.#scenes.has(side)) {
      const grid = shrunk(shaded.heightGrid, side);
      const { top, walls } = trianglesOf(grid, baseOf(shaded));
      const shapes = [shapeOf(top), shapeOf(walls)];
      shapes[1].setAttribute("tone", new THREE.BufferAttribute(walls.tones, 3));
      const meshes: THREE.Object3D[] = shapes.map((shape, n) =>
        new THREE.Mesh(shape, this.#materials[n])
      );
      if (shaded.points) {
        const cones = conesOf(shaded.points, grid, this.#cones);
        meshes.push(cones);
        shapes.push(cones.geometry);
      }
      for (const mesh of meshes) mesh.frustumCulled = false;
      this.#scenes.set(side, { scene: new THREE.Scene().add(...meshes), shapes });
    }
    return this.#scenes.get(side)!.scene;
  }

  #take(shaded: ShadedPreview, anisotropy: number): void {
    for (const { shapes } of this.#scenes.values()) for (const shape of shapes) shape.dispose();
    this.#scenes.clear();
    this.#uniforms.colours.value.dispose();
    const { data, width, height } = shaded.colours;
    const texture = new THREE.DataTexture(new Uint8Array(data.buffer), width, height);
    this.#uniforms.colours.value = Object.assign(texture, {
      magFilter: THREE.LinearFilter,
      minFilter: THREE.LinearMipmapLinearFilter,
      generateMipmaps: true,
      anisotropy,
      needsUpdate: true,
    });
    this.#uniforms.extent.value.set(...extentOf(shaded.preview));
    this.#shaded = shaded;
  }
}

function shapeOf({ positions, indices }: Triangles): THREE.BufferGeometry {
  const shape = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(positions, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
  // Otherwise three.js computes it, and gets NaN from the holes.
  shape.boundingSphere = new THREE.Sphere();
  return shape;
}
