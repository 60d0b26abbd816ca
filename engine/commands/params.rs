//! `--param KEY=VALUE`: the stage's `params`, from the command line.

use clap::Args;
use serde_json::Value as Json;

use crate::platform::exit::Failure;
use crate::platform::game::Game;
use crate::scene::Scene;
use crate::schema::{Kind, Map, Text, Value};

/// As for a table that is given to `load_scene`.
const MAX_DEPTH: usize = 15;

#[derive(Args)]
pub struct Params {
    /// Give the stage's script this in `self.params`: a number, true, false, text or JSON. May be repeated
    #[arg(long = "param", value_name = "KEY=VALUE", value_parser = parse)]
    given: Vec<(Text, Value)>,
}

impl Params {
    pub fn given_to(&self, mut game: Game) -> Result<Game, Failure> {
        game.start.params = self.value()?;
        Ok(game)
    }

    /// As `Start` holds them.
    pub fn value(&self) -> Result<Value, Failure> {
        let mut params = Map::new();
        for (key, value) in &self.given {
            if params.insert(key.clone(), value.clone()).is_some() {
                return Err(Failure::Usage(format!("--param gives `{key}` twice")));
            }
        }
        Ok(if params.is_empty() { Value::None } else { Value::Map(params) })
    }
}

fn parse(argument: &str) -> Result<(Text, Value), String> {
    let (key, text) = argument
        .split_once('=')
        .filter(|(key, _)| !key.is_empty())
        .ok_or("write it as KEY=VALUE, such as lives=5")?;
    // Rust reads "inf" and "nan" as numbers too.
    let number = text.parse().ok().filter(|_| text.contains(|it: char| it.is_ascii_digit()));
    let value = match number {
        Some(number) => Value::Number(number),
        None if text.starts_with(['"', '[', '{']) || ["true", "false"].contains(&text) => {
            let json =
                serde_json::from_str(text).map_err(|why| format!("it is not JSON: {why}"))?;
            of_json(key, json, 0)?
        }
        None => Value::text(text),
    };
    Ok((key.into(), Kind::Any.check(key, value, &Scene::default())?))
}

fn of_json(key: &str, json: Json, depth: usize) -> Result<Value, String> {
    let inner = |json| of_json(key, json, depth + 1);
    Ok(match json {
        Json::Array(_) | Json::Object(_) if depth == MAX_DEPTH => {
            return Err(format!("`{key}` is over {MAX_DEPTH} deep"));
        }
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Flag(flag),
        Json::Number(number) => number.as_f64().map_or(Value::None, Value::Number),
        Json::String(text) => Value::text(&text),
        Json::Array(items) => Value::List(items.into_iter().map(inner).collect::<Result<_, _>>()?),
        Json::Object(fields) => {
            let field = |(name, json): (String, _)| Ok((name.into(), inner(json)?));
            Value::Map(fields.into_iter().map(field).collect::<Result<_, String>>()?)
        }
    })
}
