//! A bare VM, for what no game can be made to do on purpose.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Lua, LuaString, StdLib};
use volley::internals::script::{CheckpointError, Heap, Image};

fn vm() -> (Lua, Rc<Heap>) {
    let (lua, heap) = Heap::new_vm().unwrap();
    lua.load_std_libs(StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING).unwrap();
    (lua, heap.unwrap())
}

fn restore(image: &Image) -> Result<(), CheckpointError> {
    // SAFETY: these tests keep no pointer into a VM, and make no `RegistryKey`. The one that makes a
    // userdata is refused.
    unsafe { image.restore() }
}

fn eval<T: mlua::FromLuaMulti>(lua: &Lua, code: &str) -> T {
    lua.load(code).eval().unwrap()
}

fn collect(lua: &Lua) {
    lua.gc_collect().unwrap();
    lua.gc_stop();
}

#[track_caller]
fn assert_refused<T>(result: Result<T, CheckpointError>, why: &str) {
    crate::support::assert_contains(&result.err().expect("it should be refused").to_string(), why);
}

/// An error whose copies can be counted.
#[derive(Debug, thiserror::Error)]
#[error("token {0}")]
struct Token(Arc<u32>);

#[test]
fn a_value_that_lua_owns_is_dropped_once_when_no_timeline_has_it() {
    for drops_the_vm_first in [false, true] {
        let ((lua, heap), token) = (vm(), Arc::new(7));
        let (weak, owned) = (Arc::downgrade(&token), || Arc::strong_count(&token) - 1);
        let fail =
            move |_: &Lua, ()| Err::<(), _>(mlua::Error::external(Token(weak.upgrade().unwrap())));
        lua.globals().set("fail", lua.create_function(fail).unwrap()).unwrap();
        let before = heap.save().unwrap();
        eval::<()>(&lua, "kept = select(2, pcall(fail))");
        let holding = heap.save().unwrap();
        eval::<()>(&lua, "kept = nil; pcall(fail)");
        assert_eq!(owned(), 2);
        restore(&before).unwrap();
        assert_eq!(owned(), 1);
        for _ in 0..2 {
            restore(&holding).unwrap();
            assert!(eval::<String>(&lua, "tostring(kept)").starts_with("token 7"));
            eval::<()>(&lua, "kept = nil");
            collect(&lua);
            assert_eq!(owned(), 1);
        }
        restore(&holding).unwrap();
        eval::<()>(&lua, "pcall(fail)");
        match drops_the_vm_first {
            true => drop((lua, heap, before, holding)),
            false => drop((before, holding, heap, lua)),
        }
        assert_eq!(owned(), 0);
    }
}

