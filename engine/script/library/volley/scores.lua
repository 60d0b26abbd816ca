---A table of high scores that is kept with `save`, and name entry. One table of `ScoreOptions` can
---serve all of these functions.
local scores = {}

local enter_name = require("volley.internal.name_entry")
local expect = require("volley.internal.expect")
local menu = require("volley.menu")
local paint = require("volley.internal.paint")
local styles = require("volley.style")

---@class Score
---@field name string
---@field score number
---@field note? string A further column, such as the stage that was reached.

---@class ScoreOptions
---@field key? string Where `save` keeps the table. The default is `"scores"`. Give each difficulty its own.
---@field places? integer How many it keeps, up to 100. The default is 10.
---@field defaults? Score[] The table until a score has been added.
---@field title? string The table's heading. The default is `"High scores"`.
---@field name_title? string The heading of name entry. The default is `"Enter your name"`.
---@field length? integer The most letters in a name, up to 32. The default is 8.
---@field letters? string The letters that a name may have. The default is A to Z, the digits, `.`, `-`, `!` and the space.
---@field delete_label? string The default is `"Delete"`.
---@field done_label? string The default is `"OK"`.
---@field delay? number Seconds before name entry takes input. The default is 0.3.
---@field anchor? string The point of the screen, and of the panel, that `x` and `y` count from. The default is `"Center"`.
---@field x? number
---@field y? number
---@field seat? integer The only seat that steers it. By default all do.
---@field style? Style

local OPTIONS = expect.merged(paint.PANEL, {
  key = "text",
  places = "count",
  defaults = "table",
  title = "text",
  name_title = "text",
  length = "count",
  letters = "text",
  delete_label = "text",
  done_label = "text",
  delay = "amount",
})
local DEFAULTS = {
  key = "scores",
  places = 10,
  defaults = {},
  title = "High scores",
  name_title = "Enter your name",
  length = 8,
  letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ.-! 0123456789",
  delete_label = "Delete",
  done_label = "OK",
  delay = 0.3,
}
local SCORE = { name = "text", score = "number", note = "text" }
local MAX_PLACES, MAX_LETTERS = 100, 32
local LAST_NAME = "last_name"
local NOBODY = "---"

---@param given any
---@param owner string
local function check_score(given, owner)
  expect.value(given, "table", owner)
  expect.fields(given, SCORE, owner)
  expect.value(given.name, "text", "`name` of " .. owner)
  expect.value(given.score, "number", "`score` of " .. owner)
end

---@param options ScoreOptions?
---@return table
local function read(options)
  local o = expect.fields(options, OPTIONS, "the scores' options", DEFAULTS)
  if o.places > MAX_PLACES or o.length > MAX_LETTERS then
    expect.fail(
      "a table has at most %d `places`, and a name's `length` is at most %d",
      MAX_PLACES,
      MAX_LETTERS
    )
  end
  for index, given in ipairs(o.defaults) do
    check_score(given, "default " .. index)
  end
  return o
end

---A saved value as one short line, or nil if it is no text.
---@param value any
---@return string?
local function tidy(value)
  local length = type(value) == "string" and utf8.len(value)
  if length then
    local short = string.sub(value, 1, utf8.offset(value, math.min(length, MAX_LETTERS) + 1) - 1)
    return (string.gsub(short, "%c", " "))
  end
end

---The place that a score would take. Of two that are equal, the earlier stays ahead.
---@param list Score[]
---@param score number
---@return integer
local function place_in(list, score)
  local place = #list + 1
  while place > 1 and list[place - 1].score < score do
    place = place - 1
  end
  return place
end

---The table, from whatever is saved. Also says whether some of that could not be read.
---@param options table
---@return Score[]
---@return boolean
local function load_table(options)
  local saved, list = save.get(options.key), {}
  local is_damaged = saved ~= nil and type(saved) ~= "table" and not expect.is_finite(saved)
  -- An earlier version of the game may have kept a best score, or scores with no names.
  local rows = type(saved) == "table" and (saved.score and { saved } or saved)
    or expect.is_finite(saved) and { saved }
    or options.defaults
  for _, row in pairs(rows) do
    row = type(row) == "table" and row or { score = row }
    local score = tonumber(row.score)
    if score and expect.is_finite(score) then
      local entry = { name = tidy(row.name) or NOBODY, score = score, note = tidy(row.note) }
      table.insert(list, place_in(list, score), entry)
      list[options.places + 1] = nil
    else
      is_damaged = true
    end
  end
  return list, is_damaged
end

---Returns the table, best first. Whatever is saved there that is not a score is left out.
---@param options ScoreOptions?
---@return Score[]
function scores.list(options)
  return (load_table(read(options)))
end

---Returns the best score, or 0.
---@param options ScoreOptions?
---@return number
function scores.best(options)
  local first = scores.list(options)[1]
  return first and first.score or 0
end

