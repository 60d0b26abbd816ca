//! The answers to `test.dodgeable` and `test.no_safe_spot`.

use crate::dodge::{
    self, DEFAULT_SECONDS, Findings, Goal, MAX_MARGIN, MAX_SPOTS, Move, Refusal, Wanted,
};
use crate::schema::{Map, Value};
use crate::script::TestAnswer;
use crate::sim::Sim;

/// Searches from the tick that the game is on.
pub fn answer(sim: &mut Sim, goal: &Goal, question: &Map) -> TestAnswer {
    let number = |name: &str| question.get(name).and_then(Value::as_number).map(|it| it as f32);
    let goal = goal.clone().lasting(number("seconds").unwrap_or(DEFAULT_SECONDS), &sim.world());
    let answered = match number("margin") {
        Some(margin) => route(sim, &goal, margin),
        None => no_safe_spot(sim, &goal),
    };
    answered.unwrap_or_else(|why| TestAnswer { failure: Some(why), ..TestAnswer::default() })
}

fn search(sim: &mut Sim, goal: &Goal, wanted: Wanted) -> Result<Findings, String> {
    dodge::search(sim, goal.clone(), wanted, &mut |_| true).map_err(|refusal| match &refusal {
        Refusal::Faults(errors) => errors.iter().fold(format!("{refusal}:"), |text, error| {
            format!("{text}\n{}:{}: {}", error.file, error.line, error.message)
        }),
        _ => refusal.to_string(),
    })
}

fn route(sim: &mut Sim, goal: &Goal, margin: f32) -> Result<TestAnswer, String> {
    let will_do = |found: &Findings| !found.played.is_hit && found.played.margin() >= margin;
    let mut found = search(sim, goal, Wanted { margin: Some(margin), spots: 0 })?;
    // Asking for less is quicker, but a test must not fail where `volley dodge` finds enough.
    if !will_do(&found) && margin < MAX_MARGIN {
        found = search(sim, goal, Wanted { spots: 0, ..Wanted::ALL })?;
    }
    let (played, verdict) = (&found.played, found.played.verdict(sim.world().clock().rate));
    if let Some(doubt) = found.doubt() {
        return Err(format!("{verdict}. {doubt}"));
    } else if !will_do(&found) {
        return Err(format!("expected a margin of {margin}, but it is only {verdict}"));
    }
    let letter = |each: &Move| char::from(each.direction + if each.focus { b'a' } else { b'0' });
    Ok(TestAnswer {
        failure: None,
        moves: played.route.moves.iter().map(letter).collect(),
        margin: played.rounded_margin(),
        tightest_tick: played.tightest_tick(),
    })
}

fn no_safe_spot(sim: &mut Sim, goal: &Goal) -> Result<TestAnswer, String> {
    let found = search(sim, goal, Wanted { margin: None, spots: MAX_SPOTS })?;
    let places: Vec<String> = found.spots.found.iter().map(ToString::to_string).collect();
    match places.is_empty() {
        true => Ok(TestAnswer::default()),
        false => Err(format!("a player that stands still is never hit at {}", places.join(", "))),
    }
}
