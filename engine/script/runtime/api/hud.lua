-- The HUD.

local api = require("runtime.api")
local check = require("runtime.check")
local drawings = require("runtime.drawings")
local host = require("host")
local hud_items = require("runtime.hud_items")

local hud = {}

---Shows text on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param text string|number
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.text(key, text, options)
  check.acting("hud.text")
  local warning = host.hud_text(key, type(text) == "number" and tostring(text) or text, options)
  drawings.warn_of_letters(warning)
  hud_items.note_placer(key, options)
end

---Shows a bar on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param share number How full it is, from 0 to 1.
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.bar(key, share, options)
  check.acting("hud.bar")
  host.hud_bar(key, share, options)
  hud_items.note_placer(key, options)
end

---Shows a picture on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param sheet string One of the scene's `sheets`, or a built-in shape such as `"Heart"`.
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.image(key, sheet, options)
  check.acting("hud.image")
  host.hud_icons(key, sheet, 1, options)
  hud_items.note_placer(key, options)
end

---Shows a row of pictures on the HUD, such as a heart for each life.
---@param key string
---@param sheet string One of the scene's `sheets`, or a built-in shape such as `"Heart"`.
---@param count number How many, up to 100. A fraction shows that much of the last.
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.icons(key, sheet, count, options)
  check.acting("hud.icons")
  host.hud_icons(key, sheet, count, options)
  hud_items.note_placer(key, options)
end

---Removes an item.
---@param key string
function hud.remove(key)
  check.acting("hud.remove")
  hud_items.remove(key)
end

---Removes every item.
function hud.clear()
  check.acting("hud.clear")
  hud_items.clear()
end

api.hud = check.namespace("hud", hud)
