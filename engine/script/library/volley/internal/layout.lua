-- Where a menu's parts are. It is worked out once, when the menu opens.
local items = require("volley.internal.items")
local paint = require("volley.internal.paint")

local layout = {}

---One item's place. Its `y` follows the scrolling.
---@class Cell: Box
---@field row integer
---@field column integer From 0.
---@field span integer
---@field control { x: number, width: number }? A choice's, a slider's or a switch's part, at the right.
---@field detail_pen Pen

---@class Layout
---@field panel Box
---@field cells Cell[]
---@field pens table<string, Pen>
---@field padding number
---@field inset number From a cell's edge to its text.
---@field line number The height of a label's line.
---@field icon number The width that icons take.
---@field is_centred boolean
---@field text_top number Of the text under the title.
---@field top number Of the first row on show.
---@field pitch number From one row to the next.
---@field rows integer
---@field rows_shown integer
---@field first_row integer

---@param item MenuItem
---@param pen Pen
---@return number
local function control_width(item, pen)
  local kind = items.kind(item)
  local widest = 0
  for _, choice in ipairs(item.choices or {}) do
    widest = math.max(widest, (draw.text_size(choice, pen)))
  end
  return kind == "choice" and widest + 2.2 * pen.size
    or kind == "slider" and 6 * pen.size
    or kind == "switch" and 1.6 * pen.size
    or item.note and draw.text_size(item.note, pen)
    or 0
end

---Scrolls so that this row is the first on show.
---@param self Layout
---@param row integer
function layout.scroll(self, row)
  self.first_row = math.clamp(row, 1, self.rows - self.rows_shown + 1)
  for _, cell in ipairs(self.cells) do
    cell.y = self.top + (cell.row - self.first_row) * self.pitch
  end
end

---@param self Layout
---@param cell Cell
---@return boolean
function layout.shows(self, cell)
  return cell.row >= self.first_row and cell.row < self.first_row + self.rows_shown
end

---@param list MenuItem[]
---@param options MenuOptions
---@param style table
---@return Layout
function layout.of(list, options, style)
  local size, columns = style.size, options.columns or 1
  local padding, inset, gap = math.round(size * 0.7), size * 0.6, math.round(size * 0.15)
  local pens = {
    label = { font = style.font, size = size },
    title = { font = style.title_font, size = size * 1.3 },
    text = { font = style.font, size = size * 0.8 },
  }
  local screen_width, screen_height = draw.screen_size()
  local icon, is_centred, cells, row, column = 0, true, {}, 1, 0
  for index, item in ipairs(list) do
    local span = math.min(item.span or 1, columns)
    if column + span > columns then
      row, column = row + 1, 0
    end
    cells[index] = { row = row, column = column, span = span }
    column = column + span
    icon = math.max(icon, item.icon and size * (item.detail and 2.4 or 1.6) or 0)
    is_centred = is_centred and not item.icon and control_width(item, pens.label) == 0
  end

  local inner = options.title and draw.text_size(options.title, pens.title) + 2 * inset or 0
  inner = math.max(
    inner,
    options.text and math.min(draw.text_size(options.text, pens.text), 18 * size) or 0
  )
  for index, item in ipairs(list) do
    local control = control_width(item, pens.label)
    local needed = draw.text_size(item.label, pens.label) + (control > 0 and control + size or 0)
    local detail = item.detail and draw.text_size(item.detail, pens.text) + 1 or 0
    needed = math.max(needed, math.min(detail, 18 * size)) + icon + 2 * inset
    inner = math.max(inner, (needed + gap) * columns / cells[index].span - gap)
  end
  local width = options.width or math.min(math.max(inner, 8 * size) + 2 * padding, screen_width)
  inner = math.max(width - 2 * padding, 1)

  local line = math.round(size * 1.5)
  local height = options.item_height or line
  for index, item in ipairs(list) do
    local cell = cells[index]
    cell.width = math.max((inner + gap) / columns * cell.span - gap, 1)
    local room = math.max(cell.width - icon - 2 * inset, 1)
    cell.detail_pen = { font = style.font, size = pens.text.size, width = room }
    if item.detail and not options.item_height then
      local _, more = draw.text_size(item.detail, cell.detail_pen)
      height = math.max(height, math.round(line + more + size * 0.25))
    end
  end

  pens.title.width, pens.text.width = inner, inner
  local title = options.title and select(2, draw.text_size(options.title, pens.title)) + size * 0.4
    or 0
  local text = options.text and select(2, draw.text_size(options.text, pens.text)) + size * 0.5 or 0
  local header, pitch = math.round(title + text + (options.header or 0)), height + gap
  local fits = math.floor((screen_height - header - 2 * padding + gap) / pitch)
  local shown = math.max(math.min(row, options.rows or fits), 1)
  local panel = paint.place(options, width, header + shown * pitch - gap + 2 * padding)
  for index, cell in ipairs(cells) do
    cell.x, cell.height = panel.x + padding + (inner + gap) / columns * cell.column, height
    if items.kind(list[index]) ~= "action" then
      local wide = control_width(list[index], pens.label)
      cell.control = { x = cell.x + cell.width - inset - wide, width = wide }
    end
  end
  local self = {
    panel = panel,
    cells = cells,
    pens = pens,
    padding = padding,
    inset = inset,
    line = line,
    icon = icon,
    is_centred = is_centred,
    text_top = panel.y + padding + title,
    top = panel.y + padding + header,
    pitch = pitch,
    rows = row,
    rows_shown = shown,
    first_row = 1,
  }
  layout.scroll(self, 1)
  return self
end

return layout
