print(..., require("kit").size)
return {}
