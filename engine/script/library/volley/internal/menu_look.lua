-- Draws a menu.
local items = require("volley.internal.items")
local layout = require("volley.internal.layout")
local paint = require("volley.internal.paint")

local ICON = { sheet = "" }

---@param self Menu
---@param item MenuItem
---@param control { x: number, width: number }
---@param y number Its middle.
---@param tint string
local function draw_control(self, item, control, y, tint)
  local style, kind = self.style, items.kind(item)
  local size, left, width = style.size, control.x, control.width
  if kind == "choice" then
    paint.arrow(style, left + size * 0.3, y, -1, 0, tint)
    paint.text(style, self.layout.pens.label, item.value, left + width / 2, y, "Center", tint)
    paint.arrow(style, left + width - size * 0.3, y, 1, 0, tint)
  elseif kind == "slider" then
    local min, max = items.range(item)
    local filled = width * math.clamp((item.value - min) / (max - min), 0, 1)
    paint.rect(style, left, y - size / 8, width, size / 4, tint, 0.3)
    paint.rect(style, left, y - size / 8, filled, size / 4, tint)
    paint.rect(style, left + filled - size * 0.3, y - size * 0.3, size * 0.6, size * 0.6, tint)
  else
    local knob = left + size * 0.1 + (item.value and width - size * 0.8 or 0)
    paint.rect(style, left, y - size * 0.4, width, size * 0.8, tint, item.value and 0.55 or 0.2)
    paint.rect(style, knob, y - size * 0.3, size * 0.6, size * 0.6, tint, item.value and 1 or 0.6)
  end
end

---@param self Menu
---@param item MenuItem
---@param cell Cell
---@param is_selected boolean
local function draw_item(self, item, cell, is_selected)
  local style, plan = self.style, self.layout
  local tint = item.disabled and style.faint
    or is_selected and style.selected
    or item.tint
    or style.tint
  if is_selected then
    paint.rect(style, cell.x, cell.y, cell.width, cell.height, item.tint or style.accent)
  end
  local middle = cell.y + (item.detail and plan.line or cell.height) / 2
  local x = plan.is_centred and cell.x + cell.width / 2 or cell.x + plan.inset + plan.icon
  paint.text(
    style,
    plan.pens.label,
    item.label,
    x,
    middle,
    plan.is_centred and "Center" or "Left",
    tint
  )
  if item.detail then
    local y, align = cell.y + plan.line - style.size * 0.1, plan.is_centred and "Top" or "TopLeft"
    paint.text(
      style,
      cell.detail_pen,
      item.detail,
      x,
      y,
      align,
      is_selected and tint or style.faint
    )
  end
  if item.icon then
    ICON.sheet, ICON.frame = item.icon, item.frame
    local size = math.max(plan.icon - style.size * 0.5, style.size)
    local y, opacity = cell.y + cell.height / 2, item.disabled and 0.4 or 1
    paint.picture(style, ICON, cell.x + plan.inset + size / 2, y, "Center", size, opacity)
  end
  if cell.control then
    draw_control(self, item, cell.control, middle, tint)
  elseif item.note then
    paint.text(
      style,
      plan.pens.label,
      item.note,
      cell.x + cell.width - plan.inset,
      middle,
      "Right",
      tint
    )
  end
end

---@param self Menu
return function(self)
  local style, plan, options = self.style, self.layout, self.options
  local panel = plan.panel
  local centre = panel.x + panel.width / 2
  paint.shade(style)
  paint.panel(style, panel)
  if options.title then
    paint.text(
      style,
      plan.pens.title,
      options.title,
      centre,
      panel.y + plan.padding,
      "Top",
      style.accent
    )
  end
  if options.text then
    paint.text(style, plan.pens.text, options.text, centre, plan.text_top, "Top", style.tint)
  end
  -- The selection appears when the menu begins to listen.
  local selected = self.steering.deaf_for == 0 and self.selected
  for index, cell in ipairs(plan.cells) do
    local item, is_selected = self.items[index], index == selected
    if layout.shows(plan, cell) and options.draw_item then
      options.draw_item(item, cell, is_selected)
    elseif layout.shows(plan, cell) then
      draw_item(self, item, cell, is_selected and not item.disabled)
    end
  end
  if plan.first_row > 1 then
    paint.arrow(style, centre, plan.top - plan.padding / 2, 0, -1, style.accent)
  end
  if plan.first_row + plan.rows_shown <= plan.rows then
    paint.arrow(style, centre, panel.y + panel.height - plan.padding * 0.55, 0, 1, style.accent)
  end
end
