// One avatar on the stage: a built-in character, or a user's GLB or VRM.
import { GLTFLoader, MeshoptDecoder, THREE, VRMLoaderPlugin, VRMUtils } from "../vendor/three.js";
import { Body } from "./body.js";
import { Face } from "./face.js";
import { Surfaces } from "./surfaces.js";

const LONGEST_STEP = 0.1; // Seconds. Hair and skirts fly off if they are swung through a longer gap at once.
const GAZE_DISTANCE = 2;

export class Figure {
  /** Holds the avatar, in stage space. */
  object = new THREE.Group();
  posed = false;

  #body;
  #face;
  #surfaces;
  #vrm;
  #rotationsEnd;
  #posedAt = -Infinity;

  /** `description` comes from realact.web.avatar. */
  static async load(url, description) {
    const loader = new GLTFLoader()
      .setMeshoptDecoder(MeshoptDecoder)
      .register((parser) => new VRMLoaderPlugin(parser, { autoUpdateHumanBones: false }));
    const gltf = await loader.loadAsync(url);
    const nodes = await gltf.parser.getDependencies("node");
    return new Figure(gltf, nodes, description, await Surfaces.load(gltf, description.shapes));
  }

  constructor(gltf, nodes, { joints, shapes }, surfaces) {
    const model = new THREE.Group().add(gltf.scene);
    this.object.add(model);
    this.#vrm = gltf.userData.vrm;
    this.#body = new Body(model, nodes, joints);
    this.#surfaces = surfaces;
    this.#face = new Face(surfaces.meshes, this.#vrm?.expressionManager, shapes);
    this.#rotationsEnd = 3 + 4 * joints.length;
    if (this.#vrm?.springBoneManager) scaleSprings(this.#vrm.springBoneManager, model.scale.x);
  }

  /** `frame` is Clip.frame_bytes. `now`, in seconds, only swings a VRM's hair and clothes. */
  pose(frame, now = performance.now() / 1000) {
    const values = frame instanceof Float32Array ? frame : new Float32Array(frame);
    const levels = values.subarray(this.#rotationsEnd);
    this.#body.pose(values.subarray(0, 3), values.subarray(3, this.#rotationsEnd));
    this.#face.pose(levels);
    this.#surfaces.crease(levels);
    if (this.#vrm) this.#updateVrm(now - this.#posedAt);
    this.#surfaces.deform(this.object);
    this.#posedAt = now;
    this.posed = true;
  }

  get eyeHeight() {
    return this.#body.eyeHeight;
  }

  get headSize() {
    return this.#body.headSize;
  }

  /** Where a joint is in stage space, or null if the avatar has no such bone. */
  place(joint) {
    return this.#body.bone(joint)?.getWorldPosition(new THREE.Vector3()) ?? null;
  }

  /** Colours the material named Top, which is a built-in character's shirt. */
  dye(colour) {
    this.#surfaces.dye("Top", colour);
  }

  setQuality(quality) {
    this.#surfaces.setQuality(quality);
    if (this.posed) this.#surfaces.deform(this.object);
  }

  dispose() {
    this.#surfaces.dispose();
    VRMUtils.deepDispose(this.object);
  }

  // A VRM says itself how far its eyes turn, and whether by bones or by textures.
  #updateVrm(elapsed) {
    const { lookAt, springBoneManager } = this.#vrm;
    this.object.updateMatrixWorld(true);
    const ahead = new THREE.Vector3(0, 0, GAZE_DISTANCE).applyQuaternion(this.#body.turn("LeftEye"));
    lookAt?.lookAt(lookAt.getLookAtWorldPosition(new THREE.Vector3()).add(ahead));
    if (!this.posed || elapsed < 0) springBoneManager?.reset();
    this.#vrm.update(THREE.MathUtils.clamp(elapsed, 0, LONGEST_STEP));
  }
}

// Springs are measured in world space, so they do not follow the model's scale by themselves.
function scaleSprings(springs, scale) {
  for (const { settings } of springs.joints) {
    settings.stiffness *= scale;
    settings.hitRadius *= scale;
  }
  for (const { shape } of springs.colliders) if (shape.radius) shape.radius *= scale;
  springs.setInitState();
}
