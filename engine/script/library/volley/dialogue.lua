---Text that is typed out in a box, with the speaker's name and portrait.
local dialogue = {}

local expect = require("volley.internal.expect")
local paint = require("volley.internal.paint")
local steering = require("volley.internal.steering")
local styles = require("volley.style")

---@class Speaker
---@field name? string
---@field tint? string The colour of the name.
---@field portrait? string One of the scene's `sheets`, or a built-in shape. It stands on top of the box.
---@field frame? integer The portrait's frame.
---@field animation? string One of the portrait's animations, to play while the text is typed.
---@field side? string `"Left"`, which is the default, or `"Right"`.
---@field flip_x? boolean Mirrors the portrait.

---One thing that is said. It may also have any field of a `Speaker`, such as another `frame`.
---@class DialogueLine: Speaker
---@field text string
---@field speaker? Speaker
---@field on_start? fun() Runs when the line is reached or skipped, so the game is the same either way.

---@class DialogueOptions
---@field anchor? string The point of the screen, and of the box, that `x` and `y` count from. The default is `"Bottom"`.
---@field x? number
---@field y? number The default keeps the box a little way from the edge.
---@field width? number The default is most of the screen.
---@field rows? integer Lines of text in the box. A longer text turns pages. The default is 3.
---@field portrait_size? number The default is the height of the sheet's frame.
---@field speed? number Letters a second. The default is 45.
---@field auto? number Seconds after which a finished page turns by itself. By default it waits.
---@field skip? boolean False keeps the player from skipping it all. The default is true.
---@field hint? string Small text in the box's corner, such as which key skips.
---@field seat? integer The only seat that steers it. By default all do.
---@field style? Style

local SPEAKER = {
  name = "text",
  tint = "tint",
  portrait = "text",
  frame = "amount",
  animation = "text",
  side = "text",
  flip_x = "boolean",
}
local LINE = expect.merged(SPEAKER, { text = "text", speaker = "table", on_start = "function" })
local OPTIONS = expect.merged(paint.PANEL, {
  width = "positive",
  rows = "count",
  portrait_size = "positive",
  speed = "positive",
  auto = "amount",
  skip = "boolean",
  hint = "text",
})
local DEFAULTS = { anchor = "Bottom", rows = 3, speed = 45, skip = true }
local SIDES = { "Left", "Right" }
---The typing rests after these, for as long as so many letters take.
local RESTS =
  { ["."] = 8, ["!"] = 8, ["?"] = 8, [","] = 4, ["。"] = 8, ["！"] = 8, ["？"] = 8, ["、"] = 4 }
local LETTERS_PER_SOUND = 3

---@param given any
---@param owner string
---@return table
local function checked(given, owner)
  local line = expect.fields(type(given) == "table" and given or { text = given }, LINE, owner)
  expect.value(line.text, "text", "`text` of " .. owner)
  line = expect.merged(
    { side = "Left" },
    expect.fields(line.speaker, SPEAKER, "the speaker of " .. owner),
    line
  )
  if not table.find(SIDES, line.side) then
    expect.fail('`side` of %s must be "Left" or "Right", not %s', owner, expect.show(line.side))
  end
  return line
end

---Splits off as much of a text as fits in the box, at a space if the last row has one.
---@param text string
---@param pen Pen
---@param rows integer
---@return string page
---@return string rest
local function first_page(text, pen, rows)
  local function fits(letters)
    local _, _, lines = draw.text_size(string.sub(text, 1, utf8.offset(text, letters + 1) - 1), pen)
    return lines <= rows
  end
  local length = utf8.len(text) or 0
  -- No letter is much narrower than an eighth of the size, so a long text is never measured whole.
  local low, high = 1, math.min(length, math.ceil(rows * pen.width / pen.size * 8))
  if high == length and fits(length) then
    return text, ""
  end
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if fits(middle) then
      low = middle
    else
      high = middle - 1
    end
  end
  local cut = utf8.offset(text, low + 1)
  local space = string.find(string.sub(text, 1, cut), "[ \n][!-~\194-\223\128-\191]*$")
  cut = space and space > 1 and space or cut
  return string.sub(text, 1, cut - 1), (string.gsub(string.sub(text, cut), "^[ \n]+", ""))
end

---@param talk table
---@param line table
---@param is_typing boolean
local function draw_portraits(talk, line, is_typing)
  local box, style = talk.box, talk.style
  for _, side in ipairs(SIDES) do
    local last = talk.last_on[side]
    if last and last.portrait then
      local picture, is_speaking = talk.picture, last == line
      picture.sheet, picture.frame, picture.flip_x = last.portrait, last.frame, last.flip_x
      picture.animation = is_speaking and is_typing and last.animation or nil
      picture.tint = not is_speaking and "#707088" or nil
      local x = side == "Left" and box.x or box.x + box.width
      local y = box.y + style.size * (is_speaking and 0.2 or 0.7)
      paint.picture(style, picture, x, y, "Bottom" .. side, talk.options.portrait_size)
    end
  end
