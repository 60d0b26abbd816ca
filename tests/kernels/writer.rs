//! Writes random scripts. Most of each is what a kernel can do, and some is what it cannot.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const NUMBERS: &[&str] =
    &["0", "1", "2", "3", "0.5", "-1", "10", "0.1", "-2.75", "60", "1e-3", "7"];
const ODD_NUMBERS: &[&str] = &[
    "(0/0)",
    "math.huge",
    "-math.huge",
    "(-0.0)",
    "1e308",
    "5e-324",
    "3.5e38",
    "2^53",
    "1e7",
    "-1e-120",
];
#[rustfmt::skip]
const READS: &[&str] = &[
    "self.x", "self.y", "self.vx", "self.vy", "self.age", "self.a", "self.a", "self.b", "self.b",
    "self.c", "(self.maybe or 1)", "(self.late or 0)", "self.params.p", "(self.params.q or 2)",
    "self.id", "K", "drift", "CONFIG.k", "LIST[2]", "#LIST", "math.pi", "tools.SCALE", "shared_global",
];
#[rustfmt::skip]
const RARE_READS: &[&str] = &[
    "game.difficulty", "game.score", "scene.tick", "scene.width", "camera.x", "boss.x", "boss.level",
    "post.y", "post.age", "self:aim()", "find('boss').level", "(self.target and self.target.x or 0)",
    "(self.target and self.target.a or 0)", "(self.table and self.table.k or 0)", "tools.state.count",
    "(self.friend and self.friend.x or 0)", "(self.friend and self.friend.level or 0)", "players()[1].y",
    "MOODS[self.mood].k", "(self.flag and CONFIG or MOODS.wild).k", "(SPEEDS[self.params.kind] or 3)",
    "SPEEDS[self.mood]", "nearest(self, 'hero').x", "(nearest(self, 'hero').level or 0)", "find_all('hero')[2].y", "STATES[self.mood](self, 2)", "self[self.mood](self)",
];
#[rustfmt::skip]
const DRAWS: &[&str] = &[
    "math.random()", "math.random()", "math.random(6)", "math.random(-3, 3.5)", "math.random(self.id % 4)",
    "math.random(-2^31 + 1, 2^31 - 1)", "math.random(-0.5, self.x)",
];
#[rustfmt::skip]
const COMPONENT_READS: &[&str] = &[
    "self.transform.rotation", "self.transform.x", "self.sprite.opacity", "self.sprite.spin",
    "(self.sprite.size or 3)", "(self.sprite.flip_x and 1 or 2)", "self.health.current",
    "(self.params.flies and self.missile.speed or 1)", "(self.params.flies and self.missile.angle or 1)",
    "(self.params.flies and self.missile.dir_y or 1)", "(self.params.flies and self.missile.turn_rate or 1)",
];
/// Each has `@` for a number.
const COMPONENT_WRITES: &[&str] = &[
    "self.transform.rotation = @",
    "self.transform.rotation += @",
    "self.sprite.spin = @",
    "self.sprite.opacity = math.abs(@) % 1.01",
    "self.sprite.flip_x = @ < 0",
    "self.sprite.tint = @ < 1 and '#ff8800' or '#102030'",
    "if self.id % 9 == 0 then self.sprite.tint = @ < 1 and 'calm' or '#102030' end",
    "if self.params.flies then self.missile.speed = math.abs(@) end",
    "if self.params.flies then self.missile.angle = @ end",
    "if self.params.flies then self.missile.angle += @ end",
    "if self.params.flies then self.missile.turn_rate = @ end",
    "if self.params.flies and self.id % 5 == 0 then self.missile.lifetime = math.abs(@) end",
];
const NO_NUMBERS: &[&str] = &[
    "self.maybe",
    "self.flag",
    "self.mood",
    "nil",
    "'12'",
    "self.params.none",
    "self.health",
    "LIST[9]",
];
#[rustfmt::skip]
const FUNCTIONS: &[(&str, usize)] = &[
    ("sin", 1), ("cos", 1), ("sin", 1), ("cos", 1), ("abs", 1), ("floor", 1), ("ceil", 1), ("round", 1),
    ("sqrt", 1), ("sign", 1), ("deg", 1), ("rad", 1), ("tan", 1), ("asin", 1), ("acos", 1), ("atan", 1),
    ("atan", 2), ("atan2", 2), ("sinh", 1), ("cosh", 1), ("tanh", 1), ("exp", 1), ("log", 1), ("log", 2),
    ("log10", 1), ("pow", 2), ("fmod", 2), ("min", 1), ("min", 2), ("max", 2), ("max", 4), ("min", 6),
    ("clamp", 3), ("lerp", 3), ("map", 5), ("modf", 1), ("frexp", 1), ("ldexp", 2),
];
/// No kernel can do any of these.
const EFFECTS: &[&str] = &[
    "print(tools.show(self))",
    "drift += 0.25",
    "CONFIG.k += 1",
    "tools.state.count += 1",
    "game.score += 1",
    "boss.level += 1",
    "boss.x += 0.1",
    "post.y += 0.1",
    "LIST[#LIST % 4 + 1] = self.age",
    "self.target = find(self.id - 1)",
    "self.target = self",
    "self.table = { k = self.age }",
    "shared_global += 1",
    "math.randomseed(self.id)",
    "print(math.random(100))",
    "print(#find_near(self.x, self.y, 40), solid_at(1, 2))",
    "clear_missiles({ x = self.x, y = self.y, radius = 1 })",
    "error('stop')",
    "tools.meddle(self.id + 1)",
    "tools.meddle(self.id - 2)",
    "tools.look(self.id + 2)",
    "tools.look(self.id - 1)",
    "tools.fire_again(self)",
    "if self.missile then self.missile.dir_x = 0.5 end",
    "tools.steer(self.id + 1)",
    "tools.steer(self.id - 1)",
];

