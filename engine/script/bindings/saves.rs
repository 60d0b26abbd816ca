//! Falling back on a file's last good version, when it is broken as a scene first needs it.

use mlua::LuaString;

use super::Binder;

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.function("note_good", |host, path: String| host.note_good(&path))?;
    binder.function("fall_back", |host, (path, message, stack): (String, LuaString, LuaString)| {
        let Some(text) = host.earlier_good_text(&path) else { return false };
        let fault = host.files.read_text(&path).err().unwrap_or_else(|| {
            host.script_fault(&path, &message.to_string_lossy(), &stack.to_string_lossy(), None)
        });
        host.refuse_save(&path, fault);
        host.vm.sources.0.insert(path, text);
        true
    })
}
