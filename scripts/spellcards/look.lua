-- How every menu and talk of the game looks and sounds.
local style = require("volley.style")

---@type Style
local menus = {
  size = 25,
  accent = "#a0ffd8",
  selected = "#14102e",
  tint = "#eee8ff",
  faint = "#9890c0",
  background = "#0e0a28e8",
  border = "#b8985c",
  move_sound = "tick",
  confirm_sound = "sparkle",
  back_sound = "volley",
  letter_sound = "shoot",
}

return {
  menus = menus,
  shaded = style.with(menus, { shade = "#04031090" }),
  gold = "#ffd860",
  -- From the middle of the screen to the middle of the playfield.
  field_x = -150,
}
