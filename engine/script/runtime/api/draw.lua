-- Shapes, pictures and text that are shown for one tick.

local api = require("runtime.api")
local check = require("runtime.check")
local drawings = require("runtime.drawings")
local host = require("host")

local abs, add = math.abs, drawings.add

local draw = {}

local MAX = check.MAX
local BORDER = "rotation outline outline_tint "
local LINE = drawings.form("line", 0, "width corner_radius")
local RECT = drawings.form("rect", 1, BORDER .. "align corner_radius")
local CIRCLE = drawings.form("circle", 2, BORDER .. "align")
local POLYGON = drawings.form("polygon", 3, BORDER .. "x y scale")
local SPRITE =
  drawings.form("sprite", 4, "rotation align size scale frame animation seconds flip_x flip_y")
local TEXT = drawings.form("text", 5, BORDER .. "align size width font letters")
local NO_OPTIONS = {}

---Raises the error for the first of a function's numbers that is wrong.
---@param form Form
---@param names string
---@param ... number
local function refuse(form, names, ...)
  for index, name in ipairs(string.split(names, " ")) do
    local value, label = select(index, ...), string.format("`%s` of `%s`", name, form.name)
    check.finite(value, label)
    if value < 0 and not string.find(name, "^[xy]") then
      check.fail("%s must be 0 or more, not %s", label, check.show(value))
    end
  end
end

---Draws a straight line for this tick.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? DrawOptions
function draw.line(x1, y1, x2, y2, options)
  if not (abs(x1) <= MAX and abs(y1) <= MAX and abs(x2) <= MAX and abs(y2) <= MAX) then
    refuse(LINE, "x1 y1 x2 y2", x1, y1, x2, y2)
  end
  add(LINE, x1, y1, x2, y2, 0, options)
end

---Draws a filled rectangle for this tick, centred on `x` and `y`.
---@param x number
---@param y number
---@param width number
---@param height number
---@param options? DrawOptions
function draw.rect(x, y, width, height, options)
  local has_size = width >= 0 and width <= MAX and height >= 0 and height <= MAX
  if not (has_size and abs(x) <= MAX and abs(y) <= MAX) then
    refuse(RECT, "x y width height", x, y, width, height)
  end
  add(RECT, x, y, width, height, 0, options)
end

---Draws a filled circle for this tick, centred on `x` and `y`.
---@param x number
---@param y number
---@param radius number
---@param options? DrawOptions
function draw.circle(x, y, radius, options)
  if not (radius >= 0 and radius <= MAX and abs(x) <= MAX and abs(y) <= MAX) then
    refuse(CIRCLE, "x y radius", x, y, radius)
  end
  add(CIRCLE, x, y, radius, radius, 0, options)
end

---Draws a filled polygon for this tick. It may be concave, but its edges must not cross.
---@param points table Its corners in order, as `{ x1, y1, x2, y2, ... }`, as `{ { x1, y1 }, ... }` or as `{ { x = x1, y = y1 }, ... }`.
---@param options? DrawOptions
function draw.polygon(points, options)
  add(POLYGON, 0, 0, 0, 0, drawings.points(points), options)
end

---Draws a picture for this tick, centred on `x` and `y`.
---@param sheet string One of the scene's `sheets`, or a built-in shape such as `"Heart"`.
---@param x number
---@param y number
---@param options? DrawOptions
function draw.sprite(sheet, x, y, options)
  if not (abs(x) <= MAX and abs(y) <= MAX) then
    refuse(SPRITE, "x y", x, y)
  end
  local given = options or NO_OPTIONS
  local detail = drawings.picture(sheet, rawget(given, "animation"), rawget(given, "frame") or 0)
  add(SPRITE, x, y, 0, 0, detail, options)
end

---Draws text for this tick. In the world it is centred on `x` and `y`, and on the screen it is
---aligned as its `anchor` is.
---@param text string|number
---@param x number
---@param y number
---@param options? DrawOptions
function draw.text(text, x, y, options)
  if not (abs(x) <= MAX and abs(y) <= MAX) then
    refuse(TEXT, "x y", x, y)
  end
  local detail, warning = host.queue_text(tostring(text), rawget(options or NO_OPTIONS, "font"))
  drawings.warn_of_letters(warning)
  add(TEXT, x, y, 0, 0, detail, options)
end

---Measures a text as `draw.text` would draw it. The result is the same on every machine.
---@param text string|number
---@param options? DrawOptions Only `font`, `size` and `width` change the result.
---@return number width Of its longest line.
---@return number height
---@return integer lines
function draw.text_size(text, options)
  local given = options or NO_OPTIONS
  for key in pairs(given) do
    if not TEXT.options[key] then
      check.unknown("`draw.text_size` option", key, TEXT.options)
    end
  end
  local font, size, width = rawget(given, "font"), rawget(given, "size"), rawget(given, "width")
  local measures = host.text_size(tostring(text), font, size, width)
  return measures[1], measures[2], measures[3]
end

---The whole screen's size in units, with what is round a `playfield`.
---@return number width
---@return number height
function draw.screen_size()
  return host.screen_size()
end

api.draw = check.namespace("draw", draw)
