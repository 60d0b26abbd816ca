-- Asks for a name, with a grid of letters for pads and the mouse. A keyboard can also just type.
local menu = require("volley.menu")
local paint = require("volley.internal.paint")
local styles = require("volley.style")

local COLUMNS = 10

---@param text string
---@return string[]
local function letters_of(text)
  local letters = {}
  for letter in string.gmatch(text, utf8.charpattern) do
    letters[#letters + 1] = letter
  end
  return letters
end

---@param open Menu
---@param name string[]
---@param length integer
---@param is_offer boolean Whether it is still the name that was offered.
local function draw_name(open, name, length, is_offer)
  local style, plan = open.style, open.layout
  local slot = math.min(style.size * 1.6, (plan.panel.width - 2 * plan.padding) / length)
  local left, line =
    plan.panel.x + (plan.panel.width - slot * length) / 2, plan.top - style.size * 0.7
  for index = 1, length do
    local x, is_next = left + (index - 1) * slot, index == #name + 1
    local tint = is_next and scene.tick % 40 < 26 and style.accent or style.faint
    paint.rect(style, x + slot * 0.1, line, slot * 0.8, math.max(style.size / 10, 1), tint)
    if name[index] then
      local ink = is_offer and style.accent or style.tint
      paint.text(style, plan.pens.title, name[index], x + slot / 2, line, "Bottom", ink)
    end
  end
end

---@param options table Checked, with the defaults filled in.
---@param offered string
---@return string
return function(options, offered)
  local allowed, items = letters_of(options.letters), {}
  for index, letter in ipairs(allowed) do
    items[index] = { label = letter == " " and "_" or letter, id = letter }
  end
  while #items % COLUMNS ~= 0 do
    items[#items + 1] = { label = "", disabled = true }
  end
  local delete, done = #items + 1, #items + 2
  items[delete] = { label = options.delete_label, span = COLUMNS / 2 }
  items[done] = { label = options.done_label, span = COLUMNS / 2 }

  local name = {}
  ---@param letter string
  local function add(letter)
    local at = table.find(allowed, letter)
      or table.find(allowed, string.upper(letter))
      or table.find(allowed, string.lower(letter))
    if at and #name < options.length and (#name > 0 or letter ~= " ") then
      name[#name + 1] = allowed[at]
    end
  end
  for _, letter in ipairs(letters_of(offered)) do
    add(letter)
  end
  local is_offer, size = #name > 0, styles.complete(options.style).size
  local open = menu.open(items, {
    title = options.title,
    text = options.text,
    anchor = options.anchor,
    x = options.x,
    y = options.y,
    seat = options.seat,
    style = options.style,
    delay = options.delay,
    width = size * 20,
    columns = COLUMNS,
    header = size * 2.6,
    selected = is_offer and done or 1,
  })
  ---@param letter string
  local function enter(letter)
    -- A new letter replaces the name that was offered, as it would selected text.
    if is_offer and letter ~= "\b" then
      table.clear(name)
    end
    is_offer = false
    if letter == "\b" then
      table.remove(name)
    else
      add(letter)
    end
  end

  while true do
    local is_deaf, typed = open.steering.deaf_for > 0, input.typed(options.seat)
    if typed ~= "" and not is_deaf then
      for _, letter in ipairs(letters_of(typed)) do
        enter(letter)
      end
      open.selected = done
      paint.sound(open.style.move_sound)
    end
    local event, id = menu.update(open)
    if event == "back" or event and open.selected == delete then
      enter("\b")
    elseif event and open.selected == done then
      return (string.gsub(table.concat(name), " +$", ""))
    elseif event then
      enter(id)
      open.selected = #name == options.length and done or open.selected
    end
    menu.draw(open)
    draw_name(open, name, options.length, is_offer)
    wait(0)
  end
end
