//! What an entity is made of. A new component is one file here and one line in `COMPONENTS`.

// Every file of this folder is a module.
automod::dir!(pub "engine/components");

use std::sync::Arc;

pub use behaviour::BehaviourComponent;
pub use bounce::BounceComponent;
pub use camera::CameraComponent;
pub use confine::ConfineComponent;
pub use contact::ContactComponent;
pub use cull::CullComponent;
pub use effects::EffectsComponent;
pub use game::{GameComponent, Outcome};
pub use graze::GrazeComponent;
pub use health::HealthComponent;
pub use hitbox::HitboxComponent;
pub use identity::{EntityId, Identity, NO_PREFAB, STAGE, Tick};
pub use laser::LaserComponent;
pub use missile::MissileComponent;
pub use parent::ParentComponent;
pub use pattern_params::{PatternParams, is_pattern};
pub use physics::PhysicsComponent;
pub use pickup::PickupComponent;
pub use placement::{Crusher, LONGEST_STEP, Placement, Side};
pub use player::{MAX_SEATS, PlayerComponent};
pub use registry::{Component, ComponentType};
pub use replicate::ReplicateComponent;
pub use rules::{Derived, Replication};
pub use score::ScoreComponent;
pub use separation::SeparationComponent;
pub use solid::SolidComponent;
pub use spec::Spec;
pub use sprite::{Facing, LAYER, Playback, Playhead, Role, SpriteComponent, SpriteShape};
pub use steps::{Step, StepsComponent};
pub use tags::TagsComponent;
pub use team::{Team, TeamComponent};
pub use transform::TransformComponent;
pub use velocity::VelocityComponent;

/// Every component that an entity can have, in the order that JSON and the docs show them.
pub static COMPONENTS: &[ComponentType] = &[
    ComponentType::of::<TransformComponent>(),
    ComponentType::of::<VelocityComponent>(),
    ComponentType::of::<PhysicsComponent>(),
    ComponentType::of::<MissileComponent>(),
    ComponentType::of::<HitboxComponent>(),
    ComponentType::of::<HealthComponent>(),
    ComponentType::of::<TeamComponent>(),
    ComponentType::of::<ScoreComponent>(),
    ComponentType::of::<PlayerComponent>(),
    ComponentType::of::<SolidComponent>(),
    ComponentType::of::<BehaviourComponent>(),
    ComponentType::of::<StepsComponent>(),
    ComponentType::of::<LaserComponent>(),
    ComponentType::of::<ParentComponent>(),
    ComponentType::of::<ContactComponent>(),
    ComponentType::of::<PickupComponent>(),
    ComponentType::of::<GrazeComponent>(),
    ComponentType::of::<TagsComponent>(),
    ComponentType::of::<CullComponent>(),
    ComponentType::of::<ConfineComponent>(),
    ComponentType::of::<SeparationComponent>(),
    ComponentType::of::<Arc<SpriteComponent>>(),
    ComponentType::of::<Arc<EffectsComponent>>(),
    ComponentType::of::<ReplicateComponent>(),
    ComponentType::of::<BounceComponent>(),
];

// Lua's `bit32` tests this mask: see `ScriptChange::Removed`.
const _: () = assert!(
    COMPONENTS.len() <= u32::BITS as usize,
    "the mask of a removed entity's components is full: widen it here and in runtime/components.lua"
);

/// The components that only the stage has. A scene gives them beside its other settings.
pub static STAGE_COMPONENTS: &[ComponentType] =
    &[ComponentType::of::<GameComponent>(), ComponentType::of::<CameraComponent>()];
