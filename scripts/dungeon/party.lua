-- What the heroes share: the camera, their gems and their level. It runs in real time, and it alone
-- sets `game.time_scale`, so that a hit-stop cannot end in the middle of a menu.
local menu = require("volley.menu")
local powers = require("dungeon.powers")
local status = require("dungeon.status")

local SLOW_SECONDS = 0.2

local STYLE = {
  size = 24,
  accent = "#ffd860",
  background = "#15121ff0",
  border = "#6c6888",
  shade = "#06020e90",
  move_sound = "tick",
  confirm_buttons = { "start", "fire", "dash" },
}

local Party = {
  real_time = true,
  defaults = {
    kits = {},
    level = 1,
    gems = 0,
    needs = 8,
    stopped_until = -math.huge,
    is_choosing = false,
  },
}

---@param hero Entity
local function choose_power(hero)
  local seat, items = hero.player.seat, powers.offer(hero)
  if #items == 0 then
    hero.kit.level = hero.kit.level + 1
    return
  end
  play_sound("power")
  local open = menu.open(items, {
    title = (#players() > 1 and "Player " .. seat .. ": level " or "Level ") .. hero.kit.level + 1,
    seat = seat,
    back = false,
    delay = 0.5,
    width = 520,
    style = STYLE,
  })
  -- Not `menu.choose`, which would wait for ever for a player who has left.
  while input.joined(seat) do
    local event, id = menu.update(open)
    if event == "chosen" then
      hero.kit.level = hero.kit.level + 1
      return powers.grant(hero, id)
    end
    menu.draw(open)
    wait(0)
  end
end

---A hero who has a power to pick. One who joined late, or was dead, catches up.
---@param self Entity
---@return Entity?
local function hero_behind(self)
  for _, hero in ipairs(players()) do
    if
      hero.kit.level < self.level
      and input.joined(hero.player.seat)
      and game.outcome == "Playing"
    then
      return hero
    end
  end
end

---@param self Entity
function Party.run(self)
  while true do
    if self.gems >= self.needs then
      self.level, self.gems, self.needs = self.level + 1, self.gems - self.needs, self.needs + 9
    end
    local hero = hero_behind(self)
    self.is_choosing = hero ~= nil
    if hero then
      choose_power(hero)
      self.stopped_until = scene.tick
    else
      wait(0)
    end
  end
end

---@param self Entity
function Party.update(self)
  local since = (scene.tick - self.stopped_until) / scene.tick_rate
  if self.is_choosing or since < 0 then
    game.time_scale = 0
  else
    game.time_scale = since < SLOW_SECONDS and 0.5 or 1
  end

  local heroes, x, y = players(), 0, 0
  for _, hero in ipairs(heroes) do
    x, y = x + hero.x, y + hero.y
  end
  if #heroes > 0 then
    self.x, self.y = x / #heroes, y / #heroes
  end
  status.show(self)
end

---@param self Entity
---@param name string
---@param seconds number
function Party.on_event(self, name, seconds)
  if name == "hit_stop" then
    self.stopped_until = math.max(self.stopped_until, scene.tick + seconds * scene.tick_rate)
  end
end

return Party
