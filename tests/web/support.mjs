// Bundles games, serves them on loopback, and opens them in Chromium. `.ci/web` sets the variables.

import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "volley-web-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

export const DESKTOP = { viewport: { width: 960, height: 540 } };
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FLAGS = "--disable-quic --enable-unsafe-swiftshader --use-angle=swiftshader --disable-gpu-compositing";

/** Runs Linux's volley in the scratch folder. */
export const attempt = (...words) =>
  spawnSync(process.env.VOLLEY, words, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28 });

export function volley(...words) {
  const ran = attempt(...words);
  if (ran.status !== 0) throw new Error(`volley ${words.join(" ")}:\n${ran.stdout}${ran.stderr}`);
  return ran;
}

/** Writes a game into the scratch folder, and returns its scene. */
export function writeGame(name, files) {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(scratch, name, file)), { recursive: true });
    fs.writeFileSync(path.join(scratch, name, file), text);
  }
  return path.join(scratch, name, "scenes/main.ron");
}

/** Returns `output`, which is also its address on the server. */
export function bundle(scene, output) {
  volley("bundle", scene, "--target", "web", "--runtime", process.env.VOLLEY_RUNTIME, "-o", output);
  return output;
}

/** Waits until `look` gives something true, and returns that. */
export async function until(what, look, seconds = 120) {
  for (const began = Date.now(); Date.now() - began < seconds * 1000; ) {
    const found = await look();
    if (found) return found;
    await new Promise((wake) => setTimeout(wake, 30));
  }
  throw new Error(`waited in vain for ${what}`);
}

/** A server of the scratch folder that sends no header but the type, and a browser. */
export async function start() {
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const file = path.join(scratch, decodeURIComponent(pathname.replace(/\/$/, "/index.html")));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" });
    fs.createReadStream(file).pipe(response);
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS.split(" ") });

  /** `page.lines` is what it has printed, and `page.problems` its errors and its requests elsewhere. */
  async function open(address, device = DESKTOP, prepare = () => {}) {
    const context = await browser.newContext(device);
    const page = Object.assign(await context.newPage(), { lines: [], results: [], problems: [] });
    page.setDefaultTimeout(120_000);
    page.on("console", (message) => {
      const list = { error: page.problems, info: page.lines, log: page.results }[message.type()];
      list?.push(message.text());
      if (message.text().includes("WebGL: ") || message.text().includes("GL_INVALID")) page.problems.push(message.text());
    });
    page.on("pageerror", (error) => page.problems.push(error.stack ?? String(error)));
    page.on("request", (request) => {
      const isOurs = request.url().startsWith(origin) || /^(blob|file|data):/.test(request.url());
      if (!isOurs) page.problems.push(`it asked for ${request.url()}`);
    });
    await page.addInitScript(prepare);
    await page.goto(new URL(address, origin).href, { waitUntil: "commit" });
    return page;
  }
  return { open, stop: () => browser.close().then(() => server.close()) };
}

/** What the page says in place of the game. */
export const message = (page) => until("a message", () => page.textContent("#message"), 600);

/** Waits until the game's first frame is up. */
export async function started(frame) {
  await frame.waitForFunction(
    () => document.querySelector("#cover")?.hidden || document.querySelector("#message")?.textContent,
  );
  const refusal = await frame.textContent("#message");
  if (refusal) throw new Error(refusal);
}
