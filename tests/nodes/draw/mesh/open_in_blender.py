"""Imports a GLB, renders it from above with no light, and prints the colours at some places.

It then renders a second GLB through that file's own camera.
"""
import json
import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's importer uses this alias, which NumPy 1.24 lacks.
glb, picture, metres, places, second, seen = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=glb)
found = {"blend": {one.name: one.blend_method for one in bpy.data.materials}}
bpy.data.objects["Water"].hide_render = True

# The importer's own wiring stays, so its UVs and colour space are what is tested.
tree = bpy.data.materials["Terrain"].node_tree
colour = tree.nodes["Principled BSDF"].inputs["Base Color"].links[0].from_socket
tree.links.new(colour, tree.nodes["Material Output"].inputs["Surface"])

scene, side = bpy.context.scene, 16
camera = scene.camera = bpy.data.objects.new("Above", bpy.data.cameras.new("Above"))
scene.collection.objects.link(camera)
camera.location = (0, 0, 90)
camera.data.type, camera.data.ortho_scale = "ORTHO", float(metres)
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
scene.render.resolution_x = scene.render.resolution_y = side
scene.render.filepath = picture
bpy.ops.render.render(write_still=True)

pixels = numpy.array(bpy.data.images.load(picture).pixels).reshape(side, side, 4)
at = lambda place: int((place / float(metres) + 0.5) * side)
found["colours"] = [(255 * pixels[at(north), at(east), :3]).tolist() for east, north in json.loads(places)]

for one in list(bpy.data.objects):
    bpy.data.objects.remove(one)
bpy.ops.import_scene.gltf(filepath=second)
scene.camera = next(one for one in bpy.data.objects if one.type == "CAMERA")
scene.render.film_transparent, scene.render.image_settings.color_mode = True, "RGBA"
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.filter_width = 4, 0, 1
scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 320, 180, seen
bpy.ops.render.render(write_still=True)
print("FOUND", json.dumps(found))
