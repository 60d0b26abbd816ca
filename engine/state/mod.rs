//! All that a tick changes, apart from Lua.
