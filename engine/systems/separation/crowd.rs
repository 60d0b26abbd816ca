//! How hard each member of a crowd is pressed by those that are too near it.
//!
//! Members are sorted into levels by their radii, and each level into hashed cells, so that three
//! cells side by side are one run of memory. A pair is found in the level of its larger member.

use std::ops::Range;

use crate::math::Vec2;

/// The most members of one run that are looked at. In a heap, that many stand for the rest.
const SAMPLE: usize = 16;
/// Members are tested this many at a time, which the compiler turns into vector instructions.
const LANES: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Member {
    pub position: Vec2,
    pub radius: f32,
}

/// What a member's neighbours come to.
#[derive(Clone, Copy, Default)]
pub struct Pressure {
    /// The sum of the ways out of each, each as long as that one is too near.
    pub push: Vec2,
    /// The sum of those lengths.
    pub overlap: f32,
    pub neighbours: f32,
    /// Some neighbour is on the very same point, and so shows no way out.
    pub is_tied: bool,
}

impl Pressure {
    fn add(&mut self, other: Self, weight: f32) {
        self.push += other.push * weight;
        self.overlap += other.overlap * weight;
        self.neighbours += other.neighbours * weight;
        self.is_tied |= other.is_tied;
    }
}

/// Members whose radii are within a factor of two.
#[derive(Default)]
struct Level {
    /// Places in the crowd, in rising order.
    members: Vec<u32>,
    cells_per_unit: f32,
    /// From a cell's bucket to that of the cell below.
    stride: usize,
    /// Where each bucket starts in the columns below, and where the last ends.
    starts: Vec<u32>,
    places: Vec<u32>,
    /// `x`, `y` and radius, each with `LANES` to spare at its end.
    columns: [Vec<f32>; 3],
}

#[derive(Default)]
pub struct Crowd {
    levels: Vec<Level>,
    buckets: Vec<u32>,
}

impl Crowd {
    /// Gives each member's pressure. Sums are made in the order of `members`.
    pub fn press(&mut self, members: &[Member], pressures: &mut Vec<Pressure>) {
        self.sort(members);
        pressures.clear();
        pressures.resize(members.len(), Pressure::default());
        let levels: Vec<_> = self.levels.iter().filter(|level| !level.members.is_empty()).collect();
        for (rank, level) in levels.iter().enumerate() {
            for (row, &place) in level.places.iter().enumerate() {
                let member = level.member(row);
                pressures[place as usize].add(level.press(member, row), 1.0);
                for larger in &levels[rank + 1..] {
                    larger.press_both_ways(member, place as usize, pressures);
                }
            }
        }
    }

    fn sort(&mut self, members: &[Member]) {
        let exponent = |member: &Member| (member.radius.to_bits() >> 23) as usize;
        let least = members.iter().map(exponent).min().unwrap_or(0);
        self.levels.iter_mut().for_each(|level| level.members.clear());
        for (place, member) in (0..).zip(members) {
            let rank = exponent(member) - least;
            if rank >= self.levels.len() {
                self.levels.resize_with(rank + 1, Level::default);
            }
            self.levels[rank].members.push(place);
        }
        for level in self.levels.iter_mut().filter(|level| !level.members.is_empty()) {
            level.sort(members, &mut self.buckets);
        }
    }
}

impl Level {
    /// A counting sort, which keeps each cell's members in order.
    fn sort(&mut self, all: &[Member], buckets: &mut Vec<u32>) {
        let members = || self.members.iter().map(|place| all[*place as usize]);
        let count = (self.members.len() * 2).next_power_of_two().max(64);
        self.cells_per_unit = 1.0 / members().map(|member| member.radius).fold(0.0, f32::max);
        // Being odd, it spreads a column of cells over all the buckets.
        self.stride = (1 << count.ilog2().div_ceil(2)) + 3;
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        buckets.clear();
        buckets.extend(members().map(|member| (self.cell(member.position) & (count - 1)) as u32));
        buckets.iter().for_each(|bucket| self.starts[*bucket as usize] += 1);
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.places.resize(buckets.len(), 0);
        self.columns.iter_mut().for_each(|column| column.resize(buckets.len() + LANES, 0.0));
        for (&place, &bucket) in self.members.iter().zip(buckets.iter()).rev() {
            self.starts[bucket as usize] -= 1;
            let (row, member) = (self.starts[bucket as usize] as usize, all[place as usize]);
            let [xs, ys, radii] = &mut self.columns;
            (xs[row], ys[row], radii[row]) = (member.position.x, member.position.y, member.radius);
            self.places[row] = place;
        }
    }

    #[inline]
    fn member(&self, row: usize) -> Member {
        let [xs, ys, radii] = &self.columns;
        Member { position: Vec2::new(xs[row], ys[row]), radius: radii[row] }
    }

