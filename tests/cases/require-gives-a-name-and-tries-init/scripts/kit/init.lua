return { size = require(... .. ".sizes") }
