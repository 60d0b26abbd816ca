//! The Lua API.

mod arguments;
mod basics;
mod contacts;
mod faults;
mod hints;
mod library;
mod methods;
mod order;
mod parsing;
mod phases;
pub mod queries;
mod quitting;
mod rules;
mod safe_path;
mod starting;
mod updates;
