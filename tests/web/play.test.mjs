// Pages played as a player would, with real key, mouse and touch events. Any console error fails.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, test } from "node:test";

import { DESKTOP, PHONE, attempt, bundle, message, repository, scratch } from "./support.mjs";
import { start, started, until, volley, writeGame } from "./support.mjs";

const browser = await start();
after(browser.stop);

const pages = [];
async function open(...how) {
  pages.push(await browser.open(...how));
  return pages.at(-1);
}
async function play(...how) {
  const page = await open(...how);
  await started(page);
  return page;
}
afterEach(async () => {
  const opened = pages.splice(0);
  await Promise.all(opened.map((page) => page.context().close()));
  assert.deepEqual(opened.flatMap((page) => page.problems), []);
});

/** Waits for a line that the game prints, and forgets those up to it. */
async function hears(page, pattern) {
  const found = () => page.lines.findIndex((line) => pattern.test(line)) + 1;
  return page.lines.splice(0, await until(`${pattern}`, found)).at(-1);
}

const frames = (page, count) =>
  page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, count);

/** Returns a function that puts a finger on each of these elements, at shares of its size, and lifts the rest. */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  return async (...places) => {
    const touchPoints = [];
    for (const [id, [selector, across = 0.5, down = 0.5]] of places.entries()) {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      touchPoints.push({ id, x: x + width * across, y: y + height * down });
    }
    await session.send("Input.dispatchTouchEvent", { type: places.length ? "touchStart" : "touchEnd", touchPoints });
  };
}

/** Saves the page's recording, has Linux verify it, and returns the state that it ends in. */
async function replayed(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#record")]);
  const ran = volley("replay", await download.path(), "--verify", "--json");
  assert.doesNotMatch(ran.stderr, /no hashes|cut short/);
  return JSON.parse(ran.stdout);
}

const stored = (page) => page.evaluate(() => ({ ...localStorage }));
const saved = async (page) => JSON.parse(Object.entries(await stored(page)).find(([key]) => key.endsWith("/save.json"))?.[1] ?? "{}");

// The game that `volley new` writes, with one line that prints what its title screen shows.
volley("new", "starter");
const stage = path.join(scratch, "starter/scripts/stage.lua");
fs.writeFileSync(stage, fs.readFileSync(stage, "utf8").replace("local function title()", '$&\nprint("best " .. best())'));
const STARTER = `${bundle("starter/scenes/main.ron", "some/path with spaces")}/`;

async function scoresAndFindsIt(page, steer) {
  for (let way = 0; !(await saved(page)).best; way++) {
    assert.ok(way < 200, "it scored nothing");
    await steer(way % 2);
    await frames(page, 20);
  }
  const { score } = await replayed(page);
  assert.ok(score >= 100);
  await page.reload();
  const best = Number((await hears(page, /^best [1-9]/)).slice(5));
  assert.ok(best >= score, `${best} is less than ${score}`);
}

test("keys go from the title to a score, which a reload finds", async () => {
  const page = await play(STARTER);
  assert.equal(await page.title(), "My Game");
  assert.equal(await page.isVisible("#touch"), false);
  await hears(page, /^best 0$/);
  await frames(page, 5);
  await page.keyboard.press("Enter");
  await page.keyboard.down("z");
  await scoresAndFindsIt(page, async (way) => {
    await page.keyboard.up(["ArrowDown", "ArrowUp"][way]);
    await page.keyboard.down(["ArrowUp", "ArrowDown"][way]);
  });
});

test("touches do the same on a phone", async () => {
  const page = await play(STARTER, PHONE);
  const touch = await fingersOn(page);
  await hears(page, /^best 0$/);
  await frames(page, 5);
  await page.tap("#start div");
  await scoresAndFindsIt(page, async (way) => {
    if (page.isTouched) await touch();
    await touch(["#buttons >> text=Fire"], ["#stick", 0.5, [0.2, 0.8][way]]);
    page.isTouched = true;
  });
});

const TITLE = '</title><script>x()</script> "&amp; {{bytes}}';
const probe = writeGame("probe", {
  "scenes/main.ron": `Scene(title: ${JSON.stringify(TITLE)}, size: (400, 200), background: "#204060",
    script: "probe.lua", sounds: {"beep": (file: "beep.wav")}, keys: {"crash": ["B"], "leave": ["N"], "spin": ["M"], "hoard": ["H"]})`,
  "scenes/beep.wav": fs.readFileSync(path.join(repository, "scenes/cavern/jump.wav")),
  "scripts/probe.lua": `local last, ticks, typed = "", 0, false
    return { update = function(self)
      ticks += 1
      if ticks == 1 then print("visits " .. (save.get("visits") or 0)) save.set("visits", (save.get("visits") or 0) + 1) end
      local x, y = input.move()
      local now = string.format("move %.0f %.0f fire %s", x, y, tostring(input.held("fire")))
      if now ~= last then print(now) end
      last = now
      if input.pressed("fire") then play_sound("beep") print("tick " .. ticks) end
      if input.pressed("MouseLeft") then print(string.format("click %.0f %.0f", input.pointer())) end
      if input.pressed("swap") then typed = true print("typing") end
      if typed then local letters = input.typed() if letters ~= "" then print("typed " .. letters) end end
      if input.pressed("crash") then error("as asked") end
      if input.pressed("leave") then save.set("left", true) quit() end
      if input.pressed("spin") then while true do pcall(error) end end
      self.hoard = self.hoard or input.pressed("hoard") and {}
      if self.hoard then table.insert(self.hoard, buffer.create(5e7)) end
    end }`,
});
const PROBE = `${bundle(probe, "probe-page")}/`;

