//! Ships and monsters. Those with a front point right.

use super::pen::{DARK, DEEP, Drawing, IRON, PAINT, PALE, Pen, STEEL, WHITE};
use crate::components::SpriteShape;

const CENTRE: (f32, f32) = (0.0, 0.0);

pub const ALL: [(SpriteShape, Drawing); 16] = [
    (SpriteShape::Rock, rock),
    (SpriteShape::Ship, ship),
    (SpriteShape::Fighter, fighter),
    (SpriteShape::Wasp, wasp),
    (SpriteShape::Rocket, rocket),
    (SpriteShape::Drone, drone),
    (SpriteShape::Saucer, saucer),
    (SpriteShape::Turret, turret),
    (SpriteShape::Mine, mine),
    (SpriteShape::Segment, segment),
    (SpriteShape::Squid, squid),
    (SpriteShape::Bat, bat),
    (SpriteShape::Slime, slime),
    (SpriteShape::Eye, eye),
    (SpriteShape::Core, core),
    (SpriteShape::Carrier, carrier),
];

fn rock(pen: &mut Pen) {
    let top = [(-0.92, -0.2), (-0.6, -0.75), (0.1, -0.95), (0.72, -0.6)];
    let bottom = [(0.95, 0.1), (0.6, 0.75), (-0.1, 0.92), (-0.72, 0.6)];
    pen.plate(DEEP, &[top, bottom].concat());
    pen.plate(PAINT, &[top, [(0.5, 0.05), (0.2, 0.4), (-0.2, 0.45), (-0.55, 0.3)]].concat());
    pen.oval(DEEP, (-0.25, -0.35), 0.2, 0.16);
    pen.oval(DEEP, (0.25, -0.05), 0.1, 0.09);
}

fn ship(pen: &mut Pen) {
    pen.both(|pen| {
        pen.jet((-0.88, 0.2), 0.2, 0.11);
        pen.plate(STEEL, &[(0.35, 0.66), (-0.5, 0.6), (-0.62, 0.76), (-0.1, 0.76)]);
        pen.plate(PAINT, &[(0.4, 0.15), (-0.5, 0.92), (-0.88, 1.0), (-0.55, 0.15)]);
        pen.line(WHITE, 0.06, &[(-0.12, 0.42), (-0.58, 0.82)]);
        pen.plate(IRON, &[(-0.2, 0.1), (-0.3, 0.34), (-0.78, 0.32), (-0.78, 0.08)]);
    });
    pen.hull(STEEL, &[(1.2, 0.0), (0.55, 0.19), (-0.15, 0.27), (-0.7, 0.1)]);
    pen.oval(PAINT, (0.3, 0.0), 0.3, 0.1);
    pen.jet((0.36, -0.01), 0.12, 0.04);
}

fn fighter(pen: &mut Pen) {
    pen.jet((-0.78, 0.0), 0.24, 0.16);
    pen.both(|pen| {
        pen.plate(IRON, &[(0.1, 0.1), (0.0, 0.65), (-0.45, 0.65), (-0.5, 0.1)]);
        pen.plate(PAINT, &[(1.05, 0.52), (0.0, 0.95), (-0.9, 0.85), (-0.45, 0.48)]);
        pen.line(PALE, 0.06, &[(0.45, 0.63), (-0.4, 0.7)]);
    });
    pen.hull(STEEL, &[(0.75, 0.0), (0.25, 0.3), (-0.45, 0.3), (-0.68, 0.12)]);
    pen.oval(DARK, (0.1, 0.0), 0.24, 0.14);
    pen.jet((0.12, 0.0), 0.17, 0.11);
}

fn wasp(pen: &mut Pen) {
    pen.both(|pen| {
        pen.line(STEEL, 0.06, &[(0.7, 0.1), (0.92, 0.36), (1.12, 0.3)]);
        pen.blob(PALE, &[(0.2, 0.05), (-0.3, 0.8), (-1.0, 0.8), (-0.5, 0.25)]);
        pen.blob(STEEL, &[(0.3, 0.0), (0.3, 0.8), (-0.55, 1.2), (-0.2, 0.4)]);
    });
    pen.hull(STEEL, &[(-0.7, 0.12), (-1.2, 0.0)]);
    pen.oval(PAINT, (-0.42, 0.0), 0.48, 0.3);
    for x in [-0.6, -0.35] {
        pen.line(DARK, 0.1, &[(x, -0.24), (x, 0.24)]);
    }
    pen.oval(IRON, (0.18, 0.0), 0.3, 0.25);
    pen.disc(PAINT, (0.6, 0.0), 0.23);
    pen.both(|pen| pen.lamp((0.68, 0.13), 0.1));
}

fn rocket(pen: &mut Pen) {
    pen.jet((-0.8, 0.0), 0.25, 0.2);
    pen.both(|pen| pen.plate(PAINT, &[(-0.1, 0.2), (-0.6, 0.6), (-0.85, 0.6), (-0.6, 0.2)]));
    pen.hull(STEEL, &[(0.55, 0.26), (-0.5, 0.26), (-0.68, 0.16)]);
    pen.hull(PAINT, &[(1.1, 0.0), (0.85, 0.19), (0.5, 0.26)]);
    pen.line(DEEP, 0.1, &[(0.2, -0.2), (0.2, 0.2)]);
}

