"""Renders the level recipe's GLB and trees from three places, in Blender, in the recipe's folder."""

import csv
import math
import os

import bpy
import numpy
from mathutils import Vector

# Blender 3.4's importer uses a name that NumPy has dropped.
numpy.bool = bool

# From Unity's corner to the GLB's middle, in metres.
HALF = 2048

# Each camera and its target: metres east and north of the middle, and above the ground or the sea.
VIEWS = {
    "air": ((1100, -3100, 800), (50, -350, 0)),
    "village": ((20, -1200, 70), (60, 400, -60)),
    "pass": ((850, 520, 45), (-200, -300, 0)),
}

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="level.glb")
scene = bpy.context.scene


def add(name, data):
    thing = bpy.data.objects.new(name, data)
    scene.collection.objects.link(thing)
    return thing


def above_ground(x, y, height):
    hit = scene.ray_cast(bpy.context.evaluated_depsgraph_get(), (x, y, 9000), (0, 0, -1))
    return Vector((x, y, hit[1].z + height))


views = {name: [above_ground(*place) for place in view] for name, view in VIEWS.items()}

corners, faces = [], []
for tree in csv.DictReader(open("level-trees.csv")):
    x, y, z, size = (float(tree[key]) for key in ("x", "z", "y", "scale"))
    top = len(corners)
    corners.append((x - HALF, y - HALF, z + 11 * size))
    for k in range(5):
        turn = math.radians(float(tree["yaw"]) + 72 * k)
        corners.append((x - HALF + 3 * math.cos(turn), y - HALF + 3 * math.sin(turn), z))
        faces.append((top, top + 1 + k, top + 1 + (k + 1) % 5))
forest = add("Trees", bpy.data.meshes.new("Trees")).data
forest.from_pydata(corners, [], faces)
forest.materials.append(bpy.data.materials.new("Needles"))
forest.materials[0].diffuse_color = (0.015, 0.05, 0.015, 1)
forest.materials[0].roughness = 1

sun = add("Sun", bpy.data.lights.new("Sun", "SUN"))
sun.data.energy, sun.data.color = 3.4, (1, 0.96, 0.88)
sun.rotation_euler = (math.radians(55), 0, math.radians(-70))
scene.world = bpy.data.worlds.new("Sky")
scene.world.color = (0.3, 0.44, 0.68)

camera = scene.camera = add("Camera", bpy.data.cameras.new("Camera"))
camera.data.lens, camera.data.clip_end = 32, 20000
scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 24, 3, False
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = 1000, 500
for name, (eye, target) in views.items():
    camera.location = eye
    camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    scene.render.filepath = os.path.abspath(f"level-{name}.png")
    bpy.ops.render.render(write_still=True)
