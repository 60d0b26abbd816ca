-- What the Swift and the Queen say. Each has three faces in `portraits.png`.
local dialogue = require("volley.dialogue")
local look = require("spellcards.look")
local move = require("volley.move")
local style = require("volley.style")

local talks = {}

local SWIFT = { name = "Swift", tint = "#90c8ff", portrait = "portraits", frame = 0 }
local QUEEN = { name = "The Moth Queen", portrait = "portraits", frame = 3, side = "Right" }
local STERN, GLAD, FIERCE, WEARY = 1, 2, 4, 5

---@param lines DialogueLine[]
local function say(lines)
  dialogue.say(lines, {
    x = look.field_x,
    width = 572,
    y = -14,
    rows = 2,
    portrait_size = 280,
    hint = (options.keys("bomb")[1] or "Bomb") .. " or a right click skips",
    style = style.with(look.menus, { size = 23, background = "#0e0a28" }),
  })
end

local function descend()
  spawn("figure", { x = 300, y = -90, name = "figure" }):task(function(figure)
    move.to(figure, 300, 150, 1.5)
  end)
end

function talks.before()
  wait(0.5)
  say({
    {
      speaker = SWIFT,
      text = "Three nights, and the moon has not moved. Who is holding back the dawn?",
    },
    {
      speaker = QUEEN,
      text = "I am. It is the finest lamp we ever had, and my moths are not done dancing.",
      on_start = descend,
    },
    { speaker = SWIFT, frame = STERN, text = "Some of us eat breakfast. Let it set!" },
    {
      speaker = QUEEN,
      frame = FIERCE,
      text = "Then dance with me, little bird. Six cards, and mind your feathers.",
    },
  })
  -- The button that skips is also the bomb.
  wait(0.3)
end

function talks.after()
  say({
    { speaker = QUEEN, frame = WEARY, text = "Enough. My wings are heavy. Let the moon go down." },
    { speaker = SWIFT, frame = GLAD, text = "It will be back tonight, you know. Save me a dance." },
  })
end

return talks