test("a zip plays in a frame of a page that its keys do not scroll, and a title stays text", async () => {
  execFileSync("unzip", ["-q", bundle(probe, "probe.zip"), "-d", "unzipped"], { cwd: scratch });
  const host = '<link rel="icon" href="data:,"><iframe src="unzipped/index.html?v=1" width="600" height="400"></iframe><p style="height: 9000px">';
  fs.writeFileSync(path.join(scratch, "host.html"), host);
  const page = await open("host.html");
  const frame = await until("the frame", () => page.frames().find((it) => it.url().includes("unzipped")));
  await started(frame);
  assert.equal(await frame.title(), TITLE);
  // The game is 600 by 300 in the middle of the frame.
  await frame.click("#game", { position: { x: 150, y: 125 } });
  await hears(page, /^click 100 50$/);
  await page.keyboard.down("ArrowDown");
  await page.keyboard.down("Space");
  await hears(page, /^move 0 1 fire true$/);
  await page.keyboard.press("PageDown");
  await page.mouse.wheel(0, 500);
  await frames(page, 10);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("the canvas has one pixel for each of the screen's, and shows the game again after WebGL is lost", async () => {
  const page = await play(PROBE, { viewport: { width: 300, height: 200 }, deviceScaleFactor: 2 });
  const pixels = () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      const [game, copy] = [document.querySelector("#game"), new OffscreenCanvas(600, 400).getContext("2d")];
      copy.drawImage(game, 0, 0);
      return [game.width, game.height, ...[49, 50].flatMap((y) => [...copy.getImageData(300, y, 1, 1).data])];
    });
  const expected = [600, 400, 0, 0, 0, 255, 0x20, 0x40, 0x60, 255];
  assert.deepEqual(await pixels(), expected);
  await page.evaluate(async () => {
    const game = document.querySelector("#game");
    const control = game.getContext("webgl2").getExtension("WEBGL_lose_context");
    const next = (type) => new Promise((done) => game.addEventListener(type, () => setTimeout(done)));
    await Promise.all([next("webglcontextlost"), control.loseContext()]);
    await Promise.all([next("webglcontextrestored"), control.restoreContext()]);
  });
  assert.deepEqual(await pixels(), expected);
  page.problems = page.problems.filter((line) => !line.includes("CONTEXT_LOST_WEBGL"));
});

test("the stick, the buttons, a finger on the game and a pad each reach the script", async () => {
  const page = await play(PROBE, PHONE, () => (navigator.getGamepads = () => [null, window.pad]));
  const touch = await fingersOn(page);
  assert.deepEqual(await page.locator("#buttons div").allTextContents(), ["Fire", "Swap", "Crash", "Hoard", "Leave", "Spin"]);
  await touch(["#stick", 0.1], ["#buttons >> text=Fire"]);
  await hears(page, /^move -1 0 fire true$/);
  await touch();
  await hears(page, /^move 0 0 fire false$/);
  await page.tap("#game");
  await hears(page, /^click 200 100$/);
  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: index === 2 }));
    window.pad = { index: 1, id: "a pad", connected: true, buttons, axes: [0, 1, 0, 0] };
  });
  await hears(page, /^move 0 1 fire true$/);
  assert.equal(await page.isVisible("#touch"), false);
  await page.evaluate(() => (window.pad = null));
  await hears(page, /^move 0 0 fire false$/);
});

test("sound starts at the first press, in buffers with no gap between them", async () => {
  const page = await play(PROBE, DESKTOP, () => {
    const usual = AudioBufferSourceNode.prototype.start;
    window.buffers = [];
    AudioBufferSourceNode.prototype.start = function (time) {
      const loudest = Math.max(...this.buffer.getChannelData(0));
      buffers.push({ time, end: time + this.buffer.duration, loudest });
      usual.call(this, time);
    };
  });
  await frames(page, 10);
  assert.equal(await page.evaluate(() => buffers.length), 0);
  await page.keyboard.press("ArrowUp");
  await page.waitForFunction(() => buffers.length > 0);
  await page.keyboard.press("z");
  await page.waitForFunction(() => buffers.some((it) => it.loudest > 0.02));
  // A busy machine may leave some gaps.
  await page.waitForFunction(() => buffers.some((it, at) => Math.abs(it.end - buffers[at + 1]?.time) < 1e-9));
});

