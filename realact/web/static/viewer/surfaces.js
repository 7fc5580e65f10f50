// An avatar's meshes and materials at each level of quality, and the wrinkles of its face.
import { THREE } from "../vendor/three.js";
import { Deformer } from "./deformer.js";
import { applyFinish, matte } from "./finishes.js";
import { coverSamples, vertexLit } from "./vertex-lit.js";

// The shapes that deepen the red, green and blue of the wrinkle map.
const CREASED_BY = [/^browDown/, /^brow(Inner|Outer)Up/, /^(mouthSmile|cheekSquint|noseSneer)/];
const SOLID_HAIR = 0.85;

export class Surfaces {
  meshes = [];

  #materials = new Map();
  #uniforms;
  /** For each built-in mesh, the cheap one that is drawn in its place below the highest quality. */
  #standIns = new Map();
  /** By geometry, which the two layers of hair share. */
  #deformers = new Map();
  #perPixel = true;
  #creasedBy;

  static async load(gltf, shapes) {
    const wrinkles = gltf.parser.json.materials?.find(({ extras }) => extras?.wrinkles)?.extras.wrinkles;
    const texture = wrinkles && (await gltf.parser.getDependency("texture", wrinkles.index));
    return new Surfaces(gltf.scene, shapes, texture, await coarseIndices(gltf));
  }

  constructor(model, shapes, wrinkles, coarse) {
    this.#uniforms = { wrinkles: { value: wrinkles }, creasing: { value: new THREE.Vector3() } };
    this.#creasedBy = CREASED_BY.map((names) => [...shapes.keys()].filter((index) => names.test(shapes[index].name)));
    model.traverse((node) => node.isMesh && this.meshes.push(node));
    for (const mesh of this.meshes.filter(({ material }) => material.userData?.finish === "hair")) {
      this.meshes.push(solidCore(mesh));
    }
    for (const mesh of this.meshes) {
      mesh.frustumCulled = false; // Bounds are worked out once, and a raised hand leaves them.
      mesh.castShadow = mesh.receiveShadow = !mesh.material.transparent;
      if (mesh.material.isMeshStandardMaterial) this.#prepare(mesh);
      if (coarse.size) this.#addStandIn(mesh, coarse.get(mesh.geometry) ?? mesh.geometry.index);
    }
  }

  /** Brings the stand-ins up to the latest pose. `object` holds the whole avatar. */
  deform(object) {
    if (this.#perPixel) return;
    object.updateMatrixWorld(true);
    for (const deformer of this.#deformers.values()) deformer.update();
  }

  setQuality({ gloss, perPixel, antialias }) {
    this.#perPixel = perPixel;
    for (const [mesh, standIn] of this.#standIns) {
      const { material } = standIn;
      const isHair = mesh.material.userData.finish === "hair";
      mesh.visible = perPixel;
      standIn.visible = !perPixel && !(isHair && antialias && material.transparent);
      if (!isHair || material.transparent) continue;
      coverSamples(material, antialias);
      material.uniforms.cutoff.value = antialias ? 0.1 : SOLID_HAIR;
    }
    for (const [mesh, { glossy, plain }] of this.#materials) mesh.material = gloss ? glossy : plain;
  }

  dye(name, colour) {
    for (const { glossy, plain } of this.#materials.values()) {
      if (glossy.name === name) for (const { color } of [glossy, plain]) color.set(colour);
    }
  }

  crease(levels) {
    const strongest = (shapes) => Math.max(...shapes.map((shape) => levels[shape]));
    // Skin takes up a slight movement without folding.
    const depths = this.#creasedBy.map((shapes) => THREE.MathUtils.smoothstep(strongest(shapes), 0.1, 0.95));
    this.#uniforms.creasing.value.fromArray(depths);
  }

  dispose() {
    this.setQuality({ gloss: true, perPixel: true });
    for (const { material } of this.#standIns.values()) {
      for (const { value } of [material.uniforms.map, material.uniforms.folds]) value?.dispose();
    }
    for (const { plain } of this.#materials.values()) plain.dispose();
    this.#uniforms.wrinkles.value?.dispose();
  }

  #addStandIn(mesh, index) {
    if (!this.#deformers.has(mesh.geometry)) this.#deformers.set(mesh.geometry, new Deformer(mesh, index));
    const { geometry } = this.#deformers.get(mesh.geometry);
    const standIn = new THREE.Mesh(geometry, vertexLit(mesh.material, this.#uniforms));
    this.#standIns.set(mesh, standIn);
    mesh.parent.add(standIn);
  }

  #prepare(mesh) {
    const plain = matte(mesh.material);
    // Highlights turn dark strands grey.
    const glossy = ["hair", "card"].includes(plain.userData.finish) ? plain : mesh.material;
    for (const material of [plain, glossy]) applyFinish(material, this.#uniforms);
    this.#materials.set(mesh, { glossy, plain });
  }
}

/** A built-in character's shorter lists of triangles, by geometry. A file that another program has saved has none. */
async function coarseIndices({ asset, scene, parser }) {
  const found = new Map();
  if (asset.generator !== "RealAct") return found;
  for (const { geometry } of scene.getObjectsByProperty("isMesh", true)) {
    if (geometry.userData.coarse) found.set(geometry, await parser.getDependency("accessor", geometry.userData.coarse));
  }
  return found;
}

// Blended layers of hair cannot be sorted, so the opaque part is drawn first and only the fringe is blended.
function solidCore(hair) {
  const core = hair.clone();
  core.material = Object.assign(hair.material.clone(), { transparent: false, depthWrite: true, alphaTest: SOLID_HAIR });
  hair.material.depthFunc = THREE.LessDepth;
  hair.parent.add(core);
  return core;
}
