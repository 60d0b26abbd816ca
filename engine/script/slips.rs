//! Replaced by `hints`.
