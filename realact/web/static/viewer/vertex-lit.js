// The built-in characters' material below the highest quality. Their meshes are dense, so light and the touches of
// finishes.js are worked out at each vertex, and a pixel costs little more than reading its texture.
import { THREE } from "../vendor/three.js";
import { creased, glint, lidShadow } from "./finishes.js";

// The finish is a set of uniforms, because each further program takes a weak computer long to compile. The lights are
// those of room.js: directional ones, and one hemisphere.
const VERTEX = `
  #include <common>
  struct DirectionalLight { vec3 direction; vec3 color; };
  struct HemisphereLight { vec3 direction; vec3 skyColor; vec3 groundColor; };
  uniform DirectionalLight directionalLights[ NUM_DIR_LIGHTS ];
  uniform HemisphereLight hemisphereLights[ 1 ];
  uniform vec3 tint;
  uniform float skin, cloth, shine, sharpness;
  uniform bool eye;
  attribute vec4 shade;
  varying vec2 vUv;
  varying vec3 vDiffuse, vAdded;

  void main() {
    vec4 seen = modelViewMatrix * vec4( position, 1.0 );
    gl_Position = projectionMatrix * seen;
    vec3 toEye = -normalize( seen.xyz ), facing = normalize( normalMatrix * normal );
    #ifdef STRANDS
      facing *= sign( dot( facing, toEye ) );
    #endif
    float front = saturate( dot( facing, toEye ) ), edge = pow3( 1.0 - front );
    vec3 direct = vec3( 0.0 ), highlight = vec3( 0.0 ), light, halfway;
    #pragma unroll_loop_start
    for ( int i = 0; i < NUM_DIR_LIGHTS; i ++ ) {
      light = directionalLights[ i ].color * saturate( dot( facing, directionalLights[ i ].direction ) );
      halfway = normalize( toEye + directionalLights[ i ].direction );
      direct += light;
      highlight += light / pow2( mix( 1.0, sharpness, pow2( saturate( dot( facing, halfway ) ) ) ) );
    }
    #pragma unroll_loop_end
    HemisphereLight sky = hemisphereLights[ 0 ];
    vec3 ambient = mix( sky.groundColor, sky.skyColor, 0.5 * dot( facing, sky.direction ) + 0.5 );
    direct *= RECIPROCAL_PI;
    vec3 colour = tint * shade.rgb;
    float shadowed = 1.0 - saturate( 2.0 * dot( direct, vec3( 0.21, 0.72, 0.07 ) ) );
    vDiffuse = colour * ( direct + ambient * RECIPROCAL_PI + skin * shadowed * vec3( 0.12, 0.04, 0.025 ) + 0.3 * cloth * edge );
    vAdded = highlight * shine * ( 1.0 + 3.0 * edge ) * mix( 1.0, 0.8 * pow3( pow2( shade.g ) ) * sqrt( front ), skin );
    if ( eye ) vAdded = facing;
    vUv = uv;
  }`;

const FRAGMENT = `
  uniform sampler2D map, folds;
  uniform vec3 folding;
  uniform float cutoff;
  uniform bool mapped, folded, eye;
  varying vec2 vUv;
  varying vec3 vDiffuse, vAdded;

  void main() {
    vec4 colour = vec4( vDiffuse, 1.0 );
    #ifdef STRANDS
      colour *= texture2D( map, vUv );
      if ( colour.a < cutoff ) discard;
    #else
      if ( mapped ) colour.rgb *= texture2D( map, vUv ).rgb;
      if ( folded ) colour.rgb *= ${creased("texture2D( folds, vUv )", "folding")};
      colour.rgb = eye ? colour.rgb * ${lidShadow("vAdded")} + ${glint("reflect( vec3( 0.0, 0.0, -1.0 ), normalize( vAdded ) )")} : colour.rgb + vAdded;
    #endif
    gl_FragColor = colour;
    #include <colorspace_fragment>
  }`;

const REFLECTANCE = 0.04;
// Cloth's normal map is read as if the light always fell on the texture from one side.
const CLOTH_FOLDING = new THREE.Vector3(0.4, 0.7, 0);

/** A cheap likeness of a built-in character's material, whose colour it shares. `face` has the wrinkles' uniforms. */
export function vertexLit(material, face) {
  const { map, normalMap, color, roughness, userData, name, side, transparent, depthWrite, depthFunc } = material;
  const { finish, wrinkles } = userData;
  const slope = roughness ** 4; // GGX's alpha, squared.
  const folds = wrinkles ? face.wrinkles.value : normalMap;
  const values = {
    map: map && oneMipmap(map),
    folds: folds && oneMipmap(folds),
    mapped: Boolean(map),
    folded: Boolean(folds),
    folding: wrinkles ? face.creasing.value : CLOTH_FOLDING,
    tint: color,
    skin: Number(finish === "skin"),
    cloth: Number(finish === "cloth"),
    eye: finish === "eye",
    shine: (REFLECTANCE * slope) / Math.PI / 2,
    sharpness: slope,
    cutoff: Math.max(material.alphaTest, 0.02),
  };
  const uniforms = THREE.UniformsUtils.clone(THREE.UniformsLib.lights);
  for (const [key, value] of Object.entries(values)) uniforms[key] = { value };
  const defines = { STRANDS: ["hair", "card"].includes(finish) };
  const lit = new THREE.ShaderMaterial({ vertexShader: VERTEX, fragmentShader: FRAGMENT, uniforms, defines });
  return Object.assign(lit, { lights: true, name, side, transparent, depthWrite, depthFunc });
}

/** Draws hair in one pass, where smooth edges give each pixel several samples for a strand to cover. */
export function coverSamples(material, wanted) {
  // Alpha is added to what is there, or a page behind the canvas would show through the head.
  const covering = { blending: THREE.CustomBlending, blendSrc: THREE.OneFactor, blendDst: THREE.ZeroFactor };
  Object.assign(material, covering, { blendSrcAlpha: THREE.OneFactor, blendDstAlpha: THREE.OneFactor });
  material.alphaToCoverage = wanted;
}

/** The same picture, read from the nearest mipmap instead of blended from two. */
const oneMipmap = (texture) => Object.assign(texture.clone(), { minFilter: THREE.LinearMipmapNearestFilter });
