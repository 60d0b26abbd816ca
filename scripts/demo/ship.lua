-- The ship. The engine moves it and fires its gun; this adds the charge shot and the power-ups.
local CHARGE_SECONDS = 1.4
local MAX_POWER = 4

local Ship = { defaults = { charge = 0, power = 0 } }

---@param seat number
---@param hull number
---@param is_full boolean
local function show_gauges(seat, hull, is_full)
  local x, glow = 14 + (seat - 1) * 160, is_full and "#ffffff" or "#3090d0"
  hud.bar(
    "hull" .. seat,
    hull,
    { anchor = "BottomLeft", x = x, y = -22, width = 140, tint = "#60f080" }
  )
  hud.bar(
    "charge" .. seat,
    0,
    { anchor = "BottomLeft", x = x, y = -12, width = 140, height = 6, tint = glow }
  )
end

---@param self Entity
---@param dt number
function Ship.update(self, dt)
  local seat = self.player.seat
  if input.held("fire", seat) then
    self.charge = math.min(self.charge + dt / CHARGE_SECONDS, 1)
  else
    if self.charge == 1 then
      self:fire("wave", { radius = 30 })
    end
    self.charge = 0
  end

  if input.pressed("swap", seat) then
    local lance = self.player.weapon == "shot"
    self.player.weapon = lance and "lance" or "shot"
    self.player.cooldown = lance and 0.22 or 0.11
  end

  local health = self.health
  local hull, is_full = health.current / health.max, self.charge == 1
  if hull ~= self.shown_hull or is_full ~= self.shown_full then
    self.shown_hull, self.shown_full = hull, is_full
    show_gauges(seat, hull, is_full)
  end
  hud.bar("charge" .. seat, self.charge)
end

-- Each level of power adds a weapon: side guns, a wingman, seekers and another wingman.
---@param self Entity
function Ship.run(self)
  local wingmen = {}
  while true do
    if #wingmen < math.floor(self.power / 2) then
      local side = #wingmen == 0 and -1 or 1
      table.insert(
        wingmen,
        spawn("wingman", { parent = { id = self, x = -14, y = 34 * side, lag = 0.1 } })
      )
    end
    if input.held("fire", self.player.seat) then
      if self.power >= 1 then
        self:fire("shot", { count = 2, spread = 0.3, radius = 20 })
      end
      if self.power >= 3 then
        self:fire("seeker", { count = 2, spread = 2.4 })
      end
      for _, wingman in ipairs(wingmen) do
        wingman:fire("shot")
      end
    end
    wait(0.35)
  end
end

---@param self Entity
---@param name string
function Ship.on_event(self, name)
  if name == "power" then
    self.power = math.min(self.power + 1, MAX_POWER)
  elseif name == "repair" then
    self.health.current = self.health.max
  end
end

---@param self Entity
function Ship.on_death(self)
  hud.bar("hull" .. self.player.seat, 0)
  spawn("power", { x = math.min(self.x + 300, 900), y = self.y })
end

return Ship
