use super::Component;
use crate::schema::{choice, record};

choice! {
    pub enum Team { Player, Monster }
}

record! {
    /// Whose side it is on. Missiles hit only the other team.
    pub struct TeamComponent as "team" {
        /// The team.
        value: Team = Team::Monster => Team::KIND,
    }
}

impl Component for TeamComponent {
    const RESERVES_NAME: bool = true;
}

impl Team {
    pub fn enemy(self) -> Self {
        match self {
            Self::Player => Self::Monster,
            Self::Monster => Self::Player,
        }
    }
}