#[test]
fn a_panic_that_lua_has_caught_is_not_resumed_in_each_timeline() {
    let ((lua, heap), token) = (vm(), Arc::new(0));
    let weak = Arc::downgrade(&token);
    let panic = move |_: &Lua, ()| -> mlua::Result<()> { resume_unwind(Box::new(weak.upgrade())) };
    let rethrow: Function = (lua.load("local _, it = pcall(...) return function() error(it) end"))
        .call(lua.create_function(panic).unwrap())
        .unwrap();
    assert_eq!(Arc::strong_count(&token), 2);
    let image = heap.save().unwrap();
    for _ in 0..2 {
        assert!(catch_unwind(AssertUnwindSafe(|| rethrow.call::<()>(()))).unwrap().is_err());
        restore(&image).unwrap();
    }
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn mluas_references_and_ready_errors_fit_a_stack_from_any_time() {
    let (lua, heap) = vm();
    let count = lua.create_function(|_, texts: Vec<LuaString>| Ok(texts.len())).unwrap();
    let call = lua.create_function(|_, inner: Function| inner.call::<()>(())).unwrap();
    lua.globals().set("count", count).unwrap();
    lua.globals().set("call", call).unwrap();
    let dropped = lua.create_table().unwrap();
    let steps = [
        "assert(count(table.create(3000, 'a')) == 3000)",
        "local function nest(n) if n > 0 then call(function() nest(n - 1) end) end end nest(9)",
        "for _ = 1, 4 do assert(not pcall(count, 1)) end",
    ];
    let mut images = vec![heap.save().unwrap()];
    for step in steps {
        eval::<()>(&lua, step);
        images.push(heap.save().unwrap());
    }
    drop(dropped);
    for (image, step) in [0, 2, 1, 3, 0, 3, 2, 0, 1].into_iter().zip(steps.iter().cycle()) {
        restore(&images[image]).unwrap();
        eval::<()>(&lua, step);
        collect(&lua);
        steps.iter().for_each(|step| eval(&lua, step));
    }
}

#[test]
fn a_call_to_rust_allocates_as_much_after_a_restore_as_it_did() {
    let (lua, heap) = vm();
    let call = lua.create_function(|_, inner: Function| inner.call::<()>(())).unwrap();
    lua.globals().set("call", call).unwrap();
    let measure: Function = eval(
        &lua,
        "local function nest(n) if n > 0 then call(function() nest(n - 1) end) end end
        return function(depth)
          local before = collectgarbage('count')
          nest(depth)
          return collectgarbage('count') - before
        end",
    );
    let kilobytes = |depth: u32| measure.call::<f64>(depth).unwrap();
    let (few_ready, making_errors) = (heap.save().unwrap(), kilobytes(4));
    let (many_ready, reusing_them) = (heap.save().unwrap(), kilobytes(4));
    assert!(reusing_them < making_errors);
    restore(&few_ready).unwrap();
    assert_eq!(kilobytes(4), making_errors);
    restore(&few_ready).unwrap();
    restore(&many_ready).unwrap();
    assert_eq!(kilobytes(4), reusing_them);
}

#[test]
fn native_code_runs_on_after_its_generator_has_been_replaced() {
    let (lua, heap) = vm();
    let first = "function twice(f, n) return f(n) + f(n) end
        waiting = coroutine.wrap(function() for n = 1, 9 do coroutine.yield(n) end end)
        waiting()";
    eval::<()>(&lua, first);
    let start = heap.save().unwrap();
    let mut kept = Vec::new();
    // Each takes at least a page, so these fill several generators.
    for round in 0..700 {
        restore(&start).unwrap();
        eval::<()>(&lua, &format!("function add(n) return n + {round} end"));
        kept.extend((round % 150 == 0).then(|| (round, heap.save().unwrap())));
    }
    drop(start);
    while let Some((round, image)) = kept.pop() {
        restore(&image).unwrap();
        drop(image);
        let code = "return twice(add, 1), waiting(), (pcall(twice, add, {}))";
        assert_eq!(eval::<(i32, i32, bool)>(&lua, code), (2 * (round + 1), 2, false));
        collect(&lua);
    }
    drop(heap);
    assert_eq!(eval::<i32>(&lua, "twice(add, #table.create(1e5, 0))"), 200_000);
}

#[test]
fn the_limit_on_memory_holds_and_comes_back() {
    let (lua, heap) = vm();
    lua.set_memory_limit(lua.used_memory() + (1 << 20)).unwrap();
    let (image, used) = (heap.save().unwrap(), lua.used_memory());
    lua.set_memory_limit(0).unwrap();
    let grow = || lua.load("list = {} for n = 1, 2e5 do list[n] = n end").exec();
    grow().unwrap();
    restore(&image).unwrap();
    assert!(lua.used_memory().abs_diff(used) < 1 << 16);
    assert!(matches!(grow(), Err(mlua::Error::MemoryError(_))));
}

#[test]
fn what_could_not_come_back_is_refused_and_the_vm_goes_on() {
    let (lua, heap) = vm();
    let image = Rc::new(heap.save().unwrap());
    let newer = lua.create_sequence_from([5]).unwrap();
    assert_refused(restore(&image), "newer");
    assert_eq!(newer.get::<i32>(1).unwrap(), 5);
    drop(newer);

    let (inner_heap, inner_image) = (Rc::downgrade(&heap), Rc::downgrade(&image));
    let inside = lua.create_function(move |_, ()| {
        assert_refused(inner_heap.upgrade().unwrap().save(), "running");
        assert_refused(restore(&inner_image.upgrade().unwrap()), "running");
        Ok(true)
    });
    assert!(inside.unwrap().call::<bool>(()).unwrap());
    restore(&image).unwrap();

    lua.globals().set("text", lua.create_any_userdata(String::from("a")).unwrap()).unwrap();
    assert_refused(heap.save(), "may change");
    assert_refused(restore(&image), "may change");
    assert_eq!(eval::<String>(&lua, "type(text)"), "userdata");
}
