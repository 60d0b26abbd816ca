// A page plays every game as Linux does: the same states, and the same lines printed.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { bundle, message, repository, start, volley, writeGame } from "./support.mjs";

const { open, stop } = await start();
after(stop);

const linesOf = (text) => text.split("\n").filter(Boolean);

async function compare(scene, ticks, every) {
  const ours = volley("sim", scene, "--autopilot", "--ticks", `${ticks}`, "--every", `${every}`, "--no-entities");
  const page = await open(`${bundle(scene, "page")}/?autopilot&ticks=${ticks}&every=${every}`);
  assert.match(await message(page), /The run has ended/);
  await page.context().close();
  assert.deepEqual(page.problems, []);
  assert.deepEqual(page.lines.filter(Boolean), linesOf(ours.stderr));
  const states = linesOf(ours.stdout);
  assert.equal(states.length, ticks / every);
  states.forEach((state, index) => assert.equal(page.results[index], state));
}

for (const name of fs.readdirSync(path.join(repository, "scenes")).filter((it) => it.endsWith(".ron"))) {
  test(`the sample ${name}`, () => compare(path.join(repository, "scenes", name), 3000, 10));
}

for (const game of fs.readdirSync(path.join(repository, "tests/targets")).filter((it) => !it.includes("."))) {
  test(`tests/targets/${game}`, () => compare(path.join(repository, "tests/targets", game, "scenes/main.ron"), 120, 1));
}

test("the order of pairs, though objects are smaller and are collected on other ticks", () => {
  const script = `return { run = function()
    local set = {}
    for tick = 1, 600 do
      for count = 1, 400 do local _ = { tick, "junk" .. tick * 1000 + count, function() return count end } end
      for _ = 1, 8 do
        local key = "key" .. math.random(50)
        set[key] = not set[key] or nil
      end
      local keys = {}
      for key in pairs(set) do table.insert(keys, key) end
      print(table.concat(keys))
      wait(0)
    end
  end }`;
  return compare(writeGame("order", { "scenes/main.ron": 'Scene(script: "a.lua")', "scripts/a.lua": script }), 600, 100);
});
