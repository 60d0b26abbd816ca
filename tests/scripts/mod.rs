//! The Lua API.

mod basics;
mod faults;
mod library;
mod phases;
mod rules;
mod updates;
