//! `tile_at` and `set_tile`.

use std::io::Cursor;

use volley::internals::draw::{Artist, rasterize};
use volley::internals::sim::Start;
use volley::internals::world::World;

use super::Dice;
use crate::support::{Game, assert_contains};

pub const SCENE: &str = r#"Scene(map: "level.tmx", script: "stage.lua", prefabs: {
    "lava": (tags: ["lava"], behaviour: (script: "lava.lua")), "dot": (hitbox: (radius: 4))})"#;

/// Ids 0 and 1 are plain, 2 is a floor, 3 is half a wall, 4 is a ledge, 5 is lava and 6 is a slope.
const TILESET: &str = r#"<tileset firstgid="1" name="cave" tilewidth="16" tileheight="16" columns="4">
<image source="cave.png" width="64" height="32"/>
<tile id="2" type="floor"><properties><property name="solid" type="bool" value="false"/>
  <property name="cost" type="float" value="2.5"/><property name="step" value="splash"/></properties></tile>
<tile id="3"><objectgroup><object x="0" y="8" width="12" height="8"/></objectgroup></tile>
<tile id="4"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
<tile id="5"><properties><property name="prefab" value="lava"/></properties></tile>
<tile id="6"><objectgroup><object x="0" y="0"><polygon points="0,0 16,14 0,14"/></object></objectgroup></tile>
</tileset>"#;
const SQUARE: &str = r#"orientation="orthogonal""#;

/// Six cells by four. `walls` is solid, and `marks` is empty.
fn map(grid: &str, walls: &[u32]) -> String {
    let layer = |name: &str, more: &str, cells: &[u32]| {
        let cells = cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        format!(
            r#"<layer name="{name}" width="6" height="4">{more}<data encoding="csv">{cells}</data></layer>"#
        )
    };
    let solid = r#"<properties><property name="solid" type="bool" value="true"/></properties>"#;
    let walls = layer("walls", if grid == SQUARE { solid } else { "" }, walls);
    let layers = layer("ground", "", &[3; 24]) + &walls + &layer("marks", "", &[0; 24]);
    format!(
        r#"<map {grid} width="6" height="4" tilewidth="16" tileheight="16">{TILESET}{layers}</map>"#
    )
}

/// No two of its tiles look alike, however they are flipped.
pub fn png(width: u32) -> Vec<u8> {
    let image =
        image::RgbImage::from_fn(width, 32, |x, y| image::Rgb([x as u8 * 3, y as u8 * 8, 99]));
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn start(map: &str, code: &str) -> Game {
    let stage = format!("return {{ run = function(self) {code}\nend }}");
    let files = [
        ("level.tmx", map.as_bytes()),
        ("cave.png", &png(64)),
        ("stage.lua", stage.as_bytes()),
        (
            "lava.lua",
            b"return { update = function(self) assert(scene.tick > 1 or self:alive()) end }",
        ),
    ];
    Game::start(SCENE, &files, Start::scene("scenes/main.ron"))
        .unwrap_or_else(|it| panic!("{}", it[0]))
}

/// A map that is all wall, with a stage that runs `code`.
pub fn walled(code: &str) -> Game {
    start(&map(SQUARE, &[1; 24]), code)
}

pub fn picture(world: &World) -> Vec<u8> {
    rasterize(&Artist::default().picture(world), 96, 64).unwrap().take()
}

/// Prints what stands in each quarter of each cell, whenever the tick is a multiple of 10.
const SURVEY: &str = "while true do
      wait(0)
      local text = ''
      for n = 0, scene.tick % 10 == 0 and 95 or -1 do
        local x, y = n % 12 * 8 + 5, n // 12 * 8 + 5
        local solid, probe = solid_at(x, y), spawn('dot', { x = x, y = y, hitbox = { radius = 1 } })
        text ..= (not solid and '.' or solid.solid.one_way and '-' or '#') .. #overlapping(probe, 'lava')
        probe:despawn()
      end
      if text ~= '' then print(text) end
    end";

#[track_caller]
fn is_as_if_painted(game: &mut Game, cells: &[u32]) {
    let mut painted = start(&map(SQUARE, cells), SURVEY);
    assert_eq!(game.run(11).printed().last(), painted.run(11).printed().last());
    assert!(picture(&game.sim.world()) == picture(&painted.sim.world()));
}

fn setting(cell: usize, gid: u32) -> String {
    let tile = gid.checked_sub(1).map_or("nil".into(), |id| id.to_string());
    format!("set_tile({}, {}, 'walls', {tile}) ", cell % 6 * 16 + 3, cell / 6 * 16 + 15)
}

#[test]
fn tiles_that_are_set_give_the_solids_and_the_picture_of_a_map_painted_so() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let tile = |dice: &mut Dice| [0, 0, 1, 1, 1, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7][dice.below(15)];
        let mut cells: Vec<u32> =
            (0..24).map(|_| if seed < 3 { 1 } else { tile(&mut dice) }).collect();
        let (first, mut code) = (map(SQUARE, &cells), String::new());
        for _ in 0..4 + seed * 4 {
            let cell = dice.below(24);
            cells[cell] = tile(&mut dice);
            code += &setting(cell, cells[cell]);
        }
        is_as_if_painted(&mut start(&first, &(code + SURVEY)), &cells);
    }
}

