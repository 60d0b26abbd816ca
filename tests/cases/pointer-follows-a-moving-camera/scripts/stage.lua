local function say(x, y)
  return math.round(x) .. "," .. math.round(y)
end

return {
  update = function()
    if scene.tick % 30 == 1 then
      print(
        scene.tick,
        say(input.pointer()),
        say(input.pointer(1, "Center")),
        input.pointer_moved(),
        input.pressed("MouseLeft")
      )
    end
  end,
}