end

---@param talk table
---@param line table
---@param page string
---@param letters number? Nil for all of them.
local function draw_page(talk, line, page, letters)
  local box, style, pens = talk.box, talk.style, talk.pens
  local left, right = box.x + talk.padding, box.x + box.width - talk.padding
  paint.shade(style)
  draw_portraits(talk, line, letters ~= nil)
  paint.panel(style, box)
  if line.name then
    local x, y = line.side == "Left" and left or right, box.y + talk.padding * 0.7
    paint.text(style, pens.name, line.name, x, y, "Top" .. line.side, line.tint or style.accent)
  end
  pens.text.letters = letters
  paint.text(style, pens.text, page, left, talk.text_top, "TopLeft", style.tint)
  pens.text.letters = nil
  local bottom = box.y + box.height - talk.padding * 0.8
  if talk.options.hint then
    paint.text(style, pens.hint, talk.options.hint, left, bottom, "Left", style.faint)
  end
  if not letters then
    paint.arrow(
      style,
      right,
      bottom - (scene.tick % 40 < 20 and style.size / 8 or 0),
      0,
      1,
      style.accent
    )
  end
end

---Types a page out, and waits until it is turned. Returns false if the player skips.
---@param talk table
---@param line table
---@param page string
---@return boolean
local function show_page(talk, line, page)
  local options, letters = talk.options, {}
  for letter in string.gmatch(page, utf8.charpattern) do
    letters[#letters + 1] = letter
  end
  local shown, due, waited = 0, 0, 0
  while true do
    draw_page(talk, line, page, shown < #letters and shown or nil)
    wait(0)
    local command = steering.read(talk.steering)
    local goes_on = command == "confirm" or command == "click"
    if command == "back" and options.skip then
      paint.sound(talk.style.back_sound)
      return false
    elseif shown == #letters then
      waited = waited + 1
      if goes_on or options.auto and waited >= steering.ticks(options.auto) then
        return true
      end
    elseif goes_on then
      shown = #letters
    else
      local before = shown
      due = due + options.speed / scene.tick_rate
      while due >= 1 and shown < #letters do
        shown = shown + 1
        -- A point within a number, or a row of points, is no place to rest.
        local may_rest = #letters[shown] > 1 or letters[shown + 1] == " "
        due = due - 1 - (may_rest and RESTS[letters[shown]] or 0)
      end
      if math.ceil(shown / LETTERS_PER_SOUND) > math.ceil(before / LETTERS_PER_SOUND) then
        paint.sound(talk.style.letter_sound)
      end
    end
  end
end

---Shows the lines one after another, and waits until the last has been read. A confirming button or
---a click finishes the typing, and then turns the page. Going back skips the rest. Call it from `run`
---or a task.
---@param lines (string|DialogueLine)[] A string is a line with only a text.
---@param options DialogueOptions?
---@return boolean was_read False if the player skipped.
function dialogue.say(lines, options)
  local o = expect.fields(options, OPTIONS, "the dialogue's options", DEFAULTS)
  expect.list(lines, "a dialogue's lines")
  local style, own, has_names = styles.complete(o.style), {}, false
  for index, given in ipairs(lines) do
    own[index] = checked(given, "line " .. index)
    has_names = has_names or own[index].name ~= nil
  end
  local size = style.size
  local padding = math.round(size * 0.8)
  local width = o.width or math.min(draw.screen_size() - 2 * size, 36 * size)
  local pens = {
    text = { font = style.font, size = size, width = math.max(width - 2 * padding, size) },
    name = { font = style.title_font, size = size },
    hint = { font = style.font, size = size * 0.65 },
  }
  local _, row_height = draw.text_size("A", pens.text)
  local header = has_names and size * 1.2 or 0
  o.y = o.y
    or string.find(o.anchor, "Bottom") and -size
    or string.find(o.anchor, "Top") and size
    or 0
  local box = paint.place(o, width, math.round(header + o.rows * row_height + 2.3 * padding))
  local talk = {
    options = o,
    style = style,
    steering = steering.new(style, o.seat),
    box = box,
    pens = pens,
    padding = padding,
    text_top = box.y + padding + header,
    picture = {},
    last_on = {},
  }
  -- This tick's input is what started the talk.
  steering.read(talk.steering)
  local is_read = true
  for _, line in ipairs(own) do
    if line.on_start then
      line.on_start()
    end
    if line.name or line.portrait then
      talk.last_on[line.side] = line
    end
    local page, rest = nil, line.text
    while is_read and not (page and rest == "") do
      page, rest = first_page(rest, pens.text, o.rows)
      is_read = show_page(talk, line, page)
    end
  end
  return is_read
end

return dialogue
