// Flies over the world. In three.js x runs east, y up and z south, so Drumlin's y is z here.
import { Mesh, PerspectiveCamera, Scene, SphereGeometry, WebGLRenderer } from "./three.ts";
import { Ground } from "./ground.ts";
import { groundMaterial, skyMaterial } from "./materials.ts";

/** Metres a second, and metres over the highest ground ahead. */
const SPEED = 140, CLEARANCE = 280;

export const renderer = new WebGLRenderer({ antialias: true });
export const camera = new PerspectiveCamera(50, 1, 5, 20000);
export const ground = new Ground(groundMaterial);
export const sky = new Mesh(new SphereGeometry(16000), skyMaterial);
export const scene = new Scene().add(ground, sky);

function resize(): void {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}

/** The height to fly at, which lets the camera climb before a ridge comes. */
function safeHeight(): number {
  const { position: { x, z }, rotation: { y: heading } } = camera;
  let highest = 0;
  for (let ahead = 0; ahead <= 1200; ahead += 40) {
    const height = ground.heightAt(x - ahead * Math.sin(heading), z - ahead * Math.cos(heading));
    if (height > highest) highest = height;
  }
  return highest + CLEARANCE;
}

const keys = new Set<string>();
let before = 0;

function fly(now: number): void {
  const seconds = Math.min((now - before) / 1000, 0.25), { position, rotation } = camera;
  before = now;
  const turn = Number(keys.has("ArrowLeft")) - Number(keys.has("ArrowRight"));
  // The flight sets off when the ground is in full detail.
  const step = ground.finest > 0 ? 0 : seconds * SPEED * (keys.has("ArrowUp") ? 4 : 1);
  rotation.y += 0.6 * turn * seconds;
  position.x -= step * Math.sin(rotation.y);
  position.z -= step * Math.cos(rotation.y);
  position.y += (safeHeight() - position.y) * (1 - Math.exp(-step / 400));
  // A sharp turn can face a slope that there is no time to climb.
  const least = ground.heightAt(position.x, position.z) + 20;
  if (position.y < least) position.y = least;
  sky.position.copy(position);
  ground.follow(position.x, position.z);
  renderer.render(scene, camera);
}

addEventListener("resize", resize);
addEventListener("keydown", ({ key }) => keys.add(key));
addEventListener("keyup", ({ key }) => keys.delete(key));
addEventListener("blur", () => keys.clear());
resize();
camera.position.set(700, 0, -5300);
camera.rotation.set(-0.12, 0.1, 0, "YXZ");
await ground.follow(camera.position.x, camera.position.z);
camera.position.y = safeHeight();
document.body.prepend(renderer.domElement);
document.querySelector("p")!.textContent = "← → steer, ↑ speeds up";
renderer.setAnimationLoop(fly);
