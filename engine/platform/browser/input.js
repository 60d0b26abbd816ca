// The keyboard, the mouse and pads.

import * as sound from "./sound.js";

/** These stay the browser's. */
const BROWSER_KEYS = ["F5", "F11", "F12"];
/** These would scroll or leave the page, even with Control or Alt held as a game's button. */
const MOVING_KEYS = /^(Arrow|Space)/;
/** `PointerEvent.buttons` has a bit for each of the engine's `MOUSE_BUTTONS`, in the same order. */
const MOUSE_BUTTONS = [0, 1, 2];

/** Shows the touch controls or hides them, by what the player last used. */
const useTouch = (isUsed) => document.body.classList.toggle("touch", isUsed);

export function listen(canvas, send) {
  useTouch(matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => event.pointerType === "touch" && useTouch(true));
  for (const press of ["keydown", "pointerdown", "pointerup", "touchend"]) {
    addEventListener(press, sound.start);
  }
  addEventListener("blur", () => send("Blurred"));
  listenToKeys(send);
  listenToPointer(canvas, send);
}

function listenToKeys(send) {
  addEventListener("keydown", (event) => {
    const isOnTool = event.target instanceof HTMLButtonElement;
    const leavesGame = event.code === "Tab" && event.shiftKey;
    if (isOnTool || leavesGame || event.metaKey || BROWSER_KEYS.includes(event.code)) return;
    const isShortcut = event.ctrlKey !== event.altKey;
    if (!isShortcut || MOVING_KEYS.test(event.code)) event.preventDefault();
    useTouch(false);
    if (!event.repeat) send({ Key: [event.code, true] });
    if (event.key === "Backspace") send({ Letters: "\b" });
    else if (!isShortcut && [...event.key].length === 1) send({ Letters: event.key });
  });
  addEventListener("keyup", (event) => send({ Key: [event.code, false] }));
}

/** A finger on the game is the mouse too. */
function listenToPointer(canvas, send) {
  let [pointer, held] = [null, 0];
  const follow = (event) => {
    if (event.type === "pointerdown") {
      pointer = event.pointerId;
      canvas.setPointerCapture(pointer);
      canvas.focus({ preventScroll: true });
    } else if (held && event.pointerId !== pointer) {
      return;
    }
    const scale = canvas.width / Math.max(canvas.clientWidth, 1);
    const place = [event.offsetX * scale, event.offsetY * scale];
    send({ Pointer: place });
    for (const button of MOUSE_BUTTONS.filter((bit) => (held ^ event.buttons) & (1 << bit))) {
      send({ Click: [button, ...place, Boolean(event.buttons & (1 << button))] });
    }
    held = event.buttons;
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    canvas.addEventListener(type, follow);
  }
  const turnWheel = (event) => {
    event.preventDefault();
    if (event.deltaY) send({ Wheel: event.deltaY > 0 });
  };
  canvas.addEventListener("wheel", turnWheel, { passive: false });
  for (const target of [canvas, document.getElementById("touch")]) {
    target.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}

/** Each is a `PadState`. */
export function readPads() {
  let pads = [];
  try {
    pads = [...navigator.getGamepads()].filter((pad) => pad?.connected);
  } catch {
    // A page that is not secure, or a frame that is not allowed them, has none.
  }
  return pads.map((pad) => {
    const buttons = pad.buttons.map((button) => button.pressed);
    if (buttons.includes(true)) {
      useTouch(false);
      sound.start();
    }
    return { id: pad.index, name: pad.id, buttons, axes: pad.axes };
  });
}
