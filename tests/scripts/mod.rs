//! The Lua API.

mod basics;