/// What the random scripts require as `tools`.
pub const TOOLS: &str = r#"
local tools = { SCALE = 1.5, state = { count = 0 }, refired = 0 }
function tools.approach(value, goal, step)
  if value < goal then return math.min(value + step, goal) end
  return math.max(value - step, goal)
end
function tools.polar(length, angle) return length * math.cos(angle), length * math.sin(angle) end
function tools.swap(point)
  local other = {}
  if point.x > point.y then other.z, point.z = point.x, 4 end
  other.x, other.y, other.z = point.y, point.x, other.z or point.z
  return other
end
function tools.show(entity)
  local parts = { entity.id }
  for key, value in pairs(entity) do
    local is_number = type(value) == "number"
    table.insert(parts, key .. "=" .. (is_number and string.format("%.17g", value) or type(value) == "table" and "table" or tostring(value)))
  end
  return table.concat(parts, " ")
end
function tools.look(id)
  local other = find(id)
  if other then print(tools.show(other), other.x, other.vy) end
  local sprite = other and other.sprite
  if sprite then print(sprite.opacity, sprite.spin, sprite.flip_x, sprite.tint) end
end
function tools.meddle(id)
  local other = find(id)
  if not other or not other.a then return
  elseif id % 4 == 0 then other.a = 0.3
  elseif id % 4 == 1 then other.vx = 1 / 3
  elseif id % 4 == 2 then other["extra" .. scene.tick] = 1
  else other.params.p = 4 end
end
function tools.steer(id)
  local other = find(id)
  if not other or not other.health then return end
  other.health.current, other.transform.rotation = other.health.current + 1, id
  if other.missile then other.missile.dir_y = -2 end
end
function tools.fire_again(self)
  tools.refired += 1
  if tools.refired < 200 then self:fire(self.params.shot, { speed = 9 }) end
end
return tools
"#;

