-- Animations.

local api = require("runtime.api")
local check = require("runtime.check")
local components = require("runtime.components")
local host = require("host")
local tasks = require("runtime.tasks")

---Plays an animation from its first frame, even if it is playing already or has ended.
---@param entity Entity
---@param name? string One of its sheet's animations. The default is the one that it has.
function api.play_animation(entity, name)
  local record = check.entity(entity, "the first argument of `play_animation`")
  if record.remains then
    return
  end
  if name then
    components.set(record, "sprite", { animation = name })
  end
  host.seek_animation(record.id, 0)
end

---Returns the place that an entity's animation has reached, counted from 0 at the animation's first
---frame, and whether it has ended. The place is nil if it has no animation.
---@param entity Entity
---@return integer?
---@return boolean
function api.animation_frame(entity)
  local record = check.entity(entity, "the first argument of `animation_frame`")
  local _, frame, has_ended = host.animation(record.id)
  return frame, has_ended
end

---Moves an entity's animation to the start of one of its frames. It plays on from there.
---@param entity Entity
---@param frame integer Counted from 0, as `animation_frame` does.
function api.set_animation_frame(entity, frame)
  local record = check.entity(entity, "the first argument of `set_animation_frame`")
  if not record.remains then
    host.seek_animation(record.id, frame)
  end
end

---Waits for an entity's animation to end, and returns true. It returns false as soon as the entity
---has another animation or none, or is gone. Waiting for one that loops is an error.
---@param entity Entity
---@return boolean
function api.wait_for_animation(entity)
  tasks.current("wait_for_animation")
  local id = check.entity(entity, "the first argument of `wait_for_animation`").id
  local awaited, _, has_ended, loops = host.animation(id)
  if loops then
    check.fail("animation `%s` loops, so it never ends; give it `looping: false`", awaited)
  end
  local name = awaited
  while name and name == awaited and not has_ended do
    api.wait(0)
    name, _, has_ended = host.animation(id)
  end
  return has_ended and name == awaited
end
