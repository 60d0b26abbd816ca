//! Every test of the engine, in one binary.

mod maps;
mod scripts;
mod support;
