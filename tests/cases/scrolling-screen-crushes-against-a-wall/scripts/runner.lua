return {
  on_crush = function(_, solid)
    game.score = game.score + solid.id
  end,
}
