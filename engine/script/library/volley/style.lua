---The look, sounds and buttons that menus, dialogue and high scores share. Keep one table of these
---fields in a module, and give it to each as its `style` option.
local style = {}

local expect = require("volley.internal.expect")

---Every field may be left out.
---@class Style
---@field font? string One of the scene's `fonts`.
---@field title_font? string The font of titles and speakers' names. The default is `font`.
---@field size? number The size of text, from which every other measure follows. The default is a 22nd of the screen's height, and at least 12.
---@field tint? string The colour of text.
---@field accent? string The colour of titles, sliders and the bar behind the selected item.
---@field selected? string The colour of the selected item's text.
---@field faint? string The colour of details and of disabled items.
---@field background? string The panel's colour. `"#00000000"` is no panel.
---@field border? string The colour of the panel's edge.
---@field shade? string A colour that is laid over the whole screen, behind the panel.
---@field corner? number The radius of corners. The default is a third of `size`.
---@field outline? number The thickness of a dark border round letters. The default is 0.
---@field layer? number Its layer on the screen. The default is 100, which is in front of the HUD.
---@field move_sound? string One of the scene's `sounds`, for when the selection or a value changes.
---@field confirm_sound? string For when something is chosen.
---@field back_sound? string For going back.
---@field letter_sound? string For dialogue that is being typed out.
---@field confirm_buttons? string[] The default is `start`, `fire` and `jump`: Enter, Z, Space and a pad's bottom button among others.
---@field back_buttons? string[] The default is `bomb` and `MouseRight`: C and a pad's right button among others.

local KINDS = {
  font = "text",
  title_font = "text",
  size = "positive",
  tint = "tint",
  accent = "tint",
  selected = "tint",
  faint = "tint",
  background = "tint",
  border = "tint",
  shade = "tint",
  corner = "amount",
  outline = "amount",
  layer = "number",
  move_sound = "text",
  confirm_sound = "text",
  back_sound = "text",
  letter_sound = "text",
  confirm_buttons = "texts",
  back_buttons = "texts",
}

local DEFAULTS = {
  tint = "#e2e6f2",
  accent = "#58c4ff",
  selected = "#0c1020",
  faint = "#8088a4",
  background = "#121524f0",
  border = "#3a4264",
  outline = 0,
  layer = 100,
  confirm_buttons = { "start", "fire", "jump" },
  back_buttons = { "bomb", "MouseRight" },
}

---Returns a copy of a style with some of its fields changed.
---@param base Style
---@param changes Style
---@return Style
function style.with(base, changes)
  return expect.fields(changes, KINDS, "the style", base)
end

---Returns a copy of a style with the defaults filled in, for drawing something of your own to match.
---@param given Style?
---@return table
function style.complete(given)
  local full = expect.fields(given, KINDS, "the style", DEFAULTS)
  local _, height = draw.screen_size()
  full.size = full.size or math.max(math.floor(height / 22), 12)
  full.corner = full.corner or full.size / 3
  full.title_font = full.title_font or full.font
  return full
end

return style
