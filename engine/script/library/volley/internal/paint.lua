-- Draws the parts of a panel in a complete style, in units from the screen's top left corner.
local expect = require("volley.internal.expect")

local paint = {}

---@class Box
---@field x number Its left edge, from the left of the screen.
---@field y number Its top edge, from the top of the screen.
---@field width number
---@field height number

---The options that say where a panel is, who steers it and how it looks.
paint.PANEL = { anchor = "text", x = "number", y = "number", seat = "seat", style = "table" }

local SHARES = {
  TopLeft = { 0, 0 },
  Top = { 0.5, 0 },
  TopRight = { 1, 0 },
  Left = { 0, 0.5 },
  Center = { 0.5, 0.5 },
  Right = { 1, 0.5 },
  BottomLeft = { 0, 1 },
  Bottom = { 0.5, 1 },
  BottomRight = { 1, 1 },
}

-- `draw` reads its options at the call, so these serve every call and make no garbage.
local RECT = { anchor = "TopLeft", align = "TopLeft" }
local TEXT = { anchor = "TopLeft" }
local PICTURE = { anchor = "TopLeft" }
local ARROW, ARROW_POINTS = { anchor = "TopLeft" }, {}

---Where a panel of this size stands.
---@param options { anchor: string?, x: number?, y: number? }
---@param width number
---@param height number
---@return Box
function paint.place(options, width, height)
  local share = SHARES[options.anchor or "Center"]
  if not share then
    expect.fail("%s", suggest("anchor", options.anchor or "", SHARES))
  end
  local screen_width, screen_height = draw.screen_size()
  return {
    x = math.round((screen_width - width) * share[1] + (options.x or 0)),
    y = math.round((screen_height - height) * share[2] + (options.y or 0)),
    width = width,
    height = height,
  }
end

---@param box Box
---@param x number
---@param y number
---@return boolean
function paint.holds(box, x, y)
  return x >= box.x and x < box.x + box.width and y >= box.y and y < box.y + box.height
end

---@param style table
---@param x number
---@param y number
---@param width number
---@param height number
---@param tint string
---@param opacity number?
function paint.rect(style, x, y, width, height, tint, opacity)
  RECT.layer, RECT.tint, RECT.opacity = style.layer, tint, opacity
  RECT.corner_radius = math.min(style.corner, width / 2, height / 2)
  RECT.outline, RECT.outline_tint = nil, nil
  draw.rect(x, y, width, height, RECT)
end

---@param style table
function paint.shade(style)
  if style.shade then
    local width, height = draw.screen_size()
    RECT.layer, RECT.tint, RECT.opacity, RECT.corner_radius = style.layer, style.shade, nil, nil
    RECT.outline, RECT.outline_tint = nil, nil
    draw.rect(0, 0, width, height, RECT)
  end
end

---@param style table
---@param box Box
function paint.panel(style, box)
  RECT.layer, RECT.tint, RECT.opacity = style.layer, style.background, nil
  RECT.corner_radius = style.corner * 1.5
  RECT.outline, RECT.outline_tint = math.max(math.floor(style.size / 12), 1), style.border
  draw.rect(box.x, box.y, box.width, box.height, RECT)
end

---A text's `font`, `size`, `width` and `letters`.
---@alias Pen DrawOptions

---@param style table
---@param pen Pen
---@param text string
---@param x number
---@param y number
---@param align string
---@param tint string
function paint.text(style, pen, text, x, y, align, tint)
  TEXT.layer, TEXT.outline = style.layer, tint == style.selected and 0 or style.outline
  TEXT.font, TEXT.size, TEXT.width, TEXT.letters = pen.font, pen.size, pen.width, pen.letters
  TEXT.align, TEXT.tint = align, tint
  draw.text(text, x, y, TEXT)
end

---@param style table
---@param picture { sheet: string, frame: number?, animation: string?, tint: string?, flip_x: boolean? }
---@param x number
---@param y number
---@param align string
---@param size number?
---@param opacity number?
function paint.picture(style, picture, x, y, align, size, opacity)
  PICTURE.layer, PICTURE.align, PICTURE.size, PICTURE.opacity = style.layer, align, size, opacity
  PICTURE.frame, PICTURE.animation = picture.frame, picture.animation
  PICTURE.tint, PICTURE.flip_x = picture.tint, picture.flip_x
  draw.sprite(picture.sheet, x, y, PICTURE)
end

---A small triangle that points along `dx`, `dy`. It is no letter, since a font may lack those.
---@param style table
---@param x number
---@param y number
---@param dx number
---@param dy number
---@param tint string
function paint.arrow(style, x, y, dx, dy, tint)
  local reach, points = style.size * 0.22, ARROW_POINTS
  points[1], points[2] = x + dx * reach, y + dy * reach
  points[3], points[4] = x - (dx + dy * 1.2) * reach, y - (dy + dx * 1.2) * reach
  points[5], points[6] = x - (dx - dy * 1.2) * reach, y - (dy - dx * 1.2) * reach
  ARROW.layer, ARROW.tint = style.layer, tint
  draw.polygon(points, ARROW)
end

---@param name string?
function paint.sound(name)
  if name then
    play_sound(name)
  end
end

return paint
