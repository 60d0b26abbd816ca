return {
  update = function()
    if scene.tick == 10 or scene.tick == 11 then
      print(
        scene.tick,
        input.joined(1),
        input.joined(2),
        input.joined(3),
        input.aim(1),
        input.aim(2)
      )
    end
  end,
}