#[test]
fn a_tile_has_its_id_class_properties_and_place() {
    let code = "local top, under = tile_at(20, 40), tile_at(20, 40, 'ground')
        print(top.layer, top.id, top.class, top.tileset, top.column, top.row, top.x, top.y)
        print(under.class, under.properties.cost, under.properties.step, tile_at(-1, 0), tile_at(1e38, 0))
        set_tile(20, 40, 'marks', 'floor') print(tile_at(20, 40).layer, tile_at(20, 40).id)
        set_tile(20, 40, 'marks', top) print(tile_at(20, 40).id)
        set_tile(20, 40, 'marks', { id = 1, tileset = 'cave' }) print(tile_at(20, 40).id)";
    let expected =
        ["walls\t0\tnil\tcave\t1\t2\t24\t40", "floor\t2.5\tsplash\tnil\tnil", "marks\t2", "0", "1"];
    assert_eq!(walled(code).run(1).printed(), expected);
}

#[test]
fn a_tile_that_is_copied_keeps_its_flips() {
    let (mut cells, flipped) = ([0; 24], 4 | 1 << 31 | 1 << 29);
    cells[0] = flipped;
    let mut game =
        start(&map(SQUARE, &cells), &format!("set_tile(40, 20, 'walls', tile_at(1, 1)) {SURVEY}"));
    cells[8] = flipped;
    is_as_if_painted(&mut game, &cells);
}