    /// Its bucket, before that is wrapped round.
    #[inline]
    fn cell(&self, point: Vec2) -> usize {
        // Shifting makes the cast round down on both sides of zero; far cells merge at the ends.
        const SHIFT: f64 = (1_u32 << 30) as f64;
        let index = |at: f32| (f64::from(at * self.cells_per_unit) + SHIFT) as i32 as usize;
        index(point.x).wrapping_add(index(point.y).wrapping_mul(self.stride))
    }

    /// Visits the rows of the nine cells round a point.
    #[inline]
    fn runs_near(&self, point: Vec2, mut visit: impl FnMut(Range<usize>)) {
        let (count, corner) =
            (self.starts.len() - 1, self.cell(point).wrapping_sub(self.stride + 1));
        for line in 0..3 {
            let first = corner.wrapping_add(line * self.stride) & (count - 1);
            let start = |bucket: usize| self.starts[bucket] as usize;
            visit(start(first)..start((first + 3).min(count)));
            if first + 3 > count {
                visit(0..start(first + 3 - count));
            }
        }
    }

    /// From the others of its own level, in which it has this row.
    #[inline]
    fn press(&self, member: Member, row: usize) -> Pressure {
        let mut sums = Sums::default();
        self.runs_near(member.position, |run| {
            if run.len() <= SAMPLE {
                for first in run.clone().step_by(LANES) {
                    let lanes = |column: usize| {
                        self.columns[column][first..].first_chunk().copied().unwrap_or_default()
                    };
                    let (left, own) = ((run.end - first) as i32, row.wrapping_sub(first) as i32);
                    let weights = [0, 1, 2, 3].map(|it| f32::from((it < left) & (it != own)));
                    sums.add(member, [lanes(0), lanes(1), lanes(2)], weights);
                }
                return;
            }
            let (rows, weight) = sample(run, row);
            for rows in rows.as_chunks::<LANES>().0 {
                let lanes = |column: usize| rows.map(|other| self.columns[column][other]);
                let weights = rows.map(|other| if other == row { 0.0 } else { weight });
                sums.add(member, [lanes(0), lanes(1), lanes(2)], weights);
            }
        });
        sums.total()
    }

    /// Presses a member of a smaller level, and those that press it.
    fn press_both_ways(&self, member: Member, place: usize, pressures: &mut [Pressure]) {
        let mut press = |row: usize, weight: f32| {
            let other = self.member(row);
            let away = member.position - other.position;
            if away.length_squared() < other.radius * other.radius {
                let (distance, is_tied) = (away.length(), away.length_squared() == 0.0);
                let overlap = other.radius - distance;
                let push = if is_tied { Vec2::ZERO } else { away * (overlap / distance) };
                let pressure = Pressure { push, overlap, neighbours: 1.0, is_tied };
                pressures[place].add(pressure, weight);
                pressures[self.places[row] as usize]
                    .add(Pressure { push: -push, ..pressure }, weight);
            }
        };
        self.runs_near(member.position, |run| {
            if run.len() <= SAMPLE {
                return run.for_each(|row| press(row, 1.0));
            }
            let (rows, weight) = sample(run, place);
            rows.into_iter().for_each(|row| press(row, weight));
        });
    }
}

/// Rows spread evenly over a long run, which differ with `seed`, and how many each stands for.
#[inline]
fn sample(run: Range<usize>, seed: usize) -> ([usize; SAMPLE], f32) {
    let (length, shift) = (run.len(), seed * 7 % run.len());
    let rows = std::array::from_fn(|index| run.start + (index * length + shift) / SAMPLE);
    (rows, length as f32 / SAMPLE as f32)
}

/// A `Pressure` in lanes.
#[derive(Default)]
struct Sums {
    x: [f32; LANES],
    y: [f32; LANES],
    overlap: [f32; LANES],
    neighbours: [f32; LANES],
    ties: [f32; LANES],
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, own: Member, [xs, ys, radii]: [[f32; LANES]; 3], weights: [f32; LANES]) {
        // `f32::max` would also look for NaN.
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        for lane in 0..LANES {
            let (x, y) = (own.position.x - xs[lane], own.position.y - ys[lane]);
            let distance = (x * x + y * y).sqrt();
            let overlap = larger(larger(own.radius, radii[lane]) - distance, 0.0) * weights[lane];
            let share = overlap / larger(distance, 1e-20);
            self.x[lane] += x * share;
            self.y[lane] += y * share;
            self.overlap[lane] += overlap;
            self.neighbours[lane] += if overlap > 0.0 { weights[lane] } else { 0.0 };
            self.ties[lane] += if distance == 0.0 { weights[lane] } else { 0.0 };
        }
    }

    #[inline]
    fn total(&self) -> Pressure {
        let sum = |[a, b, c, d]: [f32; LANES]| (a + c) + (b + d);
        Pressure {
            push: Vec2::new(sum(self.x), sum(self.y)),
            overlap: sum(self.overlap),
            neighbours: sum(self.neighbours),
            is_tied: sum(self.ties) > 0.0,
        }
    }
}
