// The web runtime's size, its start, and each load beside Linux on one thread: `.ci/web --bench VOLLEY`.

import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";

import { DESKTOP, bundle, message, repository, start, started, writeGame } from "./support.mjs";

const [WARM_UP, TICKS, RUNS] = [400, 600, 3];
const { open, stop } = await start();

const row = (what, figure, target, isMet) =>
  console.log(`  ${what.padEnd(40)} ${figure.padEnd(58)} ${isMet ? "meets " : "MISSES"} ${target}`);
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
const mean = (values) => values.reduce((sum, it) => sum + it) / values.length;

function size() {
  const folder = process.env.VOLLEY_RUNTIME;
  const files = fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name)));
  const [whole, zipped] = [(it) => it, (it) => gzipSync(it, { level: 9 })].map(
    (pack) => files.reduce((sum, file) => sum + pack(file).length, 0) / 1e6,
  );
  row("the runtime, gzipped", `${zipped.toFixed(2)} MB, of ${whole.toFixed(2)}`, "2.5 MB", zipped < 2.5);
}

/** Each start has a new profile, so nothing is compiled already. */
async function title() {
  const address = `${bundle(path.join(repository, "scenes/spellcards/title.ron"), "title")}/`;
  const times = [];
  for (let run = 0; run < 5; run++) {
    const page = await open(address, DESKTOP, () => {
      const look = () => {
        if (!document.querySelector("#cover")?.hidden) return requestAnimationFrame(look);
        // Reading a pixel waits until the frame has been painted.
        const gl = document.querySelector("#game").getContext("webgl2");
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        const arrived = Math.max(...performance.getEntriesByType("resource").filter((it) => it.initiatorType === "fetch").map((it) => it.responseEnd));
        window.taken = performance.now() - arrived;
      };
      look();
    });
    await started(page);
    times.push(await (await page.waitForFunction(() => window.taken)).jsonValue());
    await page.context().close();
  }
  const [median, slowest] = [0.5, 1].map((share) => quantile(times, share));
  row("from its files to spellcards' title", `${median.toFixed(0)} ms, slowest ${slowest.toFixed(0)}`, "2000 ms", slowest < 2000);
}

/** The load, with a script that prints on each tick. The times of those lines are the measure. */
function loadOf(name) {
  const folder = path.join(repository, "tests/benches/workloads");
  const read = (file) => fs.readFileSync(path.join(folder, file), "utf8");
  const scripts = fs.readdirSync(folder).filter((it) => it.endsWith(".lua")).map((it) => [`scripts/${it}`, read(it)]);
  const scene = read("scene.ron").replace("WORKLOAD", name).replace("SCALE", "1");
  return writeGame(name, {
    ...Object.fromEntries(scripts),
    "scripts/clock.lua": 'return { run = function() while true do print("tick") wait(0) end end }',
    "scenes/main.ron": scene.replace("Scene(", 'Scene(script: "clock.lua",'),
  });
}

function tickTimes(stamps) {
  if (stamps.length < WARM_UP + TICKS) throw new Error(`only ${stamps.length} ticks ran`);
  return stamps.slice(WARM_UP).map((stamp, index) => stamp - stamps[WARM_UP + index - 1]);
}

async function natively(scene) {
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const child = spawn(process.env.VOLLEY, ["sim", scene, "--ticks", `${WARM_UP + TICKS}`], { env });
  const stamps = [];
  for await (const line of createInterface(child.stderr)) if (line === "tick") stamps.push(performance.now());
  return tickTimes(stamps);
}

async function inBrowser(address) {
  const page = await open(`${address}/?ticks=${WARM_UP + TICKS}`, DESKTOP, () => {
    window.stamps = [];
    console.info = () => stamps.push(performance.now());
  });
  await message(page);
  const stamps = await page.evaluate(() => window.stamps);
  await page.context().close();
  if (page.problems.length) throw new Error(page.problems.join("\n"));
  return tickTimes(stamps);
}

async function load(name) {
  const [scene, runs] = [loadOf(name), [[], []]];
  for (let run = 0; run < RUNS; run++) {
    runs[0].push(await natively(scene));
    runs[1].push(await inBrowser(bundle(scene, "load")));
  }
  const [native, web] = runs.map((each) => each.toSorted((a, b) => mean(a) - mean(b))[0]);
  const [ratio, slow] = [mean(web) / mean(native), quantile(web, 0.99)];
  const figure = `${ratio.toFixed(2)}×: ${mean(web).toFixed(2)} ms against ${mean(native).toFixed(2)}; 99th percentile ${slow.toFixed(1)} ms`;
  row(`${name}, over Linux on one thread`, figure, "2.5×, 16.7 ms", ratio <= 2.5 && slow < 1000 / 60);
}

size();
await title();
for (const name of ["curtain", "swarm", "tasks", "weave"]) await load(name);
await stop();
