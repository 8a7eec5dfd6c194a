//! Goes through the *maps*: the ways to give each cell a class, so that neighbours' classes meet
//! and each class has as many cells as numbers.

use super::circle::Circle;
use crate::bits::bits;
use crate::prime::count::small::Small;
use crate::{Cancel, Result};

pub(super) struct Maps {
    /// The cell of each level.
    order: Vec<usize>,
    /// For each level: its earlier neighbours, and the classes that it may hold.
    levels: Vec<(Vec<usize>, u64)>,
    /// For each class: those that it meets, and its size.
    meets: Vec<u64>,
    sizes: [u8; 64],
    symmetries: Vec<Vec<usize>>,
}

/// Takes a map, as the class of each cell, and how many maps it stands for.
type Visit<'a> = &'a mut dyn FnMut(&[u8], u64);

impl Maps {
    pub fn new(small: &Small, Circle { classes, .. }: &Circle) -> Self {
        let touched = |numbers: u64| -> u64 {
            (0..).zip(classes).map(|(nth, class)| u64::from(class & numbers != 0) << nth).sum()
        };
        let reach = |&class: &u64| bits(class).fold(0, |all, number| all | small.partners[number]);
        let order = small.order(small.all());
        let level = |(level, &cell): (usize, &usize)| {
            let beside = (0..level).filter(|&other| small.around[cell] >> order[other] & 1 == 1);
            (beside.collect(), touched(small.allowed[cell]))
        };
        Self {
            levels: order.iter().enumerate().map(level).collect(),
            meets: classes.iter().map(reach).map(touched).collect(),
            sizes: std::array::from_fn(|nth| {
                classes.get(nth).map_or(0, |it| it.count_ones() as u8)
            }),
            symmetries: small.symmetries.clone(),
            order,
        }
    }

    /// The classes that may follow the `start` of a map.
    pub fn choices(&self, start: &[u8]) -> u64 {
        let left = self.left(start);
        bits(self.fitting(start)).filter(|&class| left[class] > 0).map(|class| 1 << class).sum()
    }

    fn left(&self, start: &[u8]) -> [u8; 64] {
        let mut left = self.sizes;
        start.iter().for_each(|&class| left[usize::from(class)] -= 1);
        left
    }

    fn fitting(&self, start: &[u8]) -> u64 {
        let (beside, allowed) = &self.levels[start.len()];
        beside.iter().fold(*allowed, |all, &other| all & self.meets[usize::from(start[other])])
    }

    /// The starts of the first length that has at least so many, or else all whole maps.
    pub fn starts(&self, wanted: usize) -> Vec<Vec<u8>> {
        let mut starts = vec![Vec::new()];
        while starts.len() < wanted && starts.first().is_some_and(|it| it.len() < self.order.len())
        {
            let longer = |start: Vec<u8>| {
                bits(self.choices(&start)).map(move |class| [&start[..], &[class as u8]].concat())
            };
            starts = starts.into_iter().flat_map(longer).collect();
        }
        starts
    }

    /// Visits the maps with this `start`: of those that are turns or mirrorings of each other, one.
    pub fn for_each(&self, start: &[u8], cancel: &Cancel, visit: Visit) -> Result<()> {
        self.extend(&mut start.to_vec(), &mut self.left(start), cancel, visit)
    }

    fn extend(
        &self,
        map: &mut Vec<u8>,
        left: &mut [u8; 64],
        cancel: &Cancel,
        visit: Visit,
    ) -> Result<()> {
        cancel.check()?;
        if map.len() == self.order.len() {
            self.finish(map, visit);
            return Ok(());
        }
        for class in bits(self.fitting(map)) {
            if left[class] > 0 {
                left[class] -= 1;
                map.push(class as u8);
                self.extend(map, left, cancel, visit)?;
                map.pop();
                left[class] += 1;
            }
        }
        Ok(())
    }

    /// The image with the least hash stands for all. The smallest would burden the first tasks.
    fn finish(&self, by_level: &[u8], visit: Visit) {
        let mut map = [0; 64];
        self.order.iter().zip(by_level).for_each(|(&cell, &class)| map[cell] = class);
        let ranked = |image: [u8; 64]| {
            let mix = |hash: u64, &class: &u8| {
                (hash.rotate_left(23) ^ u64::from(class)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            (image[..by_level.len()].iter().fold(1, mix), image)
        };
        let (own, mut alike) = (ranked(map), 0);
        for source in &self.symmetries {
            let mut image = [0; 64];
            image.iter_mut().zip(source).for_each(|(class, &cell)| *class = map[cell]);
            if ranked(image) < own {
                return;
            }
            alike += u64::from(image == map);
        }
        visit(&map[..by_level.len()], self.symmetries.len() as u64 / alike);
    }
}