---Returns the place that a score would take, or nil if it is too low for the table or not above 0.
---@param score number
---@param options ScoreOptions?
---@return integer?
function scores.place(score, options)
  expect.value(score, "number", "the score")
  local o = read(options)
  local place = place_in(load_table(o), score)
  return score > 0 and place <= o.places and place or nil
end

---Adds a score, if it is good enough, and returns its place. If what was saved could not all be
---read, that is first copied to the key with `.damaged` after it.
---@param entry Score
---@param options ScoreOptions?
---@return integer?
function scores.add(entry, options)
  check_score(entry, "the entry")
  local o, place = read(options), scores.place(entry.score, options)
  if place then
    local list, is_damaged = load_table(o)
    local old = save.get(o.key)
    table.insert(list, place, entry)
    list[o.places + 1] = nil
    save.set(o.key, list)
    if is_damaged then
      -- With no room for the copy, the new score matters more.
      pcall(save.set, o.key .. ".damaged", old)
    end
  end
  return place
end

---Returns a score with commas between its thousands, as in `"1,250,000"`.
---@param score number
---@return string
function scores.format(score)
  expect.value(score, "number", "the score")
  if math.abs(score) >= 1e18 then
    return string.format("%.3g", score)
  end
  local text, commas = string.format("%d", math.round(score)), 1
  while commas > 0 do
    text, commas = string.gsub(text, "^(-?%d+)(%d%d%d)", "%1,%2")
  end
  return text
end

---Asks for a name, and waits for it. The player types it, or picks its letters with the arrows, a pad
---or the mouse. The last name that was entered is offered, and is kept under the key `last_name`.
---@param options ScoreOptions?
---@param text string? A line under the heading.
---@return string name It is `"---"` if the player left it empty.
function scores.enter_name(options, text)
  local o = read(options)
  o.title, o.text = o.name_title, text
  local name = enter_name(o, tidy(save.get(LAST_NAME)) or "")
  save.set(LAST_NAME, name ~= "" and name or nil)
  return name ~= "" and name or NOBODY
end

---Shows the table, and waits until the player leaves it.
---@param options ScoreOptions?
---@param place integer? A row to pick out.
function scores.show(options, place)
  local o = read(options)
  local list, style = load_table(o), styles.complete(o.style)
  local screen_width, screen_height = draw.screen_size()
  local size = style.size
  local pen, pitch = { font = style.font, size = size * 0.9 }, math.round(size * 1.25)
  local count = math.clamp(math.floor((screen_height - 6 * size) / pitch), 1, o.places)
  local rows, widths = {}, { size * 1.6, size * 6, size * 4, 0 }
  for index = 1, o.places do
    local entry = list[index]
    rows[index] = entry
        and { tostring(index), entry.name, scores.format(entry.score), entry.note or "" }
      or { tostring(index), NOBODY, "", "" }
    for column, text in ipairs(rows[index]) do
      widths[column] =
        math.max(widths[column], text == "" and 0 or draw.text_size(text, pen) + size)
    end
  end
  local width = widths[1] + widths[2] + widths[3] + widths[4]
  local menu_options = expect.merged(expect.only(o, paint.PANEL), {
    title = o.title,
    header = count * pitch + size / 2,
    width = math.min(
      math.max(width + 3 * size, draw.text_size(o.title, pen) * 1.5 + 3 * size),
      screen_width
    ),
  })
  -- A table that is taller than the screen has pages, which the button turns.
  local first = math.floor((math.clamp(place or 1, 1, o.places) - 1) / count) * count + 1
  local open = menu.open({ o.done_label }, menu_options)
  local panel = open.layout.panel
  local left, top = panel.x + (panel.width - width) / 2, open.layout.top - menu_options.header
  while true do
    local event = menu.update(open)
    if event == "back" or event and (place or first + count > #list) then
      return
    end
    first = event and first + count or first
    menu.draw(open)
    for index = first, math.min(first + count - 1, o.places) do
      local row, y = rows[index], top + (index - first + 0.5) * pitch
      local tint = index == place and style.accent or list[index] and style.tint or style.faint
      if index == place then
        paint.rect(style, left - size / 2, y - pitch / 2, width + size, pitch, style.accent, 0.2)
      end
      paint.text(style, pen, row[1], left + widths[1] - size * 0.8, y, "Right", style.faint)
      paint.text(style, pen, row[2], left + widths[1], y, "Left", tint)
      paint.text(style, pen, row[3], left + width - widths[4], y, "Right", tint)
      paint.text(style, pen, row[4], left + width, y, "Right", style.faint)
    end
    wait(0)
  end
end

---Ends a game: if the score is good enough it asks for a name and adds it, and then it shows the
---table. It waits, so call it from `run` or a task.
---@param score number
---@param options ScoreOptions?
---@param note string? For the table's last column.
---@return integer? place
function scores.record(score, options, note)
  local place = scores.place(score, options)
  if place then
    local name = scores.enter_name(options, string.format("#%d   %s", place, scores.format(score)))
    place = scores.add({ name = name, score = score, note = note }, options)
  end
  scores.show(options, place)
  return place
end

return scores
