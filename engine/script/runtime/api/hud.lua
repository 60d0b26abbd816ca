-- The HUD.

local api = require("runtime.api")
local check = require("runtime.check")
local host = require("host")
local hud_items = require("runtime.hud_items")

local hud = {}

---Shows text on the HUD, until it is removed or the same `key` is used again.
---@param key string
---@param text string|number
---@param options? HudOptions If left out, the item keeps the options that it had.
function hud.text(key, text, options)
  check.acting("hud.text")
  host.hud_text(key, type(text) == "number" and tostring(text) or text, options)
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

---Removes a text or a bar.
---@param key string
function hud.remove(key)
  check.acting("hud.remove")
  hud_items.remove(key)
end

---Removes every text and bar.
function hud.clear()
  check.acting("hud.clear")
  hud_items.clear()
end

api.hud = check.namespace("hud", hud)
