// The hidden page that draws pictures for realact.web.render. Each request gets one answer: bytes, or an error's text.
import { Ensemble } from "./ensemble.js";
import { hasGpu } from "./quality.js";
import { replacesRoom } from "./scenery.js";
import { StudioLook } from "./studio-look.js";
import { Viewer } from "./viewer.js";

const SOUND_BITS_PER_SECOND = 64000;

let viewer, figure, look, scenery, sound;

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const toBase64 = (buffer) => btoa(String.fromCharCode(...new Uint8Array(buffer)));

const requests = {
  /** It holds for the next avatar that is loaded. An error's text is the URL of the file that failed. */
  async loadLook({ setup, screen }) {
    look = setup && (replacesRoom(setup) || setup.logo) ? await StudioLook.load(setup, screen) : null;
    scenery = look && replacesRoom(setup) ? look : null;
    return new Uint8Array();
  },

  async load({ url, description, quality, screen, cast }) {
    viewer?.dispose();
    // Nobody waits on a single frame here, so even software gets smooth edges.
    if (quality === "auto") quality = hasGpu() ? "high" : "medium";
    viewer = new Viewer(document.body, { quality, screen, scenery, followResizes: false });
    figure = await (cast ? Ensemble.load(viewer, cast) : viewer.add(url, description));
    return new Uint8Array();
  },

  draw({ pose, now, view, width, height, ball, picture }) {
    viewer.ball = ball;
    figure.pose(fromBase64(pose).buffer, now);
    viewer.view = view;
    return look ? look.around(viewer.canvasOf(width, height), view, now, picture) : viewer.capture(width, height);
  },

  beginSound({ rate, packetSeconds }) {
    const encoded = [];
    const encoder = new AudioEncoder({
      output(chunk, { decoderConfig }) {
        if (!encoded.length) encoded.push(toBase64(decoderConfig.description));
        const packet = new ArrayBuffer(chunk.byteLength);
        chunk.copyTo(packet);
        encoded.push(toBase64(packet));
      },
      error: console.error, // The next request fails too, and that is reported.
    });
    const layout = { sampleRate: rate, numberOfChannels: 1 };
    const opus = { frameDuration: 1e6 * packetSeconds };
    encoder.configure({ ...layout, codec: "opus", bitrate: SOUND_BITS_PER_SECOND, opus });
    sound = { encoder, encoded, layout, timestamp: 0 };
    return new Uint8Array();
  },

  addSound({ samples }) {
    const data = new Float32Array(fromBase64(samples).buffer);
    const { encoder, layout, timestamp } = sound;
    const part = new AudioData({ ...layout, format: "f32", data, numberOfFrames: data.length, timestamp });
    sound.timestamp += part.duration;
    encoder.encode(part);
    part.close();
    return new Uint8Array();
  },

  /** Answers with a JSON list: the OpusHead, and then each packet. */
  async endSound() {
    await sound.encoder.flush();
    sound.encoder.close();
    return new TextEncoder().encode(JSON.stringify(sound.encoded));
  },
};

const socket = new WebSocket(new URL("../../socket", location.href.replace("http", "ws")));
socket.onmessage = async ({ data }) => {
  const request = JSON.parse(data);
  try {
    socket.send(await requests[request.type](request));
  } catch (error) {
    socket.send(String(error.message ?? error));
  }
};
// The browser then ends too, even if Python was killed before it could stop it.
socket.onclose = () => window.close();
