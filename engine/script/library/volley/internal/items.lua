-- A menu's items, and the values of those that have one.
local expect = require("volley.internal.expect")

local items = {}

local KINDS = {
  label = "text",
  id = "any",
  detail = "text",
  note = "text",
  icon = "text",
  frame = "amount",
  tint = "tint",
  disabled = "boolean",
  span = "count",
  choices = "texts",
  value = "any",
  min = "number",
  max = "number",
  step = "positive",
  save = "text",
  on_change = "function",
}

---@param item MenuItem
---@return "action"|"choice"|"slider"|"switch"
function items.kind(item)
  return item.choices and "choice"
    or type(item.value) == "boolean" and "switch"
    or item.value ~= nil and "slider"
    or "action"
end

---@param item MenuItem
---@return number min
---@return number max
---@return number step
function items.range(item)
  local min, max = item.min or 0, item.max or 1
  return min, max, item.step or (max - min) / 10
end

---@param item MenuItem
---@param value any
---@return boolean
local function allows(item, value)
  local kind = items.kind(item)
  if kind == "choice" then
    return value ~= nil and table.find(item.choices or {}, value) ~= nil
  elseif kind == "slider" then
    local min, max = items.range(item)
    return expect.is_finite(value) and value >= min and value <= max
  end
  return kind == "switch" and type(value) == "boolean"
end

---What is saved if that is one of the item's values, and else what the script gave.
---@param item MenuItem
---@return any
function items.value(item)
  local saved = item.save and save.get(item.save)
  if allows(item, saved) then
    return saved
  end
  return item.choices and (item.value or item.choices[1]) or item.value
end

---@param given any
---@param owner string
---@return MenuItem
function items.checked(given, owner)
  local item = type(given) == "string" and { label = given } or given
  if type(item) ~= "table" then
    expect.fail("%s must be a string or a table, not %s", owner, expect.show(given))
  end
  expect.fields(item, KINDS, owner)
  expect.value(item.label, "text", "`label` of " .. owner)
  local kind, min, max = items.kind(item), items.range(item)
  if kind == "choice" then
    expect.list(item.choices, "`choices` of " .. owner)
    if item.value ~= nil and not allows(item, item.value) then
      expect.fail(
        "`value` of %s must be one of its `choices`, not %s",
        owner,
        expect.show(item.value)
      )
    end
  elseif kind == "slider" and min >= max then
    expect.fail("`min` of %s must be less than its `max`", owner)
  elseif kind == "slider" and not allows(item, item.value) then
    expect.fail(
      "`value` of %s must be from %s to %s, not %s",
      owner,
      min,
      max,
      expect.show(item.value)
    )
  elseif
    kind == "action" and (item.min or item.max or item.step or item.save or item.on_change)
  then
    expect.fail("%s needs a `value` or `choices`", owner)
  end
  return item
end

---The slider's value that is nearest to a number.
---@param item MenuItem
---@param number number
---@return number
function items.snapped(item, number)
  local min, max, step = items.range(item)
  if number >= max then
    return max
  end
  -- Three steps of 0.1 should be 0.3, and not 0.30000000000000004.
  local value = tonumber(string.format("%.12g", min + math.round((number - min) / step) * step))
  return math.clamp(value or min, min, max)
end

---The value that is one step to the left (-1) or right (1).
---@param item MenuItem
---@param way integer
---@return any
function items.stepped(item, way)
  local choices = item.choices
  if choices then
    return choices[((table.find(choices, item.value) or 1) - 1 + way) % #choices + 1]
  elseif items.kind(item) == "switch" then
    return not item.value
  end
  local _, _, step = items.range(item)
  return items.snapped(item, item.value + way * step)
end

return items