#[test]
fn a_point_is_in_the_cell_that_is_drawn_there_on_every_kind_of_grid() {
    let code = "local seen, count = {}, 0
        for n = 0, 3599 do
          local x, y = n % 60 * 3 - 30.3, n // 60 * 3 - 30.4
          local tile = tile_at(x, y)
          if tile then
            assert(math.abs(tile.x - x) <= REACH and math.abs(tile.y - y) <= 8)
            assert(not DIAMONDS or math.abs(tile.x - x) + math.abs(tile.y - y) <= 8)
            local again = tile_at(tile.x, tile.y)
            assert(again.column == tile.column and again.row == tile.row)
            count += seen[tile.column + 6 * tile.row] and 0 or 1
            seen[tile.column + 6 * tile.row] = true
          end
        end
        print(count)";
    for (grid, has_diamonds) in [
        (r#"orientation="orthogonal" renderorder="left-up""#, false),
        (r#"orientation="isometric""#, true),
        (r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#, true),
        (r#"orientation="staggered" staggeraxis="x" staggerindex="even""#, true),
        (r#"orientation="hexagonal" hexsidelength="8" staggeraxis="x" staggerindex="odd""#, false),
        (r#"orientation="oblique" skewx="4""#, false),
    ] {
        let reach = if grid.contains("skewx") { "12" } else { "8" };
        let code = code.replace("DIAMONDS", &has_diamonds.to_string()).replace("REACH", reach);
        assert_eq!(start(&map(grid, &[0; 24]), &code).run(1).printed(), ["24"], "{grid}");
    }
}

#[test]
fn a_changed_tile_is_in_the_hash_and_in_a_checkpoint() {
    let code = "wait(0) set_tile(1, 1, 'ground', 1) wait(0) set_tile(1, 1, 'ground', 2) wait(0) set_tile(20, 20, 'walls', nil)";
    let (mut game, mut plain) = (walled(code), walled(""));
    let checkpoint = game.run(1).sim.checkpoint().unwrap();
    let before = picture(&game.sim.world());
    assert_eq!(game.hash(), plain.run(1).hash());
    assert_ne!(game.run(1).hash(), plain.run(1).hash());
    assert_eq!(game.run(1).hash(), plain.run(1).hash());
    let after = (game.run(2).hash(), picture(&game.sim.world()));
    game.sim.restore(&checkpoint).unwrap();
    assert!(picture(&game.sim.world()) == before && after.1 != before);
    assert!((game.run(4).hash(), picture(&game.sim.world())) == after);
}

#[test]
fn a_saved_map_keeps_changed_tiles_but_for_those_that_the_save_changes() {
    let mut game = walled(&(setting(7, 0) + &setting(8, 0) + &setting(20, 6) + SURVEY));
    let mut cells = [1; 24];
    (cells[7], cells[8], cells[20]) = (0, 0, 6);
    let lava = game.run(1).all("lava");
    is_as_if_painted(game.save("main.ron", format!("{SCENE} ")), &cells);
    assert_eq!(game.all("lava"), lava);

    let mut saved = [1; 24];
    (saved[8], saved[23]) = (4, 0);
    (cells[8], cells[23]) = (4, 0);
    is_as_if_painted(game.save("level.tmx", map(SQUARE, &saved)), &cells);
    cells[8] = 1;
    cells[23] = 1;
    is_as_if_painted(game.save("level.tmx", map(SQUARE, &[1; 24])), &cells);
}

#[test]
fn a_path_and_a_ray_go_through_a_tile_that_has_just_gone() {
    let code = "set_tile(24, 24, 'walls', nil) set_tile(56, 24, 'walls', nil)
        local dot = spawn('dot', { x = 24, y = 24 })
        local function show() print(raycast(24, 24, 56, 24) ~= nil, path_direction(dot, { x = 56, y = 24 })) end
        show() set_tile(40, 24, 'walls', nil) show() set_tile(40, 24, 'walls', 1) show()";
    assert_eq!(walled(code).run(1).printed(), ["true\t0\t0", "false\t1\t0", "true\t0\t0"]);
}

#[test]
fn a_tile_or_a_layer_that_the_map_lacks_is_an_error() {
    for (call, message) in [
        ("tile_at(0, 0, 'wals')", "did you mean `walls`"),
        ("set_tile(0, 0)", "`layer` of `set_tile`"),
        ("set_tile(0, 0, 'walls', 8)", "tileset `cave` has no tile 8"),
        ("set_tile(0, 0, 'walls', -1)", "`tile` of `set_tile`"),
        ("set_tile(0, 0, 'walls', 'flor')", "did you mean `floor`"),
        ("set_tile(0, 0, 'walls', { id = 1, tileset = 'cove' })", "did you mean `cave`"),
        ("set_tile(1e30, 0, 'walls', 1)", "too far from the map"),
    ] {
        assert_contains(&walled(call).step(1).fault().message, message);
    }
}
