-- Writes drawings in the queue that `drawing_queue.rs` describes. Each is checked here, so that a
-- mistake has a line.

local check = require("runtime.check")
local host = require("host")
local state = require("runtime.state")
local time = require("runtime.time")

local readu32, writeu32, writef32 = buffer.readu32, buffer.writeu32, buffer.writef32

---No field is ever nil, since Luau's native code is slow to find that out.
---@class DrawOption
---@field at integer|false Where it is written. One with no place is part of the drawing's detail.
---@field min number|false Only for a plain number.
---@field max number|false
---@field codes table<any, integer> What is written for each value that has been seen.

---One of `draw`'s functions.
---@class Form
---@field name string
---@field code integer
---@field options table<string, DrawOption>

local drawings = {}

local abs, MAX = math.abs, check.MAX

local OPTIONS = host.draw_options() ---@type table<string, DrawOption>
local COMMON = "anchor parent tint opacity glow layer "
---Colours that are made as the game plays would otherwise fill the memory.
local MAX_CODES = 2000

local queue = buffer.create(host.DRAWING.queue_bytes)
host.share_drawing_queue(queue)

local code_count = 0
---The numbers that the host has given to pictures, by sheet and then by frame or animation.
local pictures = {} ---@type table<string, table<any, integer>>

for _, option in next, OPTIONS do
  option.at, option.min, option.max = option.at or false, option.min or false, option.max or false
  option.codes = {}
end

local TINTS, ANCHORS = OPTIONS.tint.codes, OPTIONS.anchor.codes
local LOWEST, HIGHEST = OPTIONS.layer.min, OPTIONS.layer.max

---@param name string
---@param code integer Its place in Rust's `Form`.
---@param own string The names of its options besides the common ones.
---@return Form
function drawings.form(name, code, own)
  local options = {}
  for _, option in ipairs(string.split(COMMON .. own, " ")) do
    options[option] = OPTIONS[option]
  end
  return { name = "draw." .. name, code = code, options = options }
end

---Writes an option the slow way, or raises its error.
---@param form Form
---@param at integer
---@param options table
---@param key any
local function write_rare_option(form, at, options, key)
  local option, value = form.options[key], options[key]
  if not option and OPTIONS[key] then
    check.fail("`%s` has no option `%s`", form.name, key)
  elseif not option then
    check.unknown("`" .. form.name .. "` option", key, form.options)
  elseif key == "parent" then
    if (rawget(options, "anchor") or "World") ~= "World" then
      check.fail("`%s` takes a `parent` or an `anchor`, not both", form.name)
    end
    local record = state.record_of[value]
    buffer.writef64(queue, at + option.at, record and record.id or host.draw_option(key, value))
  elseif option.at then
    -- A number comes here only when it is wrong, and the host says how.
    local code = option.codes[value] or host.draw_option(key, value)
    if code_count == MAX_CODES then
      code_count = 0
      table.clear(TINTS)
      table.clear(OPTIONS.outline_tint.codes)
    end
    code_count = code_count + (option.codes[value] and 0 or 1)
    option.codes[value] = code
    writeu32(queue, at + option.at, code)
    if key == "outline_tint" then
      writeu32(queue, at + host.DRAWING.has_outline_tint, 1)
    end
  end
end

---Queues a drawing. The host has left each place in the queue with every option at its default.
---@param form Form
---@param x number
---@param y number
---@param extent_x number
---@param extent_y number
---@param detail integer
---@param options table?
function drawings.add(form, x, y, extent_x, extent_y, detail, options)
  local record = state.record_at[state.acting] or check.acting(form.name)
  local at, full_at = readu32(queue, host.DRAWING.end_at), readu32(queue, host.DRAWING.full_at)
  if at >= full_at then
    host.flush_drawings()
    at, full_at = readu32(queue, host.DRAWING.end_at), readu32(queue, host.DRAWING.full_at)
  end
  writeu32(queue, at + host.DRAWING.form, form.code)
  writef32(queue, at + host.DRAWING.x, x)
  writef32(queue, at + host.DRAWING.y, y)
  writef32(queue, at + host.DRAWING.extent_x, extent_x)
  writef32(queue, at + host.DRAWING.extent_y, extent_y)
  writeu32(queue, at + host.DRAWING.detail, detail)
  -- A frozen entity's drawings are kept, so those of its handlers would pile up.
  if not (time.may_be_frozen and record.is_frozen) then
    buffer.writef64(queue, at + host.DRAWING.drawn_by, record.id)
  end
  if state.script.real_time then
    writeu32(queue, at + host.DRAWING.real_time, 1)
  end
  if options then
    -- It is full until they are written, so that after an error the host wipes this place.
    writeu32(queue, host.DRAWING.full_at, 0)
    for key, value in next, options do
      local code = key == "tint" and TINTS[value] or key == "anchor" and ANCHORS[value]
      if code then
        writeu32(queue, at + (key == "tint" and host.DRAWING.tint or host.DRAWING.anchor), code)
      elseif
        key == "layer"
        and type(value) == "number"
        and value >= LOWEST
        and value <= HIGHEST
      then
        writef32(queue, at + host.DRAWING.layer, value)
      else
        local option = form.options[key]
        local min = option and option.min
        if min and type(value) == "number" and value >= min and value <= option.max then
          writef32(queue, at + option.at, value)
        else
          write_rare_option(form, at, options, key)
        end
      end
    end
    writeu32(queue, host.DRAWING.full_at, full_at)
  end
  writeu32(queue, host.DRAWING.end_at, at + host.DRAWING.item_bytes)
end

---The detail for a sheet's picture, which the host checks once on each visit to Lua.
---@param name string
---@param animation any
---@param frame any
---@return integer
function drawings.picture(name, animation, frame)
  if readu32(queue, host.DRAWING.is_stale) ~= 0 then
    writeu32(queue, host.DRAWING.is_stale, 0)
    table.clear(pictures)
  end
  local known, key = pictures[name], animation or frame
  local is_plain = type(frame) == "number" and (animation == nil or type(animation) == "string")
  local detail = is_plain and known and known[key]
  if not detail then
    detail = host.queue_picture(name, animation, frame)
    pictures[name] = known or {}
    pictures[name][key] = detail
  end
  return detail
end

---The detail for a polygon.
---@param points table Numbers in pairs, or a table for each point.
---@return integer
function drawings.points(points)
  local is_flat = type(points[1]) ~= "table"
  local count = is_flat and math.ceil(#points / 2) or #points
  if count < 3 or count > host.DRAWING.max_points then
    check.fail("a polygon must have 3 to %d points, not %d", host.DRAWING.max_points, count)
  end
  for index = 1, count do
    local point, x, y = points[index], nil, nil
    if is_flat then
      x, y = points[2 * index - 1], points[2 * index]
    elseif type(point) == "table" then
      x, y = rawget(point, 1) or point.x, rawget(point, 2) or point.y
    end
    if not (type(x) == "number" and type(y) == "number" and abs(x) <= MAX and abs(y) <= MAX) then
      local template =
        "point %d of `points` of `draw.polygon` must be finite x and y, not %s and %s"
      check.fail(template, index, check.show(x), check.show(y))
    end
    writef32(queue, host.DRAWING.points + 8 * index - 8, x --[[@as number]])
    writef32(queue, host.DRAWING.points + 8 * index - 4, y --[[@as number]])
  end
  return host.queue_points(count)
end

---Warns of a text's missing letters, on the line of the script that shows it.
---@param message string?
function drawings.warn_of_letters(message)
  if message then
    host.warn_of_letters(state.script.path, message, debug.traceback())
  end
end

return drawings
