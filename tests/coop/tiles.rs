//! Tiles that scripts change, as a guest sees them.

use super::party::{Party, STORM};
use crate::scripts::queries::tiles::{SCENE, picture, walled};

#[test]
fn a_guest_sees_changed_tiles_whether_it_joins_before_or_after() {
    let code = "spawn('dot', { x = -50, player = {} })
        for n = 0, 30 do
          set_tile(n * 37 % 96, n * 23 % 64, n % 3 == 0 and 'marks' or 'walls', n % 4 > 0 and n % 5 or nil)
          wait(0.1)
        end
        set_tile(37, 23, 'walls', 0)";
    for joins_on in [1, 250] {
        let mut party = Party::new(walled(code).sim);
        let before = picture(&party.sim.world());
        party.run(joins_on).seat(STORM);
        party.run_in_agreement(250, |_| {});
        party.save("scenes/main.ron", format!("{SCENE} ")).run(60);
        let shown = picture(party.guests[0].view());
        assert!(shown == picture(&party.sim.world()) && shown != before);
    }
}
