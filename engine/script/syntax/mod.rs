//! Reading Lua without running it.
