// Sends the microphone's sound to RealAct while it asks for that. The browser takes the page's own voice out of it.

const RATE = 16000;
const RETRY_MS = 2000;
const MOST_BUFFERED_BYTES = 100_000;

export function offerMicrophone() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/stage/microphone`);
  let opening = null;

  // Leaving gives another page its turn, and this one tries again.
  const fail = (error) => {
    socket.send(error?.name === "NotAllowedError" || !navigator.mediaDevices ? "refused" : "failed");
    socket.close();
  };
  const send = (samples) => {
    if (socket.readyState !== WebSocket.OPEN || socket.bufferedAmount > MOST_BUFFERED_BYTES) return;
    socket.send(btoa(String.fromCharCode(...new Uint8Array(samples))));
  };
  const release = () => {
    opening?.then((close) => close?.());
    opening = null;
  };
  socket.onmessage = ({ data }) => {
    release();
    if (data === "on") opening = openMicrophone(send, fail).catch(fail);
  };
  socket.onclose = () => {
    release();
    setTimeout(offerMicrophone, RETRY_MS);
  };
}

/** Gives a function that closes it again. */
async function openMicrophone(onSamples, onLost) {
  // A browser that does not know "all" reads it as true. Gain control would raise a crowd to the visitor's level.
  const audio = { channelCount: 1, echoCancellation: "all", noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const [track] = stream.getAudioTracks();
  const context = new AudioContext({ sampleRate: RATE });
  const close = () => {
    track.stop();
    context.close();
  };
  try {
    await context.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
    const options = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    const frames = new AudioWorkletNode(context, "frames", options);
    frames.port.onmessage = ({ data }) => onSamples(data);
    context.createMediaStreamSource(stream).connect(frames);
  } catch (error) {
    close();
    throw error;
  }
  track.onended = onLost;
  return close;
}
