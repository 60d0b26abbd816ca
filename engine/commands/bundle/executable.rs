//! A bundle for a desktop: the runtime's executable, with the game on its end.

use std::fs::File;
use std::io::{self, Write};

use crate::platform::exit;
use crate::platform::signature::ALIGNMENT;
use crate::player::bundle::Bundle;

pub fn write(player: &[u8], bundle: &Bundle, mut file: &File) -> io::Result<()> {
    let game = bundle.encode();
    // Then a signer puts nothing between the game and its signature.
    let length = player.len() + game.len();
    let padding = &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length];
    [player, padding, &game].into_iter().try_for_each(|part| file.write_all(part))?;
    let_readers_run(file)?;
    if exit::interrupted() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
}

#[cfg(unix)]
fn let_readers_run(file: &File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let found = file.metadata()?;
    let mode = found.permissions().mode();
    let runnable = PermissionsExt::from_mode(mode | (mode & 0o444) >> 2);
    if found.is_file() { file.set_permissions(runnable) } else { Ok(()) }
}

#[cfg(not(unix))]
fn let_readers_run(_: &File) -> io::Result<()> {
    Ok(())
}
