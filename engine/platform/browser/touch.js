// A stick and buttons for a touch screen.

const element = (id) => document.getElementById(id);
/** A finger presses every button within so many radii, so one thumb can hold two. */
const REACH = 1.3;

/** The name of each button's key, by its element. */
let keys = new Map();
let held = new Set();
/** The last event of each finger that came down on the buttons. */
const fingers = new Map();
let send;

/** How far a finger is from an element's centre, in the element's half widths and half heights. */
function offset(finger, target) {
  const { left, top, width, height } = target.getBoundingClientRect();
  return [((finger.clientX - left) / width) * 2 - 1, ((finger.clientY - top) / height) * 2 - 1];
}

/** Calls `follow` with each event of a finger that came down on `target`, and whether it is still down. */
function track(target, follow) {
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    follow(event, true);
  });
  target.addEventListener("pointermove", (event) => {
    if (target.hasPointerCapture(event.pointerId)) follow(event, true);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    target.addEventListener(type, (event) => follow(event, false));
  }
}

function pressButtons() {
  const now = new Set();
  for (const [button, key] of keys) {
    const isDown = [...fingers.values()].some((it) => Math.hypot(...offset(it, button)) < REACH);
    if (button.classList.toggle("down", isDown)) now.add(key);
  }
  for (const key of new Set([...held, ...now])) {
    if (held.has(key) !== now.has(key)) send({ TouchButton: [key, now.has(key)] });
  }
  held = now;
}

export function listenToTouch(sendEvent) {
  send = sendEvent;
  track(element("stick"), (finger, isDown) => {
    // Half of the way to the rim is a full push.
    const [x, y] = isDown ? offset(finger, element("stick")).map((it) => it * 2) : [0, 0];
    const length = Math.max(1, Math.hypot(x, y));
    if (!Number.isFinite(length)) return send({ TouchStick: [0, 0] });
    element("knob").style.translate = `${(x / length) * 60}% ${(y / length) * 60}%`;
    send({ TouchStick: [x / length, y / length] });
  });
  for (const group of ["buttons", "start"]) {
    track(element(group), (finger, isDown) => {
      if (isDown) fingers.set(finger.pointerId, finger);
      else fingers.delete(finger.pointerId);
      pressButtons();
    });
  }
}

/** Each is a `TouchButton`. */
export function showButtons(buttons) {
  keys = new Map();
  ["buttons", "start"].forEach((group) => element(group).replaceChildren());
  for (const { action, label, key } of buttons) {
    const button = Object.assign(document.createElement("div"), { textContent: label });
    element(action === "start" ? "start" : "buttons").append(button);
    keys.set(button, key);
  }
  element("buttons").classList.toggle("many", element("buttons").children.length > 4);
  pressButtons();
}
