-- The three kinds of time that a script can keep: the world's steps, every tick, or none at all.

---@class Timer
---@field tick integer
---@field start_tick integer When a task started now first runs.
---@field is_running boolean Whether it has moved on for this tick.
---@field wheel table<integer, { live: integer, [integer]: TaskState }>? The sleeping tasks by tick. `live` counts those in a list that still wait for it.

local timers = {
  ---@type Timer
  world = { tick = 0, start_tick = 1, is_running = true, wheel = {} },
  ---@type Timer
  real = { tick = 0, start_tick = 1, is_running = true, wheel = {} },
  ---What is frozen keeps this time.
  ---@type Timer
  stopped = { tick = 0, start_tick = 0, is_running = false },
}

---The timer for a script's code on an entity. Nil stands for the world's, which saves a field.
---@param record Record
---@param script Script?
---@return Timer?
function timers.of(record, script)
  return record.is_frozen and timers.stopped or script and script.real_time and timers.real or nil
end

return timers
