//! Every test of the engine, in one binary.

mod bulletml;
mod cases;
mod checkpoints;
mod command_line;
mod coop;
mod determinism;
mod docs;
mod faults;
mod games;
mod input;
mod layers;
mod looks;
mod maps;
mod pinned;
mod recordings;
mod released;
mod reloading;
mod save_data;
mod scenes;
mod scripts;
mod state;
mod studio;
mod support;
mod systems;
mod time;
mod tools;
