//! Stands in for `stored/` and `typed/` in a build without the feature `tables`. No value of these types exists.

use super::array::Numbering;
use super::layout::Layout;
use super::piece::{Cells, Part};

#[derive(Clone, Debug)]
pub(crate) enum Absent {}

pub(crate) use {Absent as Sink, Absent as Stored};
pub(crate) use {Absent as Encoded, Absent as Encoder, Absent as Group, Absent as Rows};

pub(crate) const IS_BUILT: bool = false;

pub(crate) fn open(_: &Layout, _: Numbering, _: bool) -> Result<(Encoder, Sink), String> {
    Err("it needs the feature `tables`".to_owned())
}

impl Absent {
    pub fn column(&self, _: usize, _: bool) -> Stored {
        match *self {}
    }

    pub fn index_of(&self, _: u64) -> usize {
        match *self {}
    }

    pub fn left_out(&self) -> Option<&str> {
        match *self {}
    }

    pub fn weight(&self, _: usize) -> usize {
        match *self {}
    }

    pub fn take(&self, _: &[u32]) -> Result<Stored, String> {
        match *self {}
    }

    pub fn spelled(&self, _: bool) -> Result<Cells, String> {
        match *self {}
    }

    pub fn is_text(&self) -> bool {
        match *self {}
    }

    pub fn is_untyped(&self) -> bool {
        match *self {}
    }

    pub fn holds(&self, _: &Stored) -> bool {
        match *self {}
    }

    pub fn prepare(&mut self, _: Vec<Part>) -> Result<Group, String> {
        match *self {}
    }

    pub fn encode(&self, _: Group) -> Result<Encoded, String> {
        match *self {}
    }

    pub fn append(&mut self, _: Encoded) -> Result<Vec<u8>, String> {
        match *self {}
    }

    pub fn finish(self, _: &Encoder, _: &mut dyn std::io::Write) -> Result<(), String> {
        match self {}
    }
}
