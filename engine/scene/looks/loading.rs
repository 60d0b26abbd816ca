//! What sheets and sounds need as a scene loads, before and after its media are opened.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::aseprite::{Export, MAX_SCENE_FRAMES};
use super::sheet::Sheet;
use super::sound::Sound;
use crate::assets::sound::Decoder;
use crate::assets::{Bytes, Files, Image};
use crate::diagnostics::Fault;
use crate::scene::reader::{Findings, Place, Reference, Target};
use crate::schema::Text;

/// The Aseprite files of a scene's sheets.
pub struct Exports {
    /// Each is read once, however many sheets name it.
    files: BTreeMap<Text, Result<Export, Fault>>,
    /// The paths of an export and of an image that a sheet cuts by it.
    pairs: BTreeSet<(Text, Text)>,
    frames_left: usize,
}

impl Exports {
    /// Completes the sheets. One that cannot be completed is a fault, and is left out.
    pub fn read(
        sheets: &mut Arc<BTreeMap<Text, Sheet>>,
        files: &mut Files,
        findings: &mut Findings,
    ) -> Self {
        let mut exports =
            Self { files: BTreeMap::new(), pairs: BTreeSet::new(), frames_left: MAX_SCENE_FRAMES };
        Arc::make_mut(sheets).retain(|name, sheet| {
            let Some(place) = findings.entries.get(&format!("sheets.{name}")).cloned() else {
                return true;
            };
            let completed = exports.complete(name, sheet, &place, files, findings);
            completed.map_err(|fault| findings.add(fault)).is_ok()
        });
        exports
    }

    fn complete(
        &mut self,
        name: &str,
        sheet: &mut Sheet,
        place: &Place,
        files: &mut Files,
        findings: &mut Findings,
    ) -> Result<(), Fault> {
        let refuse = |why: &str| place.fault(format!("sheet `{name}` {why}"));
        let Some(path) = sheet.aseprite.clone() else {
            return match (sheet.image.is_empty(), sheet.frame_size, sheet.spacing) {
                (true, ..) => Err(refuse("needs `image` or `aseprite`")),
                (_, None, 1..) => Err(refuse("needs a `frame_size` to have `spacing`")),
                _ => Ok(()),
            };
        };
        if sheet.frame_size.is_some() || sheet.margin > 0 || sheet.spacing > 0 {
            return Err(refuse(
                "is cut as its `aseprite` file says, so it takes no `frame_size`, `margin` or `spacing`",
            ));
        }
        if let Err(message) = files.read_named("file", &path) {
            // It is reported here, so that the names that it would have given are not.
            findings.references.retain(|it| !matches!(it.target, Target::File) || it.name != path);
            return Err(place.fault(message));
        }
        let read = || Export::read(&path, files, &mut self.frames_left);
        let export =
            self.files.entry(path.clone()).or_insert_with(read).as_ref().map_err(Fault::clone)?;
        if sheet.image.is_empty() {
            let nameless = || Err(refuse(&format!("needs `image`, since `{path}` names none")));
            sheet.image = export.image(files).unwrap_or_else(nameless)?;
            let (name, place) = (sheet.image.clone(), place.clone());
            findings.references.push(Reference { target: Target::File, name, place });
        }
        export.fill(sheet, &mut self.frames_left).map_err(|message| place.fault(message))?;
        self.pairs.insert((path, sheet.image.clone()));
        Ok(())
    }

    /// Checks each against its image, and gives the warnings.
    pub fn check(self, images: &BTreeMap<Text, Image>, findings: &mut Findings) -> Vec<Fault> {
        let mut warnings = Vec::new();
        for (json, path) in &self.pairs {
            if let (Ok(export), Some(image)) = (&self.files[json], images.get(path)) {
                match export.check(path, image) {
                    Ok(more) => warnings.extend(more),
                    Err(fault) => findings.add(fault),
                }
            }
        }
        warnings
    }
}

/// Checks each sound's loop points against its file.
pub fn check_loops(
    sounds: &BTreeMap<Text, Sound>,
    opened: &BTreeMap<Text, Bytes>,
    findings: &mut Findings,
) {
    let mut measured = BTreeMap::new();
    for (name, sound) in sounds.iter().filter(|(_, sound)| sound.has_loop_points()) {
        let measure = || {
            let decoder = Decoder::open(opened.get(&sound.file)?).ok()?;
            Some((decoder.rate(), decoder.length()))
        };
        if let Some((rate, length)) = *measured.entry(&sound.file).or_insert_with(measure)
            && let Err(why) = sound.check_loop(rate, length)
            && let Some(place) = findings.entries.get(&format!("sounds.{name}")).cloned()
        {
            findings.fault(&place, format!("sound `{name}`: {why}"));
        }
    }
}
