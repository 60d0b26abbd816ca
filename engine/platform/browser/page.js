// Fetches the runtime and the game, gives the runtime a turn for each frame, and does for it what
// only JavaScript can.

import { listen, readPads } from "./input.js";
import * as sound from "./sound.js";
import { listenToTouch, showButtons } from "./touch.js";
import createRuntime from "./volley.js";

const element = (id) => document.getElementById(id);
const canvas = element("game");

/** Each is a `PageEvent`. */
const events = [];
const send = (event) => events.push(event);
/** Runs one frame. It is null until the game has started, and once it has ended. */
let turn = null;
let game = null;
let hasGraphics = true;
let isEnteringFullscreen = false;
let exactSize = [0, 0];

function end(message) {
  turn = null;
  element("progress").hidden = true;
  element("message").textContent ||= message;
  element("cover").hidden = false;
}

function takeTurn() {
  try {
    turn?.();
  } catch (error) {
    console.error(error);
    end(`The game has stopped. ${error.message ?? ""}`);
    element("again").hidden = false;
  }
}

function onFrame() {
  if (hasGraphics) takeTurn();
  if (turn) {
    element("cover").hidden = true;
    requestAnimationFrame(onFrame);
  }
}

/** One of the canvas's pixels to each of the screen's, so that the browser scales nothing. */
function fitCanvas() {
  const size = [canvas.clientWidth, canvas.clientHeight].map((side, axis) => {
    const pixels = side * devicePixelRatio;
    return Math.abs(exactSize[axis] - pixels) < devicePixelRatio ? exactSize[axis] : Math.round(pixels);
  });
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  return size;
}

async function setFullscreen(isWanted) {
  isEnteringFullscreen = isWanted;
  try {
    await (isWanted ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    // The next frame tells the game that nothing has changed.
  }
  isEnteringFullscreen = false;
}

/** What `browser::call` reaches. Each is given a text and some bytes. */
const services = {
  game() {
    const bytes = game;
    game = null;
    return bytes;
  },
  flag: (name) => new URLSearchParams(location.search).get(name),
  frame: () =>
    JSON.stringify({
      now: performance.now() / 1000,
      size: fitCanvas(),
      is_fullscreen: isEnteringFullscreen || Boolean(document.fullscreenElement),
      sound: sound.wanted(),
      pads: readPads(),
      events: events.splice(0),
    }),
  play: (_, bytes) => sound.play(new Float32Array(bytes.buffer)),
  load: (key) => localStorage.getItem(key),
  store: (key, bytes) => localStorage.setItem(key, new TextDecoder().decode(bytes)),
  download(name, bytes) {
    const link = document.createElement("a");
    [link.href, link.download] = [URL.createObjectURL(new Blob([bytes])), name];
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  },
  fullscreen: (json) => setFullscreen(JSON.parse(json)),
  buttons: (json) => showButtons(JSON.parse(json)),
  notices(json) {
    const line = (text) => Object.assign(document.createElement("p"), { textContent: text });
    element("notices").replaceChildren(...JSON.parse(json).map(line));
  },
  fail: (json) => end(JSON.parse(json)),
  close() {
    end("Thanks for playing.");
    element("again").hidden = false;
  },
};

function listenToPage() {
  listen(canvas, send);
  listenToTouch(send);
  const leave = () => {
    events.push("Blurred", "Hidden");
    takeTurn();
  };
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    hasGraphics = false;
  });
  canvas.addEventListener("webglcontextrestored", () => {
    hasGraphics = true;
    send("GraphicsRestored");
  });
  new ResizeObserver(([{ devicePixelContentBoxSize: box }]) => {
    if (box) exactSize = [box[0].inlineSize, box[0].blockSize];
  }).observe(canvas);

  element("pause").onclick = () => send("Pause");
  element("record").onclick = () => send("SaveRecording");
  element("fullscreen").onclick = () => setFullscreen(!document.fullscreenElement);
  element("fullscreen").hidden = !document.fullscreenEnabled;
  element("tools").addEventListener("click", () => canvas.focus({ preventScroll: true }));
  canvas.focus({ preventScroll: true });
}

/** The bar goes by sizes that `volley bundle` wrote down, since a server may compress the files. */
async function download(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}.`);
  const count = (chunk, stream) => {
    element("progress").value += chunk.length / Number(document.body.dataset.bytes);
    stream.enqueue(chunk);
  };
  const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
  return new Uint8Array(await new Response(counted).arrayBuffer());
}

element("again").onclick = () => location.reload();
const [wasmBinary, bundle] = await Promise.all(["volley.wasm", "game.bin"].map(download));
game = bundle;
if (!WebAssembly.validate(wasmBinary)) {
  throw new Error("Either this browser is too old for it, or volley.wasm is damaged.");
}
await createRuntime({
  wasmBinary,
  canvas,
  services,
  print: (line) => console.log(line),
  printErr: (line) => console[line.startsWith("error: ") ? "error" : "info"](line),
  onTurn: (given) => (turn = given),
});
if (turn) {
  listenToPage();
  requestAnimationFrame(onFrame);
} else {
  end("The run has ended. Its results are in the browser’s console.");
}
