return function()
  save.set("lives", 8)
  return save.get("lives")
end
