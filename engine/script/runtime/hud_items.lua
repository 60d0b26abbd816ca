-- Which code placed each item of the HUD, so that a save can take it back.

local host = require("host")
local state = require("runtime.state")

local hud_items = {}

---The code that placed each lasting HUD item.
---@type table<string, { scope: Scope|false, script: Script, tick: integer }>
local placers = {}

---@param key string
---@param options table?
function hud_items.note_placer(key, options)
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
function hud_items.remove(key)
  host.hud_remove(key)
  placers[key] = nil
end

---Removes what saved code is about to place again, in case it no longer does: the items of a
---`run` or phase that starts over, and those that were placed on the last tick, as by `update`.
---@param scripts table<Script, true>
---@param undone table<Scope, boolean>
function hud_items.undo(scripts, undone)
  for key, placer in next, placers do
    local is_updated = not placer.scope and scripts[placer.script] and placer.tick >= state.tick - 1
    if is_updated or undone[placer.scope] then
      hud_items.remove(key)
    end
  end
end

function hud_items.clear()
  host.hud_clear()
  table.clear(placers)
end

return hud_items
