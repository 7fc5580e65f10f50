// Touches that make the built-in characters look alive, added to three.js's own shaders. A material asks for one
// with `finish` in its extras.
import { THREE } from "../vendor/three.js";

const LIT = "#include <opaque_fragment>";
const COLOURED = "#include <color_fragment>";
const FACING = "saturate( dot( normal, normalize( vViewPosition ) ) )";

// These three give GLSL expressions, which vertex-lit.js uses too.
export const lidShadow = (normal) =>
  `( 1.0 - 0.55 * smoothstep( 0.0, 0.45, ${normal}.y ) ) * ( 1.0 - 0.4 * smoothstep( 0.4, 0.9, abs( ${normal}.x ) ) )`;
/** A window's reflection, large enough to be seen from across the room at any quality. */
export const glint = (ray) => `0.85 * smoothstep( 0.98, 0.992, dot( ${ray}, normalize( vec3( 0.42, 0.1, 0.9 ) ) ) )`;
export const creased = (texel, depths) =>
  `max( 1.0 - dot( 1.0 - 2.0 * ${texel}.rgb, ${depths} ) * vec3( 0.62, 0.74, 0.76 ), 0.1 )`;

const FINISHES = {
  // Skin glows red where it turns from the light, because light travels a little way inside it. Creases
  // do not shine.
  skin: `
    float shadowed = 1.0 - saturate( luminance( reflectedLight.directDiffuse ) / ( 0.5 * luminance( diffuseColor.rgb ) + 1e-4 ) );
    outgoingLight += diffuseColor.rgb * vec3( 0.12, 0.04, 0.025 ) * shadowed;
    outgoingLight -= reflectedLight.directSpecular * ( 1.0 - 0.8 * pow( saturate( vColor.g ), 6.0 ) * sqrt( ${FACING} ) );`,
  // Fibres catch the light at a grazing angle.
  cloth: `outgoingLight += mix( diffuseColor.rgb, vec3( luminance( diffuseColor.rgb ) ), 0.4 ) * 0.3 * pow( 1.0 - ${FACING}, 3.0 );`,
  eye: `outgoingLight = outgoingLight * ${lidShadow("normal")} + ${glint("reflect( -normalize( vViewPosition ), normal )")};`,
};

const WRINKLES = `diffuseColor.rgb *= ${creased("texture2D( wrinkles, vMapUv )", "creasing")};`;

/** `uniforms` has `wrinkles` and `creasing` if the material has wrinkles. */
export function applyFinish(material, uniforms) {
  const { finish, wrinkles } = material.userData;
  if (!Object.hasOwn(FINISHES, finish)) return;
  material.customProgramCacheKey = () => `${finish} ${Boolean(wrinkles)}`;
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(LIT, `${FINISHES[finish]}\n${LIT}`);
    if (!wrinkles) return;
    Object.assign(shader.uniforms, uniforms);
    shader.fragmentShader = `uniform sampler2D wrinkles;\nuniform vec3 creasing;\n${shader.fragmentShader}`;
    shader.fragmentShader = shader.fragmentShader.replace(COLOURED, `${COLOURED}\n${WRINKLES}`);
  };
}

/** The same surface without highlights or bumps, which costs a third as much. */
export function matte(material) {
  const kept = ["name", "map", "color", "emissive", "emissiveMap", "side", "vertexColors", "userData"];
  const blending = ["transparent", "opacity", "alphaTest", "depthWrite", "depthFunc"];
  const settings = Object.fromEntries([...kept, ...blending].map((key) => [key, material[key]]));
  return new THREE.MeshLambertMaterial({ ...settings, forceSinglePass: true });
}
