//! "Did you mean" for names that do not exist.

/// Edit distance is quadratic, and nothing this long is a typing slip.
const MAX_COMPARED_CHARS: usize = 100;
const MAX_LISTED: usize = 12;

fn shorten(name: &str) -> String {
    name.chars().take(MAX_COMPARED_CHARS).collect()
}

/// The valid name that takes the fewest edits to reach, and how many it takes.
pub fn nearest<S: AsRef<str>>(
    name: &str,
    valid: impl IntoIterator<Item = S>,
) -> Option<(usize, S)> {
    let name = shorten(name).to_lowercase();
    let distance = |other: &S| strsim::osa_distance(&name, &shorten(other.as_ref()).to_lowercase());
    valid
        .into_iter()
        .map(|other| (distance(&other), other))
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
}

/// The valid name for which this one is likely a typing slip.
pub fn closest<S: AsRef<str>>(name: &str, valid: impl IntoIterator<Item = S>) -> Option<S> {
    let (edits, meant) = nearest(name, valid)?;
    (edits <= if meant.as_ref().len() <= 4 { 1 } else { 2 }).then_some(meant)
}

/// The message for a name that is not among the valid ones, such as an unknown prefab.
pub fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    valid: impl IntoIterator<Item = S>,
) -> String {
    let valid: Vec<S> = valid.into_iter().collect();
    let mut names: Vec<&str> = valid.iter().map(AsRef::as_ref).collect();
    let name = shorten(name);
    let Some((edits, meant)) = nearest(&name, names.iter().copied()) else {
        return format!("unknown {what} `{name}`; there are none");
    };
    let mut message = format!("unknown {what} `{name}`; did you mean `{meant}`?");
    if edits > 2 && (2..=MAX_LISTED).contains(&names.len()) {
        names.sort_unstable();
        message += &format!(" The choices are: {}", names.join(", "));
    }
    message
}