pub struct Writer {
    random: Pcg32,
    locals: Vec<String>,
    /// In a hundred, how often it writes what is odd or wrong.
    mischief: u32,
    /// Whether the function that it is writing calls `math.random`.
    draws: bool,
    /// Whether the script uses components.
    has_components: bool,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Pcg32::seed_from_u64(seed),
            locals: Vec::new(),
            mischief: 0,
            draws: false,
            has_components: false,
        }
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.random.next_u32() % limit
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    fn is_odd(&mut self) -> bool {
        self.below(100) < self.mischief
    }

    fn leaf(&mut self) -> String {
        if self.is_odd() {
            let odd = if self.below(4) == 0 { NO_NUMBERS } else { ODD_NUMBERS };
            return self.pick(odd).into();
        }
        match self.below(20) {
            0..5 => self.pick(NUMBERS).into(),
            5..9 if !self.locals.is_empty() => self.pick(&self.locals.clone()),
            9 => self.pick(RARE_READS).into(),
            11 if self.has_components && self.below(3) == 0 => self.pick(COMPONENT_READS).into(),
            10 if self.draws => self.pick(DRAWS).into(),
            _ => self.pick(READS).into(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        let (a, b) = (self.number(depth), self.number(depth / 2));
        match self.below(22) {
            0..7 => format!(
                "({a} {} {b})",
                self.pick(&["+", "-", "*", "+", "-", "*", "/", "%", "//", "^"])
            ),
            7 => format!("({a} ^ {})", self.pick(&["2", "3", "0.5", "4", "-1"])),
            8 => format!("(- {a})"),
            9..13 => {
                let (name, count) = self.pick(FUNCTIONS);
                let mut arguments = vec![a, b];
                arguments.resize_with(count, || self.leaf());
                format!("(math.{name}({}))", arguments.join(", "))
            }
            13 => format!("({} and {a} or {b})", self.condition(depth)),
            14 => format!("(if {} then {a} else {b})", self.condition(depth)),
            15 => {
                format!("{}({a}, {b}, 0.5)", self.pick(&["tools.approach", "blend", "self:method"]))
            }
            16 => format!("{}({a})", self.pick(&["ease.smooth", "wrap", "sine"])),
            17 => format!("LIST[math.floor({a}) % 3 + 1]"),
            18 => format!(
                "math.max({b}, {}({a}))",
                self.pick(&["math.modf", "math.frexp", "blend_pair"])
            ),
            19 => {
                format!("tools.swap({{ x = {a}, y = {b}, z = 1 }}).{}", self.pick(&["x", "y", "z"]))
            }
            20 => format!("({{ {a}, blend_pair({b}) }})[{}]", 1 + self.below(3)),
            _ => a,
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.below(if depth == 0 { 9 } else { 13 }) {
            0..6 => {
                let comparison = self.pick(&["<", "<=", ">", ">=", "<", ">", "==", "~="]);
                format!("({} {comparison} {})", self.number(inner), self.number(0))
            }
            6 | 7 => self
                .pick(&[
                    "self.flag",
                    "self.maybe",
                    "(self.late == nil)",
                    "(self.mood == 'calm')",
                    "(self.mood ~= 'wild')",
                    "(self.flag == true)",
                    "(self.maybe == self.late)",
                    "(self.params.kind == self.mood)",
                    "(type(self.maybe) == 'number')",
                    "(game.outcome == 'Playing')",
                    "self.params.none",
                    "input.held('fire')",
                    "(self.target == boss)",
                    "(self.params.kind == 'rare')",
                ])
                .into(),
            8 => format!(
                "math.{}({})",
                self.pick(&["isnan", "isinf", "isfinite"]),
                self.number(inner)
            ),
            9 => format!("(not {})", self.condition(inner)),
            _ => format!(
                "({} {} {})",
                self.condition(inner),
                self.pick(&["and", "or"]),
                self.condition(inner)
            ),
        }
    }

    /// Mostly one that is finite, so that entities last.
    fn stored(&mut self) -> String {
        let number = self.number(3);
        if self.below(100) < 10 * self.mischief { number } else { format!("tame({number})") }
    }

    fn statement(&mut self, depth: u32) -> String {
        if self.has_components && self.below(4) == 0 {
            return self.pick(COMPONENT_WRITES).replace('@', &self.stored());
        }
        let name = format!("v{}", self.locals.len());
        match self.below(if depth == 0 { 15 } else { 25 }) {
            0..4 => format!(
                "self.{} = {}",
                self.pick(&["vx", "vy", "vx", "vy", "x", "y"]),
                self.stored()
            ),
            4..7 => format!(
                "self.{} {} {}",
                self.pick(&["a", "b", "c"]),
                self.pick(&["=", "+="]),
                self.stored()
            ),
            7 => format!("self.{} = {}", self.pick(&["late", "maybe", "later"]), self.stored()),
            8 => format!("self.flag = {}", self.condition(1)),
            9 => self
                .pick(&[
                    "self.mood = 'wild'",
                    "self.mood = 'calm'",
                    "self.maybe = nil",
                    "self.mood = self.params.kind",
                ])
                .into(),
            10 => format!("self.vx, self.vy = tools.polar({}, {})", self.stored(), self.stored()),
            11 if !self.locals.is_empty() => {
                format!("{} = {}", self.pick(&self.locals.clone()), self.number(2))
            }
            11..15 => {
                let value = self.number(2);
                self.locals.push(name.clone());
                format!("local {name} = {value}")
            }
            15 | 16 => format!("if {} then\n{}end", self.condition(2), self.block(depth - 1)),
            17 | 18 => {
                let (first, second) = (self.condition(1), self.condition(1));
                let blocks = [(); 3].map(|()| self.block(depth - 1));
                format!(
                    "if {first} then\n{}elseif {second} then\n{}else\n{}end",
                    blocks[0], blocks[1], blocks[2]
                )
            }
            19 => format!("if {} then return end", self.condition(1)),
            20 => {
                let header = self.pick(&[
                    "@ = 1, 3",
                    "@ = 2, 1, -0.5",
                    "@ = 1, self.id % 4",
                    "@ = 1, #LIST",
                    "_, @ in ipairs(LIST)",
                    "_, @ in LIST",
                    "@ = self.id % 3, 0, -1",
                    "@ = 1, self.id % 11",
                ]);
                self.locals.push(name.clone());
                let (stop, body) = (self.condition(0), self.block(0));
                self.locals.pop();
                let leave = self.pick(&["break", "continue", "self.c = 1"]);
                format!(
                    "for {} do\nif {stop} then {leave} end\n{body}end",
                    header.replace('@', &name)
                )
            }
            21 => format!(
                "if (self.id + scene.tick) % 7 == 0 and {} then self:despawn() end",
                self.condition(0)
            ),
            _ => {
                let (period, effect) = (self.pick(&[3, 7, 19]), self.pick(EFFECTS));
                format!("if (self.id + scene.tick) % {period} == 0 then {effect} end")
            }
        }
    }

    fn block(&mut self, depth: u32) -> String {
        let outer = self.locals.len();
        let lines = (0..=self.below(2 + depth)).map(|_| self.statement(depth) + "\n").collect();
        self.locals.truncate(outer);
        lines
    }

    pub fn script(&mut self) -> String {
        self.mischief = self.pick(&[0, 0, 1, 4, 10]);
        let [constant, drift, default] = [(); 3].map(|()| {
            let numbers = if self.is_odd() { ODD_NUMBERS } else { NUMBERS };
            self.pick(numbers)
        });
        self.locals.clear();
        (self.draws, self.has_components) = (self.below(2) == 0, self.below(3) == 0);
        let friend = self.pick(&[
            "",
            "",
            "self.friend = boss\n",
            "self.friend = find('post')\n",
            "if self.id % 2 == 0 then self.friend = players()[1] end\n",
            "self.friend = find(scene.tick == 1 and 'post' or 'boss')\n",
        ]);
        let init = if self.below(3) == 0 { self.block(1) } else { String::new() };
        self.draws = self.below(4) == 0;
        self.locals.push("dt".into());
        let update = format!("self.vx = {}\n{}", self.stored(), self.block(2));
        let extra = self.pick(&["", "", "", "maybe = 2, ", "d = 1, e = 2, f = 3, g = 4, "]);
        format!(
            "local tools, ease = require('tools'), require('volley.ease')
local K, drift, CONFIG, LIST, sine = {constant}, {drift}, {{ k = 2 }}, {{ 3, 0.5, -4 }}, math.sin
local boss, post
shared_global = 1
local function tame(x) return x == x and math.clamp(x, -500, 500) or 0 end
local function blend(a, b, share) return a + (b - a) * share end
local function blend_pair(a) return a / 2, a * 2 end
local function wrap(a) a = tame(a) / 50 while a > math.pi do a -= 2 * math.pi end return a end
local MOODS, SPEEDS = {{ calm = CONFIG, wild = {{ k = 5 }} }}, {{ calm = 1, wild = 2, 4 }}
local STATES = {{ calm = function(self, by) self.c = by return self.vx end, wild = false, rare = print }}
STATES.wild = function(self) return self.age end
local Script = {{ defaults = {{ {extra}c = {default}, flag = false, mood = 'calm' }} }}
function Script.meet() boss, post = find('boss'), find('post') end
function Script:method(a, b) self.c = tame(a) return b + self.vy end
function Script:calm() self.mood = 'wild' return 1 end
function Script:wild() return self.y end
function Script.init(self)
self.a, self.b = self.x / 7, self.params.p / 3
{friend}{init}end
function Script.update(self, dt)
{update}end
return Script
"
        )
    }
}
