-- Five waves climb out of the pits, and then the gate opens on the lich.
local rules = require("volley.rules")
local screens = require("common.screens")
local walls = require("dungeon.walls")

local HELP =
  "WASD runs  ·  The mouse aims and shoots  ·  Space dashes  ·  Player 2: arrows, IJKL and U"
local WAVE_SECONDS, MOST_MONSTERS = 26, 300

---Returns one of the four nearest pits, leaving out any that a hero stands close to.
---@return Entity?
local function choose_pit()
  local party, pits = assert(find("party"), "there is no party"), {}
  for _, pit in ipairs(find_near(party.x, party.y, math.huge, { tag = "pit" })) do
    if #pits < 4 and #find_near(pit.x, pit.y, 260, { tag = "hero" }) == 0 then
      table.insert(pits, pit)
    end
  end
  return pits[math.random(math.max(#pits, 1))]
end

---@class Pack
---@field prefab string
---@field size integer For one hero. Each other hero adds half as many.
---@field every number Seconds from one pack to the next.

---Starts a task for each pack, which sends it again and again.
---@param stage Entity
---@param packs Pack[]
---@return Task[]
local function send_packs(stage, packs)
  local tasks = {}
  for index, pack in ipairs(packs) do
    tasks[index] = stage:task(function()
      while game.outcome == "Playing" do
        local pit = choose_pit()
        for _ = 1, math.min(pack.size * (#players() + 1) / 2, MOST_MONSTERS - count("monster")) do
          if pit then
            spawn(pack.prefab, { x = pit.x + math.random(-8, 8), y = pit.y + math.random(-8, 8) })
            play_effect("rise", { x = pit.x, y = pit.y })
          end
        end
        wait(pack.every)
      end
    end)
  end
  return tasks
end

---@param words string
local function announce(words)
  hud.text("wave", words, { anchor = "Top", y = 10, size = 22, tint = "#ffd860" })
  hud.text("news", words, { anchor = "Center", y = 130, size = 36, tint = "#ffd860", seconds = 2 })
end

---@param name string
---@param words string
---@param packs Pack[]
---@return Phase
local function wave(name, words, packs)
  local function run(self)
    announce(words)
    local tasks = send_packs(self, packs)
    wait(WAVE_SECONDS)
    for _, task in ipairs(tasks) do
      task:cancel()
    end
    rules.wait_for_clear("monster", 10)
    for _, gem in ipairs(find_all("gem")) do
      gem.pickup.magnet = scene.width
    end
    wait(game.outcome == "Playing" and 1.5 or math.huge)
  end
  return { name = name, run = run }
end

---@param prefab string
---@param size integer
---@param every number
---@return Pack
local function pack(prefab, size, every)
  return { prefab = prefab, size = size, every = every }
end

---@param self Entity
local function boss(self)
  announce("The Barrow King")
  play_sound("alarm")
  local throne = assert(find("throne"), "the map has no marker named throne")
  local lich = spawn("lich", { name = "boss", x = throne.x, y = throne.y })
  walls.open_gate()
  send_packs(self, { pack("skeleton", 14, 1.6), pack("hound", 1, 6) })
  wait_until(function()
    return not lich:alive()
  end)
  rules.win()
  for _, other in ipairs(find_all("monster")) do
    damage(other, other.health.max)
  end
end

local Stage = {
  phases = {
    screens.title("BARROWLIGHT", HELP, "#ffd860"),
    wave("skeletons", "I · The dead wake", { pack("skeleton", 5, 1.6) }),
    wave("hounds", "II · Watch your back", { pack("skeleton", 8, 1.6), pack("hound", 2, 5) }),
    wave(
      "archers",
      "III · Take cover",
      { pack("skeleton", 11, 1.5), pack("archer", 2, 4), pack("bat", 8, 9) }
    ),
    wave(
      "ogres",
      "IV · Heavy steps",
      { pack("skeleton", 16, 1.4), pack("ogre", 1, 7), pack("hound", 2, 6) }
    ),
    wave("horde", "V · All of them", {
      pack("skeleton", 24, 1.1),
      pack("bat", 12, 7),
      pack("archer", 2, 5),
      pack("hound", 3, 7),
      pack("ogre", 1, 10),
    }),
    { name = "boss", run = boss },
  },
}

---@param self Entity
function Stage.init(self)
  local party, start =
    assert(find("party"), "there is no party"),
    assert(find("start"), "the map has no marker named start")
  party.x, party.y = start.x, start.y
  rules.keep_players(self, "hero", {
    place = function()
      local beside = players()[1] or start
      return beside.x, beside.y
    end,
  })
  screens.ending(self)
end

function Stage.update()
  if game.score > (save.get("best") or 0) then
    save.set("best", game.score)
  end
end

return Stage
