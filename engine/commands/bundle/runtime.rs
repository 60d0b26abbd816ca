//! Finding a runtime: a built player for a target, of this version.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

use super::target::Target;
use crate::platform::exit::Failure;
use crate::platform::signature::Signature;
use crate::platform::terminal::say;
use crate::player::bundle::{MARK, stamp};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Even an unoptimised player is far smaller.
const MAX_BYTES: u64 = 1 << 30;

pub struct Runtime {
    /// The player's file.
    pub path: PathBuf,
    /// With no signature.
    pub bytes: Vec<u8>,
}

impl Runtime {
    /// `given` is a runtime's folder, or the player's file in it.
    pub fn find(target: Target, given: Option<&Path>, studio: bool) -> Result<Self, Failure> {
        if let Some(place) = given {
            return Self::open(place, target, studio).map_err(Failure::Message);
        }
        let this = std::env::current_exe()
            .map_err(|why| Failure::Message(format!("cannot find this program's file: {why}")))?;
        let data = BaseDirs::new().map(|folders| folders.data_dir().join("volley"));
        let homes = this.parent().into_iter().chain(data.as_deref());
        let mut refusals = Vec::new();
        for place in homes.map(|home| home.join("runtimes").join(target.to_string())) {
            match Self::open(&place, target, studio) {
                Ok(runtime) => return Ok(runtime),
                Err(why) if place.exists() || target != Target::THIS => refusals.push(why),
                Err(_) => {}
            }
        }
        if target != Target::THIS {
            return Err(Failure::Message(format!(
                "there is no {target} runtime for Volley {VERSION}:\n  {}\n\
                 Copy that folder from this version's release, or build it in its source with:\n  \
                 .ci/runtime {target}",
                refusals.join("\n  ")
            )));
        }
        if studio && !cfg!(feature = "studio") {
            return Err(Failure::Usage(
                "this volley was built without its `studio` feature".into(),
            ));
        }
        refusals.iter().for_each(|why| say(format!("warning: {why}; using this program instead")));
        Self::read(this).map_err(Failure::Message)
    }

    fn read(path: PathBuf) -> Result<Self, String> {
        let refuse = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        // Opening a pipe would wait for ever.
        match path.metadata() {
            Ok(file) if file.is_file() && file.len() <= MAX_BYTES => {}
            Ok(_) => return Err(refuse(&"this is not a runtime")),
            Err(_) if !path.exists() => return Err(refuse(&"it does not exist")),
            Err(why) => return Err(refuse(&why)),
        }
        let mut bytes = std::fs::read(&path).map_err(|why| refuse(&why))?;
        Signature::remove(&mut bytes);
        Ok(Self { path, bytes })
    }

    fn open(place: &Path, target: Target, studio: bool) -> Result<Self, String> {
        let (name, magic) = target.player();
        let runtime = Self::read(if place.is_dir() { place.join(name) } else { place.into() })?;
        let problem = match stamp_in(&runtime.bytes) {
            _ if runtime.bytes.ends_with(MARK) => "this is a bundle, and not a runtime".into(),
            Some(_) if !runtime.bytes.starts_with(magic) => {
                format!("this runtime is for another target than {target}")
            }
            Some((VERSION, "player")) if studio => "this runtime has no studio".into(),
            Some((VERSION, _)) => return Ok(runtime),
            Some((other, _)) => format!("this runtime is Volley {other}, and not {VERSION}"),
            None => format!("this is not a runtime of Volley {VERSION}"),
        };
        Err(format!("{}: {problem}", runtime.path.display()))
    }
}

/// The version and the kind in a runtime's stamp.
fn stamp_in(mut bytes: &[u8]) -> Option<(&str, &str)> {
    // A literal for the stamp's opening would itself be found.
    let opening = &stamp().as_bytes()[1..stamp().find(VERSION)?];
    while bytes.skip_until(b'~').ok()? > 0 {
        if let Some(rest) = bytes.strip_prefix(opening) {
            let end = rest.iter().take(100).position(|byte| *byte == b'~')?;
            return str::from_utf8(&rest[..end]).ok()?.split_once(' ');
        }
    }
    None
}
