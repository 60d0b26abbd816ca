---Menus that are steered by keys, pad or mouse. They are drawn with `draw`, so one leaves nothing
---behind when its task ends.
local menu = {}

local draw_menu = require("volley.internal.menu_look")
local expect = require("volley.internal.expect")
local items = require("volley.internal.items")
local layout = require("volley.internal.layout")
local paint = require("volley.internal.paint")
local steering = require("volley.internal.steering")
local styles = require("volley.style")

---One item of a menu. With `choices` it is a choice, with a number as its `value` a slider, and with
---a boolean a switch. Any other item ends the menu when it is chosen.
---@class MenuItem
---@field label string
---@field id? any What the menu returns for it. The default is its `label`.
---@field detail? string Smaller text under the label.
---@field note? string Text at the right, such as a price.
---@field icon? string One of the scene's `sheets`, or a built-in shape.
---@field frame? integer The icon's frame.
---@field tint? string The colour of its label, and of its bar when it is selected.
---@field disabled? boolean It is faint, and the selection passes over it.
---@field span? integer How many `columns` it covers.
---@field choices? string[]
---@field value? any The menu changes it in this table. A choice's default is its first.
---@field min? number A slider's least value. The default is 0.
---@field max? number A slider's greatest value. The default is 1.
---@field step? number The default is a tenth of the slider.
---@field save? string A key under which `save` keeps the value. What is there takes the place of `value`, if the item allows it.
---@field on_change? fun(value: any) Runs when the player changes the value.

---@class MenuOptions
---@field title? string
---@field text? string A paragraph under the title.
---@field anchor? string The point of the screen, and of the panel, that `x` and `y` count from. The default is `"Center"`.
---@field x? number
---@field y? number
---@field width? number The panel's. The default fits its items.
---@field item_height? number The default fits the tallest.
---@field header? number Room to leave above the items, for drawing of your own.
---@field columns? integer Lays the items out in a grid. The default is 1.
---@field rows? integer With more rows than this, it scrolls. The default is as many as fit the screen.
---@field selected? integer The item to start on.
---@field back? boolean False makes the player choose. The default is true.
---@field seat? integer The only seat that steers it. By default all do.
---@field delay? number Seconds before it shows a selection and takes input, so that a player who is still fighting chooses nothing by accident.
---@field style? Style
---@field on_select? fun(id: any, index: integer) Runs when the menu opens, and when the selection moves.
---@field draw_item? fun(item: MenuItem, box: Box, is_selected: boolean) Draws each item in place of the menu. `box` has `x`, `y`, `width` and `height`, from the anchor `"TopLeft"`.

---An open menu, from `menu.open`.
---@class Menu
---@field items MenuItem[] Their texts and `disabled` may be changed while it is open.
---@field selected integer
---@field [string] any

local OPTIONS = expect.merged(paint.PANEL, {
  title = "text",
  text = "text",
  width = "positive",
  item_height = "positive",
  header = "amount",
  columns = "count",
  rows = "count",
  selected = "count",
  back = "boolean",
  delay = "amount",
  on_select = "function",
  draw_item = "function",
})

---@param item MenuItem
---@return any
local function id_of(item)
  if item.id == nil then
    return item.label
  end
  return item.id
end

---@param self Menu
local function scroll_to_selection(self)
  local plan = self.layout
  local row = plan.cells[self.selected].row
  layout.scroll(plan, math.clamp(plan.first_row, row - plan.rows_shown + 1, row))
end

---@param self Menu
---@param index integer?
local function select_item(self, index)
  if index and index ~= self.selected then
    self.selected = index
    scroll_to_selection(self)
    paint.sound(self.style.move_sound)
    if self.options.on_select then
      self.options.on_select(id_of(self.items[index]), index)
    end
  end
end

---The nearest item that is not disabled, in the next row that has one.
---@param self Menu
---@param way integer
---@param may_wrap boolean
---@return integer?
local function above_or_below(self, way, may_wrap)
  local plan = self.layout
  local from = plan.cells[self.selected]
  local best, least = nil, math.huge
  for index, cell in ipairs(plan.cells) do
    local rows = (cell.row - from.row) * way
    rows = may_wrap and rows % plan.rows or rows
    local across = math.abs(cell.column + cell.span / 2 - from.column - from.span / 2)
    local distance = rows * (self.options.columns or 1) + across
    if rows > 0 and distance < least and not self.items[index].disabled then
      best, least = index, distance
    end
  end
  return best
end

---@param self Menu
---@param way integer
---@param may_wrap boolean
---@return integer?
local function beside(self, way, may_wrap)
  local cells, columns = self.layout.cells, self.options.columns or 1
  local from = cells[self.selected]
  local best, least = nil, math.huge
  for index, cell in ipairs(cells) do
    local distance = (cell.column - from.column) * way
    distance = may_wrap and distance % columns or distance
    if
      cell.row == from.row
      and distance > 0
      and distance < least
      and not self.items[index].disabled
    then
      best, least = index, distance
    end
  end
  return best
end

---@param self Menu
---@param item MenuItem
---@param value any
local function change(self, item, value)
  if value ~= item.value then
    item.value = value
    if item.save then
      save.set(item.save, value)
    end
    if item.on_change then
      item.on_change(value)
    end
    paint.sound(self.style.move_sound)
  end
end

---@param self Menu
---@param x number
local function slide_to(self, x)
  local item, control = self.items[self.selected], self.layout.cells[self.selected].control
  local min, max = items.range(item)
  change(self, item, items.snapped(item, min + (max - min) * (x - control.x) / control.width))
