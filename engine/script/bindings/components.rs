//! Reading and writing components.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mlua::BorrowedStr;

use super::Binder;
use crate::components::{
    COMPONENTS, CameraComponent, ComponentType, EntityId, MissileComponent, STAGE_COMPONENTS,
};
use crate::math::trig;
use crate::schema::{Map, Record, Value, weight_of};
use crate::script::host::Host;

/// Every field of every component. Lua names one by its place here.
static FIELDS: LazyLock<Vec<(&ComponentType, &str)>> = LazyLock::new(|| {
    let fields = |of: &'static ComponentType| of.schema.fields.iter().map(move |it| (of, it.name));
    COMPONENTS.iter().chain(STAGE_COMPONENTS).flat_map(fields).collect()
});

impl Host {
    /// A name that a script has used as a key, which might be anything.
    fn key(&self, key: &mlua::Value) -> String {
        key.as_string().map_or_else(|| self.view_of(key).to_string(), |key| key.to_string_lossy())
    }

    /// A component as a script has written it; `None` for nil or false, which remove it.
    pub(super) fn component_fields(
        &self,
        component: &ComponentType,
        value: &mlua::Value,
    ) -> Result<Option<Map>, String> {
        match self.value_of(value)? {
            Value::None | Value::Flag(false) => Ok(None),
            value => component.check_value(value, &**self.world.scene()).map(Some),
        }
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.function("components", |_, ()| {
        let info = |(bit, component): (usize, &ComponentType)| {
            let fields = [
                ("name", Value::text(component.name())),
                ("bit", Value::Number(bit as f64)),
                ("is_bare", Value::Flag(component.schema.bare_field().is_some())),
                ("is_reserved", Value::Flag(component.reserves_name)),
            ];
            (
                component.name().into(),
                Value::Map(fields.map(|(name, value)| (name.into(), value)).into()),
            )
        };
        Value::Map(COMPONENTS.iter().enumerate().map(info).collect())
    })?;
    binder.fallible("defaults", |_, name: BorrowedStr| {
        Ok(Value::Map((ComponentType::named(&name)?.schema.defaults)()))
    })?;
    binder.function("has", |host, (id, bit): (EntityId, usize)| {
        COMPONENTS.get(bit).is_some_and(|component| host.world.has(id, component))
    })?;
    binder.fallible("get_component", |host, (id, name): (EntityId, BorrowedStr)| {
        Ok(host.world.read(id, ComponentType::named(&name)?).map(Value::Map))
    })?;
    // Reading is common, and takes half the time with no text among its arguments.
    binder.function("field_numbers", |_, ()| {
        let mut numbers = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (number, (component, field)) in FIELDS.iter().enumerate() {
            numbers.entry(component.name()).or_default().insert(*field, number);
        }
        numbers
    })?;
    binder.fallible("field_number", |host, (name, field): (BorrowedStr, mlua::Value)| {
        let field = ComponentType::named(&name)?.schema.field(&host.key(&field))?;
        Ok(FIELDS.iter().position(|(of, each)| of.name() == &*name && *each == field.name))
    })?;
    binder.function("get_field", |host, (id, number): (EntityId, usize)| {
        let (component, field) = *FIELDS.get(number)?;
        if component.is::<CameraComponent>() {
            let [width, height] = host.world.view().size().to_array().map(Some);
            return Some(CameraComponent { width, height, ..host.world.camera() }.get(field));
        }
        host.world.read_field(id, component, field)
    })?;
    binder.fallible(
        "set_field",
        |host, (id, name, field, value): (EntityId, BorrowedStr, mlua::Value, mlua::Value)| {
            let (field, value) = (host.key(&field), host.value_of(&value)?);
            let component = ComponentType::named(&name)?;
            host.add_to_budget(id..id + 1, component.name(), value.weight())?;
            let written = host.world.set_field(id, component, &field, value);
            written.map_err(|problem| format!("{problem}, on {}", host.world.describe(id)))
        },
    )?;
    binder.fallible(
        "set_component",
        |host, (id, name, value): (EntityId, BorrowedStr, mlua::Value)| {
            let component = ComponentType::named(&name)?;
            match host.component_fields(component, &value)? {
                Some(fields) => {
                    host.add_to_budget(id..id + 1, component.name(), weight_of(&fields))?;
                    host.world.write(id, component, &fields)?;
                }
                None => host.world.remove_component(id, component),
            }
            Ok(())
        },
    )?;
    binder.function("missile_angle", |host, id| {
        let direction = host.world.get::<MissileComponent>(id)?.direction().as_dvec2();
        // Adding zero makes -0 into 0, so that straight left is always pi.
        Some(libm::atan2(direction.y + 0.0, direction.x))
    })?;
    binder.function("set_missile_angle", |host, (id, angle): (EntityId, f64)| {
        if let Some(mut missile) = host.world.get::<MissileComponent>(id).copied() {
            missile.point(trig::direction(angle));
            host.world.steer_missile(id, missile);
        }
    })?;
    binder.function("pull_hot", |host, id| {
        host.world.note_change(id);
        host.pull_hot(id).is_some()
    })?;
    binder.function("push_hot", |host, id| host.push_hot(id).is_some())
}
