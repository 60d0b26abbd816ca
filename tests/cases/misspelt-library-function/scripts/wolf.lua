--# selene: allow(incorrect_standard_library_use)
local Wolf = {}

function Wolf.sit() end

function Wolf.update(self)
  self.vy = math.sinn(self.age)
end

return Wolf
