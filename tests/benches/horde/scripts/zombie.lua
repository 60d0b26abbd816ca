local monster = require("monster")

return monster.script({ update = monster.chase })
