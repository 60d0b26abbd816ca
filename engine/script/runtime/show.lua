-- Effects, sounds and the HUD.

local check = require("runtime.check")
local host = require("host")
local hot = require("runtime.hot")
local state = require("runtime.state")

local show = {}

---The code that placed each lasting HUD item.
---@type table<string, { scope: Scope|false, script: Script, tick: integer }>
local placers = {}

---@param key string
---@param options table?
local function note_placer(key, options)
  local placer = placers[key]
  if options and options.seconds then
    placers[key] = nil
  elseif not placer then
    placers[key] = { scope = state.scope, script = state.script, tick = state.tick }
  elseif options or placer.scope == state.scope then
    placer.scope, placer.script, placer.tick = state.scope, state.script, state.tick
  end
end

---@param key string
local function remove(key)
  host.hud_remove(key)
  placers[key] = nil
end

---Removes what saved code is about to place again, in case it no longer does: the items of a
---`run` or phase that starts over, and those that were placed on the last tick, as by `update`.
---@param scripts table<Script, true>
---@param undone table<Scope, boolean>
function show.undo(scripts, undone)
  for key, placer in next, placers do
    local is_updated = not placer.scope and scripts[placer.script] and placer.tick >= state.tick - 1
    if is_updated or undone[placer.scope] then
      remove(key)
    end
  end
end

---@param name string
---@param bound function
---@return function
local function while_acting(name, bound)
  return function(...)
    check.acting(name)
    bound(...)
  end
end

show.api = {
  play_sound = while_acting("play_sound", host.play_sound),
  play_music = while_acting("play_music", host.play_music),
  shake_screen = while_acting("shake_screen", host.shake_screen),
  play_effect = function(name, options)
    local record = check.acting("play_effect")
    local x, y = hot.locate(record.entity, "play_effect")
    host.play_effect(name, options, record.id, x, y)
  end,
  hud = check.namespace("hud", {
    text = while_acting("hud.text", function(key, text, options)
      host.hud_text(key, type(text) == "number" and tostring(text) or text, options)
      note_placer(key, options)
    end),
    bar = while_acting("hud.bar", function(key, share, options)
      host.hud_bar(key, share, options)
      note_placer(key, options)
    end),
    remove = while_acting("hud.remove", remove),
    clear = while_acting("hud.clear", function()
      host.hud_clear()
      table.clear(placers)
    end),
  }),
}

return show
