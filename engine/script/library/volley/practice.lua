---A menu that starts the game at any phase.
local practice = {}

local expect = require("volley.internal.expect")
local fade = require("volley.fade")
local menu = require("volley.menu")

---@class PracticeEntry
---@field phase string As for `--phase`, such as `"boss/spiral"`.
---@field label? string The default is the phase's name.
---@field scene? string Its scene, if that is not the menu's `scene`.
---@field detail? string As for a menu's item.
---@field note? string
---@field tint? string

---It also takes a menu's options.
---@class PracticeOptions: MenuOptions
---@field scene? string The scene to load, as for `load_scene`. The default is this one.
---@field params? table For its stage, which also gets the phase as `params.practice`.
---@field locked? boolean Disables each phase until `practice.unlock` has been called with it.

local KEY = "practice"
local ENTRY =
  { phase = "text", label = "text", scene = "text", detail = "text", note = "text", tint = "tint" }
local OWN_OPTIONS = { scene = "text", params = "table", locked = "boolean" }

---@return table<string, boolean>
local function unlocked()
  local saved, phases = save.get(KEY), {}
  for phase, is_open in pairs(type(saved) == "table" and saved or {}) do
    if type(phase) == "string" and is_open == true then
      phases[phase] = true
    end
  end
  return phases
end

---Notes, with `save` under the key `practice`, that the player has reached a phase.
---@param phase string As it is written in the menu's entry.
function practice.unlock(phase)
  local phases = unlocked()
  if not phases[phase] then
    phases[phase] = true
    save.set(KEY, phases)
  end
end

---Returns an entry for each phase of a script, as in `practice.phases(require("warden"), "boss")`.
---@param script table
---@param stage_phase string? For a boss, the stage's phase in which it appears.
---@return PracticeEntry[]
function practice.phases(script, stage_phase)
  expect.value(script.phases, "table", "the script's `phases`")
  local entries = {}
  for index, phase in ipairs(script.phases) do
    entries[index] = { phase = (stage_phase and stage_phase .. "/" or "") .. phase.name }
  end
  return entries
end

---Shows the menu, and fades to the phase that the player chooses. It returns if the player goes
---back. Call it from `run` or a task.
---@param entries (string|PracticeEntry)[] A string is an entry with only a phase.
---@param options PracticeOptions?
function practice.choose(entries, options)
  local own = expect.fields(
    expect.only(options or {}, OWN_OPTIONS),
    OWN_OPTIONS,
    "the practice menu's options"
  )
  local menu_options = expect.merged({ title = "Practice" }, options or {})
  for name in pairs(OWN_OPTIONS) do
    menu_options[name] = nil
  end
  expect.list(entries, "the practice menu's entries")
  local open, items = unlocked(), {}
  for index, given in ipairs(entries) do
    local entry =
      expect.fields(type(given) == "table" and given or { phase = given }, ENTRY, "entry " .. index)
    expect.value(entry.phase, "text", "`phase` of entry " .. index)
    local name = string.gsub(string.match(entry.phase, "[^/]*$"), "_", " ")
    items[index] = {
      id = entry,
      label = entry.label or (string.gsub(name, "^%l", string.upper)),
      detail = entry.detail,
      note = entry.note,
      tint = entry.tint,
      disabled = own.locked and not open[entry.phase],
    }
  end
  local entry = menu.choose(items, menu_options)
  if entry then
    local params = expect.merged(own.params or {}, { practice = entry.phase })
    fade.load_scene(entry.scene or own.scene, params, { phase = entry.phase })
  end
end

return practice
