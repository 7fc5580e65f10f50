// Applies face shapes and bones to a built-in character's mesh in JavaScript. A vertex shader would read dozens of
// texels for each vertex, which a weak GPU does slowly and takes seconds to compile.
import { THREE } from "../vendor/three.js";

const matrix = new THREE.Matrix4();

export class Deformer {
  /** The mesh as last updated, in the skinned mesh's own space. */
  geometry = new THREE.BufferGeometry();

  #mesh;
  #bones;
  #usedBones;
  #shapes;
  #rest;
  #shaped;

  /**
   * `mesh` has packed float positions and normals, relative morph targets, and byte weights, strongest first.
   * `index` lists the triangles to draw.
   */
  constructor(mesh, index) {
    const { attributes, morphAttributes } = mesh.geometry;
    const { position, normal, uv, color, skinIndex } = attributes;
    const changing = (attribute) => attribute.clone().setUsage(THREE.DynamicDrawUsage);
    this.geometry.setIndex(index).setAttribute("position", changing(position)).setAttribute("normal", changing(normal));
    const shade = color ?? new THREE.BufferAttribute(new Uint8Array(4 * position.count).fill(255), 4, true);
    this.geometry.setAttribute("uv", uv).setAttribute("shade", shade);
    this.geometry.boundingSphere = new THREE.Sphere();
    this.#mesh = mesh;
    this.#bones = new Float32Array(16 * mesh.skeleton.bones.length);
    this.#usedBones = new Set(skinIndex.array);
    this.#rest = [position.array, normal.array];
    this.#shapes = [morphAttributes.position ?? [], morphAttributes.normal ?? []].map((shapes) => shapes.map(sparse));
    this.#shaped = this.#rest.map((values) => values.slice());
  }

  /** Follows the mesh's morph targets and bones, whose world matrices must be up to date. */
  update() {
    const { skeleton, bindMatrix, bindMatrixInverse, morphTargetInfluences: levels, geometry } = this.#mesh;
    for (const bone of this.#usedBones) {
      matrix.multiplyMatrices(skeleton.bones[bone].matrixWorld, skeleton.boneInverses[bone]);
      matrix
        .premultiply(bindMatrixInverse)
        .multiply(bindMatrix)
        .toArray(this.#bones, 16 * bone);
    }
    if (levels) this.#shaped.forEach((values, kind) => blend(values, this.#rest[kind], this.#shapes[kind], levels));
    const { position, normal } = this.geometry.attributes;
    const { skinIndex, skinWeight } = geometry.attributes;
    skin(position.array, normal.array, ...this.#shaped, this.#bones, skinIndex.array, skinWeight.array);
    position.needsUpdate = normal.needsUpdate = true;
    enclose(this.geometry.boundingSphere, position.array);
  }
}

/** Only the numbers that a shape changes. Most shapes move a small part of the face. */
function sparse({ array }) {
  const places = [];
  for (let at = 0; at < array.length; at++) if (array[at]) places.push(at);
  return { places: new Uint32Array(places), offsets: array };
}

function blend(values, rest, shapes, levels) {
  values.set(rest);
  shapes.forEach(({ places, offsets }, shape) => {
    const level = levels[shape];
    if (level) for (let at = 0; at < places.length; at++) values[places[at]] += level * offsets[places[at]];
  });
}

function skin(positions, normals, restPositions, restNormals, bones, indices, weights) {
  for (let at = 0, first = 0; at < positions.length; at += 3, first += 4) {
    const x = restPositions[at];
    const y = restPositions[at + 1];
    const z = restPositions[at + 2];
    const u = restNormals[at];
    const v = restNormals[at + 1];
    const w = restNormals[at + 2];
    for (let axis = 0; axis < 3; axis++) {
      let position = 0;
      let normal = 0;
      for (let link = first; link < first + 4 && weights[link]; link++) {
        const row = 16 * indices[link] + axis;
        position += weights[link] * (bones[row] * x + bones[row + 4] * y + bones[row + 8] * z + bones[row + 12]);
        normal += weights[link] * (bones[row] * u + bones[row + 4] * v + bones[row + 8] * w);
      }
      positions[at + axis] = position / 255;
      normals[at + axis] = normal / 255;
    }
  }
}

/** Fits a sphere round the points, so that a mesh outside the picture is not drawn. */
function enclose(sphere, positions) {
  const { x, y, z } = sphere.center.fromArray(positions);
  let farthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    farthest = Math.max(
      farthest,
      (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2,
    );
  }
  sphere.radius = Math.sqrt(farthest);
}