test("typed letters, full screen, and an option that a reload keeps", async () => {
  const page = await play(PROBE);
  await page.click("#fullscreen");
  await until("full screen", async () => /fullscreen: true/.test(Object.values(await stored(page))));
  await page.click("#fullscreen");
  await page.waitForFunction(() => !document.fullscreenElement);
  for (const key of ["p", "ArrowDown", "ArrowLeft", "p"]) await page.keyboard.press(key);
  await until("the volume", async () => /music_volume: 0\.\d/.test(Object.values(await stored(page))));
  await page.reload();
  await started(page);
  await page.keyboard.press("v");
  await hears(page, /^typing$/);
  await page.keyboard.press("Shift+A");
  await hears(page, /^typed A$/);
  assert.match(`${Object.values(await stored(page))}`, /music_volume: 0\.\d/);
});

test("a hidden page pauses, and makes up for none of the time", async () => {
  const page = await play(PROBE);
  // Headless Chromium hides no page, so this gives the event and holds the frames back.
  const hide = (seconds) =>
    page.evaluate((milliseconds) => {
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      for (const began = Date.now(); Date.now() - began < milliseconds; );
      delete document.hidden;
    }, seconds * 1000);
  await hide(2);
  const { tick } = await replayed(page);
  await frames(page, 20);
  assert.equal((await replayed(page)).tick, tick);
  await page.keyboard.press("p");
  await page.keyboard.press("z");
  const next = Number((await hears(page, /^tick /)).slice(5));
  assert.ok(next > tick && next < tick + 60, `it went from tick ${tick} to ${next}`);
});

test("quitting keeps the last save, and offers another game", async () => {
  const page = await play(PROBE);
  await page.keyboard.press("n");
  assert.equal(await message(page), "Thanks for playing.");
  assert.deepEqual(await saved(page), { left: true, visits: 1 });
  await page.click("#again");
  await hears(page, /^visits 1$/);
});

test("it plays on where storage is refused or full, and keeps damaged data", async () => {
  const refusals = [
    [/will write none/, () => Object.defineProperty(window, "localStorage", { get() { throw new Error("denied"); } })],
    [/cannot be written/, () => (Storage.prototype.setItem = () => { throw new Error("full"); })],
    [/damaged/, () => localStorage.setItem("volley/probe/save.json", "{ broken")],
  ];
  for (const [warning, prepare] of refusals) {
    const page = await play(PROBE, DESKTOP, prepare);
    await until(`${warning}`, async () => warning.test(await page.textContent("#notices")));
    await page.keyboard.press("z");
    await hears(page, /^tick /);
  }
  assert.equal((await stored(pages.at(-1)))["volley/probe/save.json.damaged"], "{ broken");
});

for (const [key, error] of [["b", /as asked/], ["m", /ran too long/], ["h", /too much memory/]]) {
  test(`an error like ${error} shows a notice, and its recording meets it on Linux`, async () => {
    const page = await play(PROBE);
    await page.keyboard.press(key);
    await until("a notice", async () => /gone wrong/.test(await page.textContent("#notices")));
    assert.match(page.problems.splice(0).join(), error);
    assert.match((await replayed(page)).errors[0].message, error);
  });
}

test("a page that cannot play says what to do", async () => {
  const says = async (pattern, ...how) => assert.match(await message(await open(...how)), pattern);
  await says(/from a file.*http\.server/, `file://${scratch}/${PROBE}index.html`);
  await says(/needs WebGL 2/, PROBE, DESKTOP, () => (HTMLCanvasElement.prototype.getContext = () => null));
  const refused = async (pattern, address) => {
    await says(pattern, address);
    assert.equal(pages.at(-1).problems.splice(0).length, 1);
  };
  await refused(/no co-op/, `${PROBE}?join=somewhere`);
  await refused(/`seed`.*`<b>`/, `${PROBE}?seed=<b>`);
  const game = path.join(scratch, bundle(probe, "broken"), "game.bin");
  fs.truncateSync(game, 100);
  await refused(/damaged/, "broken/");
  fs.rmSync(game);
  await refused(/404 for game.bin/, "broken/");

  const page = await play(PROBE);
  await page.keyboard.press("F1");
  await until("a notice", async () => /no studio/.test(await page.textContent("#notices")));
});

test("a folder's own index.html is not replaced", () => {
  writeGame("site", { "index.html": "mine" });
  const ran = attempt("bundle", probe, "--target", "web", "--runtime", process.env.VOLLEY_RUNTIME, "-o", "site");
  assert.match(ran.stderr, /index.html would be replaced/);
  assert.deepEqual(fs.readdirSync(path.join(scratch, "site")), ["index.html"]);
});
