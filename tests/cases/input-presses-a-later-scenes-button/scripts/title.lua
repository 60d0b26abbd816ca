return {
  run = function()
    load_scene("levels/one.ron")
  end,
}
