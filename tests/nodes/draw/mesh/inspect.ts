import assert from "node:assert/strict";

/** The faces of a binary STL, each with its stated `normal` and three `corners`. */
export function readStl(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = view.getUint32(80, true);
  assert.equal(bytes.length, 84 + 50 * count);
  assert.doesNotMatch(new TextDecoder().decode(bytes.subarray(0, 5)), /solid/);
  return Array.from({ length: count }, (_, n) => {
    const [normal, ...corners] = [0, 12, 24, 36].map((at) =>
      [0, 4, 8].map((k) => view.getFloat32(84 + 50 * n + at + k, true))
    );
    return { normal, corners };
  });
}

/** A GLB's JSON, and one mesh's vectors, faces and the PNG of its texture. */
export function readGlb(bytes, mesh = 0) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
  const json = JSON.parse(new TextDecoder().decode(bytes.subarray(20, 20 + length)));
  const viewOf = (index) => {
    const { byteOffset, byteLength } = json.bufferViews[index], start = 28 + length + byteOffset;
    return bytes.subarray(start, start + byteLength);
  };
  const vectors = (index) => {
    if (index === undefined) return undefined;
    const { bufferView, componentType, type } = json.accessors[index];
    const Type = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array }[componentType];
    const all = new Type(new Uint8Array(viewOf(bufferView)).buffer), size = type === "VEC2" ? 2 : 3;
    return Array.from(
      { length: all.length / size },
      (_, k) => [...all.subarray(size * k, size * (k + 1))],
    );
  };
  const [{ attributes: { POSITION, NORMAL, COLOR_0, TEXCOORD_0 }, indices, material }] =
    json.meshes[mesh].primitives;
  const [positions, normals, colours, uvs, faces] = [POSITION, NORMAL, COLOR_0, TEXCOORD_0, indices]
    .map(vectors);
  const texture = json.textures
    ?.[json.materials[material].pbrMetallicRoughness.baseColorTexture?.index];
  const png = texture && viewOf(json.images[texture.source].bufferView);
  return { json, positions, normals, colours, uvs, faces, png, vectors };
}

export const minus = (a, b) => a.map((value, k) => value - b[k]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

/** Asserts that faces welded by position are closed and face outward, and gives their volume. */
export function assertSolid(faces, label) {
  const edges = new Set();
  let volume = 0;
  for (const { normal, corners: [a, b, c] } of faces) {
    assert.ok(dot(normal, cross(minus(b, a), minus(c, a))) > 0, `${label}: a face is inside out`);
    volume += dot(a, cross(b, c)) / 6;
    for (const edge of [`${a}>${b}`, `${b}>${c}`, `${c}>${a}`]) {
      assert.ok(!edges.has(edge), `${label}: the edge ${edge} is in too many faces`);
      edges.add(edge);
    }
  }
  for (const edge of edges) {
    assert.ok(edges.has(edge.split(">").reverse().join(">")), `${label}: ${edge} is open`);
  }
  assert.ok(volume > 0, `${label}: the volume is ${volume}`);
  return volume;
}

/** The heights of triangles of `[column, row, height]` over each cell, and the area they cover. */
export function drape(triangles, { width, height }) {
  const heights = Array.from({ length: width * height }, () => []);
  let area = 0;
  for (const [a, b, c] of triangles) {
    const twice = (p, q, r) => (q[1] - p[1]) * (r[0] - p[0]) - (q[0] - p[0]) * (r[1] - p[1]);
    const whole = twice(a, b, c);
    assert.ok(whole > 0, "a face looks down");
    area += whole / 2;
    for (let y = Math.min(a[1], b[1], c[1]); y <= Math.max(a[1], b[1], c[1]); y++) {
      for (let x = Math.min(a[0], b[0], c[0]); x <= Math.max(a[0], b[0], c[0]); x++) {
        const weights = [twice([x, y], b, c), twice(a, [x, y], c), twice(a, b, [x, y])];
        if (Math.min(...weights) < 0) continue;
        heights[y * width + x].push(dot(weights, [a[2], b[2], c[2]]) / whole);
      }
    }
  }
  return { heights, area };
}
