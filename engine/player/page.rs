//! The web runtime's `main`: it plays the bundle that the page has fetched.

use std::process::ExitCode;
use std::str::FromStr;

use super::bundle::Bundle;
use super::headless;
use super::pilot::Pilot;
use super::window::play_in_page;
use crate::diagnostics::Fault;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::save_file::SavePlace;
use crate::platform::{browser, clock};
use crate::script::Scripts;

pub fn run() -> ExitCode {
    Scripts::set_backstop(clock::CLOCKS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    let pool = pool.build_global().map_err(|error| Failure::Message(error.to_string()));
    let outcome = pool.and_then(|()| play());
    match &outcome {
        Err(Failure::Message(why) | Failure::Usage(why)) => browser::tell(c"fail", why),
        Err(Failure::Faults(faults)) if !faults.is_empty() => {
            browser::tell(
                c"fail",
                faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"),
            );
        }
        _ => {}
    }
    exit::status(outcome)
}

/// A flag in the page's address. Hosts add their own, so unknown ones are let be.
fn flag(name: &str) -> Option<String> {
    String::from_utf8(browser::call(c"flag", name, &[]).ok()??).ok()
}

fn number<T: FromStr>(name: &str) -> Result<Option<T>, Failure> {
    let wrong = |text: &str| format!("`{name}` in the page's address cannot be `{text}`");
    flag(name).map(|text| text.parse().map_err(|_| Failure::Usage(wrong(&text)))).transpose()
}

fn play() -> CommandResult {
    for (name, what) in [("join", "co-op"), ("serve", "co-op"), ("studio", "studio")] {
        if flag(name).is_some() {
            let why = format!("a web page has no {what}; that needs Volley on a computer");
            return Err(Failure::Usage(why));
        }
    }
    let bytes = browser::call(c"game", "", &[]).map_err(Failure::Message)?;
    let game = Bundle::decode(&bytes.unwrap_or_default())?.into_game();
    let game = game.starting_with(number("seed")?, None);
    let pilot = if flag("autopilot").is_some() { Pilot::Auto } else { Pilot::Nobody };
    let Some(ticks) = number("ticks")? else {
        return play_in_page(game.or_saving_to(SavePlace::DataFolder), pilot);
    };
    let (json, every) = (flag("json").is_some(), number("every")?);
    let options = headless::Options {
        ticks: Some(ticks),
        json,
        every,
        no_entities: every.is_some(),
        ..Default::default()
    };
    headless::play(game, &options, |_| Ok(pilot))
}
