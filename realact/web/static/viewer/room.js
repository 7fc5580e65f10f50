// The lights, and a photographer's backdrop whose floor curves up into the wall, so that no edge distracts.
import { THREE } from "../vendor/three.js";

const GLOW = new THREE.Color(0x66768a);
const POOL = new THREE.Color(0x5a6676);
const DUSK = new THREE.Color(0x1b212b);
const WALL_DISTANCE = 3;
const COVE_RADIUS = 1.6;
const SHADOW_LIFT = 0.12; // A foot this far above its resting height has lost its contact shadow.
const ANKLE_HEIGHT = 0.09;

export class Room {
  scene = new THREE.Scene();

  #key = this.#light(0xfff2e4, 2.3, [1.5, 2.7, 2.7]);
  #backdrop = backdrop();
  #shadows = new ContactShadows();
  #scenery;
  #litBy = null;
  #lights;

  /** With `scenery` it has no backdrop, and follows `scenery.light`: a colour, a brightness and a side from -1 to 1. */
  constructor(scenery = null) {
    const fill = this.#light(0xe8f0ff, 0.55, [-2.4, 1.3, 2]);
    const rim = this.#light(0xdfeaff, 1.7, [-2, 2.3, -2.4]);
    const sky = new THREE.HemisphereLight(0xf4f6ff, 0xb09c92, 1.0);
    this.#lights = [this.#key, fill, rim, sky].map((light) => [light, light.clone()]);
    this.#scenery = scenery;
    this.scene.add(sky, this.#shadows.object, ...(scenery ? [] : [this.#backdrop]));
    this.scene.background = scenery ? null : DUSK;
    Object.assign(this.#key.shadow, { radius: 4, bias: -0.0006, normalBias: 0.008, intensity: 0.7 });
    Object.assign(this.#key.shadow.camera, { left: -1, right: 1, top: 1, bottom: -1.4, near: 1.5, far: 6 });
    this.#key.shadow.mapSize.setScalar(1024);
  }

  setQuality({ shadows }) {
    this.#key.castShadow = shadows;
  }

  /** Puts the shadows under a figure, and the wall behind it as the camera sees it. */
  arrange(figure, camera) {
    this.#backdrop.rotation.y = camera.rotation.y;
    this.#shadows.follow(figure);
    if (this.#scenery && this.#scenery.light !== this.#litBy) this.#relight(this.#scenery.light);
  }

  /** Makes it a stage of this half-width and depth in metres, where each figure brings its own contact shadows. */
  widen(halfWidth, depth) {
    this.#backdrop.scale.set(halfWidth / 1.2, 1.3, 0.6 + depth / 1.4);
    this.#shadows.object.visible = this.#key.castShadow = false;
  }

  #relight(wanted) {
    this.#litBy = wanted;
    const tint = new THREE.Color().setRGB(...wanted.colour, THREE.SRGBColorSpace);
    for (const [light, usual] of this.#lights) {
      light.color.copy(usual.color).multiply(tint);
      light.groundColor?.copy(usual.groundColor).multiply(tint);
      light.intensity = usual.intensity * wanted.brightness;
      light.position.x = usual.position.x * wanted.side;
    }
  }

  #light(color, intensity, position) {
    const light = new THREE.DirectionalLight(color, intensity);
    light.position.set(...position);
    light.target.position.set(0, 1.3, 0);
    this.scene.add(light, light.target);
    return light;
  }
}

/** The soft dark patches under one figure. */
export class ContactShadows {
  #underBody = shadowPatch(0.62, 0.5);
  #underFeet = { Left: shadowPatch(0.13, 0.24), Right: shadowPatch(0.13, 0.24) };
  object = new THREE.Group().add(this.#underBody, ...Object.values(this.#underFeet));

  follow(figure) {
    const hips = figure.place("Hips");
    this.#underBody.position.set(hips.x, 0, hips.z);
    this.#underBody.material.opacity = 0.45;
    for (const [side, patch] of Object.entries(this.#underFeet)) {
      const ankle = figure.place(`${side}Foot`) ?? hips;
      const toes = figure.place(`${side}ToeBase`) ?? ankle;
      patch.position.lerpVectors(ankle, toes, 0.5).setY(0);
      patch.rotation.y = Math.atan2(toes.x - ankle.x, toes.z - ankle.z);
      patch.material.opacity = 1 - THREE.MathUtils.smoothstep(ankle.y - ANKLE_HEIGHT, 0, SHADOW_LIFT);
    }
  }
}

function backdrop() {
  const geometry = new THREE.PlaneGeometry(2, 2, 40, 40);
  const { position } = geometry.attributes;
  const colors = [];
  const crowded = (u, reach) => u * 2.5 + u ** 5 * reach; // Most vertices go where the light changes.
  for (let index = 0; index < position.count; index++) {
    const x = crowded(position.getX(index), 40);
    const [y, z] = cove(crowded(position.getY(index), 12) * 1.6 + 2);
    position.setXYZ(index, x, y, z);
    const onWall = Math.exp(-((x / 2.1) ** 2) - ((y - 1.4) / 1.6) ** 2) * THREE.MathUtils.smoothstep(-z, 0, 3);
    const onFloor = Math.exp(-((x / 1.1) ** 2) - (z / 1.2) ** 2);
    colors.push(...DUSK.clone().lerp(GLOW, onWall).lerp(POOL, onFloor).toArray());
  }
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
  const look = { vertexColors: true, dithering: true, depthWrite: false };
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(look)), { renderOrder: -1 });
}

/** Height and depth at a distance along the floor, round the curve and up the wall. */
function cove(distance) {
  const flat = WALL_DISTANCE - COVE_RADIUS;
  const angle = THREE.MathUtils.clamp((distance - flat) / COVE_RADIUS, 0, Math.PI / 2);
  const upTheWall = Math.max(distance - flat - angle * COVE_RADIUS, 0);
  return [COVE_RADIUS * (1 - Math.cos(angle)) + upTheWall, -Math.min(distance, flat) - COVE_RADIUS * Math.sin(angle)];
}

function shadowPatch(halfWidth, halfLength) {
  const geometry = new THREE.RingGeometry(0, 1, 24, 8);
  const { position } = geometry.attributes;
  const colors = [];
  for (let index = 0; index < position.count; index++) {
    const radius = Math.hypot(position.getX(index), position.getY(index));
    colors.push(0, 0, 0, (1 - THREE.MathUtils.smoothstep(radius, 0, 1)) ** 1.5);
  }
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors, 4));
  geometry.scale(halfWidth, halfLength, 1).rotateX(-Math.PI / 2);
  return new THREE.Mesh(
    geometry,
    new THREE.MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
}
