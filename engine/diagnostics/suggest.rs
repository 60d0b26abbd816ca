//! "Did you mean" for names that do not exist.

/// Edit distance is quadratic, and nothing this long is typed by hand.
const MAX_COMPARED_CHARS: usize = 100;
/// Room for every key's name.
const MAX_LISTED_BYTES: usize = 800;

fn shorten(name: &str) -> String {
    name.chars().take(MAX_COMPARED_CHARS).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// How many characters a name has, without any folder and extension, which most files share.
fn own_length(name: &str) -> usize {
    let file = file_name(name);
    let stem = file.rsplit_once('.').filter(|_| name.contains('/')).map_or(file, |(stem, _)| stem);
    stem.chars().count()
}

/// How far apart two names are, if one could be a typo for the other. Short names are all near each other.
fn closeness(name: &str, other: &str) -> Option<usize> {
    let (length, other_length) = (name.chars().count(), other.chars().count());
    let allowed = match own_length(name).max(own_length(other)) {
        _ if length.min(other_length) < 2 => 0,
        ..6 => 1,
        _ => 2,
    };
    let edits =
        (length.abs_diff(other_length) <= allowed).then(|| strsim::osa_distance(name, other));
    let is_in_another_folder = || file_name(name) == file_name(other);
    edits.filter(|edits| *edits <= allowed).or_else(|| is_in_another_folder().then_some(3))
}

/// The valid name for which this one is likely a typo, if there is one.
pub fn closest<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> Option<S> {
    let name = shorten(name).to_lowercase();
    let measured = |other: S| {
        let text = shorten(other.as_ref()).to_lowercase();
        let shared = name.chars().zip(text.chars()).take_while(|(a, b)| a == b).count();
        Some(((closeness(&name, &text)?, std::cmp::Reverse(shared)), other))
    };
    let close = valid.into_iter().filter_map(measured);
    close.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, meant)| meant)
}

/// The end of a message that has no name to suggest: all that are valid.
pub fn choices<'a>(valid: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<&str> = valid.into_iter().collect();
    names.sort_unstable();
    names.dedup();
    let mut bytes = 0;
    let fits = |name: &&&str| {
        bytes += name.len().min(MAX_COMPARED_CHARS) + 2;
        bytes <= MAX_LISTED_BYTES
    };
    let listed: Vec<String> = names.iter().take_while(fits).map(|name| shorten(name)).collect();
    match names.len() - listed.len() {
        _ if names.is_empty() => "there are none".to_owned(),
        0 => format!("the choices are: {}", listed.join(", ")),
        more => format!("the choices are: {}, and {more} more", listed.join(", ")),
    }
}

/// The message for a name that is not among the valid ones, such as an unknown prefab.
pub fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    valid: impl IntoIterator<Item = S>,
) -> String {
    let valid: Vec<S> = valid.into_iter().collect();
    let names = || valid.iter().map(AsRef::as_ref);
    let rest = closest(name, names())
        .map_or_else(|| choices(names()), |meant| format!("did you mean `{meant}`?"));
    format!("unknown {what} `{}`; {rest}", shorten(name))
}
