//! What to write in place of a name or a piece of syntax that is wrong.
