//! The Lua API.

mod basics;
mod faults;
mod hints;
mod library;
mod methods;
mod parsing;
mod phases;
mod rules;
mod updates;
