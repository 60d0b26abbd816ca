---Lives, respawning, victory and game over.
local rules = {}

local read = require("volley.options").read

local SEATS = 4

---@param outcome "Victory"|"GameOver"
---@param event string
local function finish(outcome, event)
  if game.outcome == "Playing" then
    game.outcome = outcome
    emit(event)
  end
end

---Ends the game with a victory, unless it is over already, and emits `"victory"`.
function rules.win()
  finish("Victory", "victory")
end

---Ends the game with a defeat, unless it is over already, and emits `"game_over"`.
function rules.lose()
  finish("GameOver", "game_over")
end

---@param seat integer
---@return Entity?
local function player_in(seat)
  for _, each in ipairs(players()) do
    if each.player.seat == seat then
      return each
    end
  end
end

---@class RespawnOptions
---@field place? fun(seat: integer): number, number Returns the x and y at which a player appears. The default is the prefab's position.
---@field delay number? Seconds from a death to the next life. The default is 1.5.
---@field invulnerable number? Seconds of invulnerability after a respawn. The default is 2.5.

---Spawns `prefab` for each player who has joined, and respawns it when it dies. Each death costs
---one of `game.lives`, which all the players share. The game is lost when no lives are left and no
---player is alive. Call it from the stage's `init`.
---@param stage Entity
---@param prefab string
---@param options RespawnOptions?
function rules.keep_players(stage, prefab, options)
  local o = read(options, { place = false, delay = 1.5, invulnerable = 2.5 })
  local place = o.place --[[@as function|false]]
  local function play(seat)
    local is_first = scene.tick <= 1
    while game.lives > 0 and game.outcome ~= "GameOver" do
      local ship = player_in(seat)
      if not ship then
        local at = { player = { seat = seat } }
        if place then
          at.x, at.y = place(seat)
        end
        ship = spawn(prefab, at)
        if ship.health and not is_first then
          ship.health.invulnerable = o.invulnerable
        end
      end
      is_first = false
      wait_until(function()
        return not ship:alive() or not input.joined(seat)
      end)
      if ship:alive() then
        return ship:despawn()
      end
      game.lives = math.max(game.lives - 1, 0)
      wait(o.delay)
    end
    if #players() == 0 then
      rules.lose()
    end
  end
  for seat = 1, SEATS do
    stage:task(function()
      while true do
        wait_until(function()
          return input.joined(seat)
        end)
        play(seat)
        wait(0)
      end
    end)
  end
end

---Waits until nothing with the tag is alive, or for `seconds` at the most.
---@param tag string
---@param seconds number?
function rules.wait_for_clear(tag, seconds)
  -- Counted here, since `scene.tick` runs on while the world is stopped.
  local waited, most = -1, (seconds or math.huge) * scene.tick_rate
  wait_until(function()
    waited = waited + 1
    return count(tag) == 0 or waited >= most
  end)
end

return rules