end

---Selects the item under a seat's mouse, and says whether there is one.
---@param self Menu
---@param seat integer
---@return boolean
local function point(self, seat)
  local x, y = input.pointer(seat, "TopLeft")
  for index, cell in ipairs(self.layout.cells) do
    if
      paint.holds(cell, x, y)
      and layout.shows(self.layout, cell)
      and not self.items[index].disabled
    then
      select_item(self, index)
      return true
    end
  end
  return false
end

---Says whether the click chose an item.
---@param self Menu
---@param seat integer
---@return boolean
local function click(self, seat)
  local plan = self.layout
  local x, y = input.pointer(seat, "TopLeft")
  if not point(self, seat) then
    local way = y < plan.top and -1 or y >= plan.top + plan.rows_shown * plan.pitch - 1 and 1 or 0
    if paint.holds(plan.panel, x, y) then
      layout.scroll(plan, plan.first_row + way * plan.rows_shown)
    end
    return false
  end
  local item, control = self.items[self.selected], plan.cells[self.selected].control
  if not control then
    return true
  end
  local kind, is_on_it = items.kind(item), x >= control.x - plan.inset
  if kind ~= "slider" then
    change(
      self,
      item,
      items.stepped(item, is_on_it and x < control.x + self.style.size and -1 or 1)
    )
  elseif is_on_it then
    self.dragged_by = seat
    slide_to(self, x)
  end
  return false
end

---Opens a menu that your own code steps, as from `update`. Most menus need only `menu.choose`.
---@param list (string|MenuItem)[] A string is an item with only a label.
---@param options MenuOptions?
---@return Menu
function menu.open(list, options)
  local o = expect.fields(options, OPTIONS, "the menu's options")
  expect.list(list, "a menu's items")
  if o.selected and o.selected > #list then
    expect.fail("`selected` is %d, but the menu has only %d items", o.selected, #list)
  end
  local own, first = {}, nil
  for index, given in ipairs(list) do
    local item = items.checked(given, "item " .. index)
    own[index], item.value = item, items.value(item)
    if not item.disabled and (not first or index == o.selected) then
      first = index
    end
  end
  if not first and o.back == false then
    expect.fail("every item is disabled and `back` is false, so the player could never leave")
  end
  local style = styles.complete(o.style)
  local self = {
    items = own,
    selected = first or 1,
    options = o,
    style = style,
    layout = layout.of(own, o, style),
    steering = steering.new(style, o.seat, o.delay),
  }
  scroll_to_selection(self)
  if first and o.on_select then
    o.on_select(id_of(own[first]), first)
  end
  return self
end

---Takes this tick's input. Call it once a tick.
---@param open Menu
---@return "chosen"|"back"|nil event What the player did, if it would end the menu.
---@return any id The selected item's.
---@return integer? seat Who did it.
function menu.update(open)
  if not open.steering then
    expect.fail("`menu.update` takes what `menu.open` returned")
  end
  local command, seat, is_repeat = steering.read(open.steering)
  local item, is_chosen = open.items[open.selected], false
  local kind = item.disabled and "disabled" or items.kind(item)
  if open.dragged_by and input.held("MouseLeft", open.dragged_by) and kind == "slider" then
    slide_to(open, (input.pointer(open.dragged_by, "TopLeft")))
    return nil, id_of(item)
  end
  open.dragged_by = nil
  if command == "up" or command == "down" then
    select_item(open, above_or_below(open, command == "up" and -1 or 1, not is_repeat))
  elseif command == "left" or command == "right" then
    local way = command == "left" and -1 or 1
    if kind == "action" or kind == "disabled" then
      select_item(open, beside(open, way, not is_repeat))
    elseif kind ~= "switch" or not is_repeat then
      change(open, item, items.stepped(item, way))
    end
  elseif
    command == "confirm" and not layout.shows(open.layout, open.layout.cells[open.selected])
  then
    scroll_to_selection(open)
  elseif command == "confirm" and (kind == "choice" or kind == "switch") then
    change(open, item, items.stepped(item, 1))
  elseif command == "confirm" then
    is_chosen = kind == "action"
  elseif command == "point" then
    point(open, seat)
  elseif command == "click" then
    is_chosen = click(open, seat)
  elseif command == "back" and open.options.back ~= false then
    paint.sound(open.style.back_sound)
    return "back", id_of(item), seat
  end
  if is_chosen then
    paint.sound(open.style.confirm_sound)
    return "chosen", id_of(open.items[open.selected]), seat
  end
  return nil, id_of(open.items[open.selected])
end

---Draws an open menu for this tick.
---@param open Menu
function menu.draw(open)
  if not open.layout then
    expect.fail("`menu.draw` takes what `menu.open` returned")
  end
  draw_menu(open)
end

---Shows a menu, and waits until the player chooses an item or goes back. Call it from `run` or a
---task. Over a stopped world, the script must be in real time.
---@param list (string|MenuItem)[] A string is an item with only a label.
---@param options MenuOptions?
---@return any id The item's `id` or label, or nil if the player went back.
---@return integer? index
---@return integer? seat Who chose it.
function menu.choose(list, options)
  local open = menu.open(list, options)
  while true do
    local event, id, seat = menu.update(open)
    if event == "chosen" then
      return id, open.selected, seat
    elseif event then
      return nil
    end
    draw_menu(open)
    wait(0)
  end
end

---Returns the value that an item would show, with no menu open: what it has saved, or its own.
---@param item MenuItem
---@return any
function menu.value(item)
  return items.value(items.checked(item, "the item"))
end

return menu
