local seen = {}

return {
  update = function()
    for _, name in ipairs({ "up", "down", "left", "right", "seat" }) do
      if input.pressed(name) or input.released(name) then
        table.insert(seen, (input.held(name) and "+" or "-") .. name .. scene.tick)
      end
    end
    if scene.tick == 10 then
      print("[" .. table.concat(seen, " ") .. "]")
    end
  end,
}
