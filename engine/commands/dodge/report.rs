//! What a search found, in words and as JSON.

use serde_json::{Value as Json, json};

use crate::commands::project::counted;
use crate::dodge::{Findings, MAX_SPOTS};

pub fn json(Findings { played, reacts, spots, is_cut_short, .. }: &Findings) -> Json {
    let places: Vec<Json> =
        spots.found.iter().map(|spot| json!({"x": spot.at.x, "y": spot.at.y})).collect();
    json!({
        "verdict": if played.is_hit { "no route found" } else { "dodgeable" },
        "margin": played.rounded_margin(),
        "tightest_tick": played.tightest_tick(),
        "blocked_at": played.blocked_at(),
        "safe_spots": places,
        "ticks": played.last_tick(),
        "reacts": reacts,
        "cut_short": is_cut_short,
    })
}

pub fn text(found: &Findings, tick_rate: u32) -> String {
    let Findings { played, reacts, spots, is_cut_short, .. } = found;
    let mut lines = vec![played.verdict(tick_rate)];
    lines.extend(found.doubt());
    lines.extend(reacts.map(|reacts| match reacts {
        true => "The pattern reacts to the player.".to_owned(),
        false => "The pattern ignores the player.".to_owned(),
    }));
    let places: Vec<String> = spots.found.iter().map(ToString::to_string).collect();
    lines.push(match (places.len(), spots.tried) {
        (0, 0) if *is_cut_short => "Safe spots were not looked for.".to_owned(),
        (0, 0) => {
            format!("No safe spot: dangers pass over every place, {} units apart.", spots.spacing)
        }
        (0, tried) => {
            format!("No safe spot among the {} that were played.", counted(tried, "place"))
        }
        (MAX_SPOTS, _) => format!("At least {MAX_SPOTS} safe spots: {}", places.join(", ")),
        (count, _) => format!("{}: {}", counted(count, "safe spot"), places.join(", ")),
    });
    lines.join("\n")
}