fn drone(pen: &mut Pen) {
    pen.around(4, 0.5, |pen| {
        pen.plate(STEEL, &[(0.4, -0.2), (1.15, 0.0), (0.4, 0.2)]);
    });
    pen.disc(IRON, CENTRE, 0.64);
    pen.around(4, 0.0, |pen| {
        pen.plate(PAINT, &[(0.44, -0.25), (0.7, -0.42), (0.9, 0.0), (0.7, 0.42), (0.44, 0.25)]);
    });
    pen.disc(DARK, CENTRE, 0.34);
    pen.lamp(CENTRE, 0.3);
}

fn saucer(pen: &mut Pen) {
    pen.jet((0.0, 0.5), 0.35, 0.18);
    pen.oval(IRON, (0.0, 0.27), 0.55, 0.24);
    pen.oval(PALE, (0.0, -0.2), 0.5, 0.45);
    pen.line(WHITE, 0.07, &[(-0.3, -0.34), (-0.22, -0.46), (-0.08, -0.52)]);
    pen.oval(PAINT, (0.0, 0.08), 1.08, 0.3);
    pen.line(DARK, 0.16, &[(-0.88, 0.08), (-0.4, 0.15), (0.4, 0.15), (0.88, 0.08)]);
    for lamp in [(-0.72, 0.1), (-0.25, 0.15), (0.25, 0.15), (0.72, 0.1)] {
        pen.lamp(lamp, 0.1);
    }
}

fn turret(pen: &mut Pen) {
    pen.around(6, 0.5, |pen| pen.plate(IRON, &[CENTRE, (0.78, -0.45), (0.78, 0.45)]));
    pen.both(|pen| {
        pen.plate(STEEL, &[(0.0, 0.08), (1.05, 0.08), (1.05, 0.27), (0.0, 0.27)]);
        pen.plate(PAINT, &[(0.95, 0.06), (1.18, 0.06), (1.18, 0.3), (0.95, 0.3)]);
    });
    pen.hull(PAINT, &[(0.55, 0.28), (0.2, 0.55), (-0.35, 0.5), (-0.6, 0.22)]);
    pen.disc(DARK, (-0.05, 0.0), 0.2);
    pen.lamp((-0.05, 0.0), 0.18);
}

fn mine(pen: &mut Pen) {
    pen.around(8, 0.0, |pen| pen.plate(STEEL, &[(0.55, -0.15), (1.08, 0.0), (0.55, 0.15)]));
    pen.disc(DEEP, CENTRE, 0.68);
    pen.disc(PAINT, CENTRE, 0.48);
    pen.around(8, 0.5, |pen| pen.lamp((0.59, 0.0), 0.06));
    pen.disc(DARK, CENTRE, 0.22);
    pen.lamp(CENTRE, 0.22);
}

fn segment(pen: &mut Pen) {
    pen.both(|pen| pen.plate(STEEL, &[(0.3, 0.6), (-0.5, 1.12), (-0.35, 0.5)]));
    pen.disc(DEEP, CENTRE, 0.78);
    pen.hull(PAINT, &[(0.25, 0.66), (-0.3, 0.62), (-0.85, 0.0)]);
    pen.hull(PAINT, &[(0.85, 0.22), (0.5, 0.62), (0.15, 0.6), (-0.25, 0.0)]);
    pen.lamp((0.36, 0.0), 0.19);
}

fn squid(pen: &mut Pen) {
    pen.both(|pen| {
        pen.blob(
            DEEP,
            &[(0.2, 0.2), (-0.1, 0.9), (-0.7, 0.7), (-1.2, 1.0), (-0.7, 0.45), (-0.3, 0.5)],
        );
        pen.blob(
            PALE,
            &[(0.1, 0.0), (-0.4, 0.45), (-0.9, 0.2), (-1.4, 0.4), (-0.9, 0.02), (-0.5, 0.15)],
        );
    });
    pen.blob(
        PAINT,
        &[
            (1.15, -0.3),
            (1.15, 0.3),
            (0.3, 0.85),
            (-0.3, 0.7),
            (-0.05, 0.0),
            (-0.3, -0.7),
            (0.3, -0.85),
        ],
    );
    pen.line(PALE, 0.08, &[(0.5, -0.5), (0.85, -0.28)]);
    pen.both(|pen| {
        pen.disc(DARK, (0.3, 0.26), 0.14);
        pen.lamp((0.32, 0.26), 0.13);
    });
}

fn bat(pen: &mut Pen) {
    pen.either_side(|pen| {
        let edge = [(1.22, -0.1), (1.12, 0.45), (0.85, 0.15), (0.62, 0.48), (0.42, 0.18)];
        pen.plate(DEEP, &[&[(0.1, 0.3), (0.2, -0.15), (0.65, -0.62)], &edge[..]].concat());
        pen.line(PAINT, 0.08, &[(0.2, -0.15), (0.65, -0.6), (1.2, -0.1)]);
        pen.line(PAINT, 0.045, &[(0.62, 0.4), (0.65, -0.6), (1.1, 0.38)]);
        pen.plate(PAINT, &[(0.05, -0.3), (0.3, -0.75), (0.33, -0.15)]);
    });
    pen.oval(PAINT, (0.0, 0.05), 0.36, 0.46);
    pen.either_side(|pen| {
        pen.plate(WHITE, &[(0.06, -0.02), (0.25, -0.16), (0.22, 0.03)]);
        pen.line(WHITE, 0.05, &[(0.1, 0.2), (0.09, 0.3)]);
    });
}

fn slime(pen: &mut Pen) {
    pen.blob(
        PAINT,
        &[
            (0.5, -0.8),
            (0.95, 0.1),
            (1.15, 0.82),
            (0.0, 0.84),
            (-1.15, 0.82),
            (-0.95, 0.1),
            (-0.5, -0.8),
        ],
    );
    pen.line(PALE, 0.12, &[(-0.62, -0.05), (-0.45, -0.4), (-0.2, -0.56)]);
    for x in [0.05, 0.52] {
        pen.oval(WHITE, (x, 0.05), 0.16, 0.21);
        pen.oval(DARK, (x + 0.05, 0.08), 0.04, 0.07);
    }
    pen.line(DARK, 0.06, &[(0.12, 0.47), (0.3, 0.53), (0.48, 0.47)]);
}

fn eye(pen: &mut Pen) {
    pen.around(10, 0.0, |pen| pen.plate(DEEP, &[(0.6, -0.24), (1.12, 0.14), (0.7, 0.22)]));
    pen.disc(PAINT, CENTRE, 0.8);
    pen.blob(
        WHITE,
        &[
            (-0.7, 0.0),
            (-0.7, 0.0),
            (-0.35, -0.5),
            (0.35, -0.5),
            (0.7, 0.0),
            (0.7, 0.0),
            (0.35, 0.5),
            (-0.35, 0.5),
        ],
    );
    pen.disc(PAINT, CENTRE, 0.35);
    pen.oval(DARK, CENTRE, 0.07, 0.25);
    pen.lamp((-0.14, -0.15), 0.09);
}

fn core(pen: &mut Pen) {
    pen.around(6, 0.5, |pen| {
        pen.hull(STEEL, &[(1.2, 0.0), (0.85, 0.1), (0.5, 0.06)]);
    });
    pen.disc(IRON, CENTRE, 0.74);
    pen.around(6, 0.0, |pen| {
        pen.hull(PAINT, &[(1.02, 0.14), (0.84, 0.36), (0.6, 0.24), (0.66, 0.0)]);
        pen.line(DARK, 0.07, &[(0.86, -0.12), (0.86, 0.12)]);
        pen.jet((0.86, 0.0), 0.04, 0.1);
    });
    pen.disc(STEEL, CENTRE, 0.5);
    pen.around(12, 0.5, |pen| pen.line(DARK, 0.03, &[(0.38, 0.0), (0.5, 0.0)]));
    pen.disc(DARK, CENTRE, 0.35);
    pen.lamp(CENTRE, 0.33);
}

fn carrier(pen: &mut Pen) {
    pen.both(|pen| {
        pen.jet((-1.0, 0.2), 0.14, 0.1);
        pen.jet((-0.98, 0.62), 0.14, 0.08);
        pen.plate(
            IRON,
            &[
                (0.25, 0.2),
                (0.0, 0.7),
                (-0.9, 0.72),
                (-0.9, 0.52),
                (-0.7, 0.42),
                (-0.95, 0.3),
                (-0.95, 0.08),
            ],
        );
        pen.plate(DEEP, &[(0.1, 0.7), (-0.55, 1.05), (-0.95, 1.08), (-0.6, 0.7)]);
        pen.plate(STEEL, &[(1.15, 0.47), (1.15, 0.54), (0.3, 0.6), (0.3, 0.45)]);
        pen.plate(
            PAINT,
            &[(0.85, 0.52), (0.25, 0.8), (-0.55, 0.8), (-0.72, 0.6), (-0.4, 0.44), (0.4, 0.42)],
        );
        pen.line(DARK, 0.08, &[(-0.4, 0.62), (0.25, 0.62)]);
        for x in [-0.32, -0.08, 0.16] {
            pen.lamp((x, 0.62), 0.05);
        }
    });
    pen.hull(STEEL, &[(1.05, 0.07), (0.55, 0.24), (-0.1, 0.38), (-0.6, 0.3), (-0.82, 0.1)]);
    pen.hull(PAINT, &[(0.85, 0.0), (0.45, 0.12), (0.22, 0.14)]);
    pen.hull(DEEP, &[(-0.42, 0.17), (-0.7, 0.08)]);
    pen.disc(DARK, (-0.1, 0.0), 0.22);
    pen.lamp((-0.1, 0.0), 0.21);
}
