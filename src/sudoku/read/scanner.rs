//! Reads a file whose records are found only in order, and hands runs of like ones to the workers.

use std::collections::VecDeque;
use std::ops::Range;

use super::characters::count_lines;
use super::found::Found;
use super::mould::{Gap, Model, Mould, Moulds, is_due};
use super::notation::Notation;
use super::pairs::{Order, Pairs};
use super::records::Records;
use super::settings::Request;

/// The records after which a scan gives way. Two bytes can make a fault, so this bounds memory.
const MAX_SCANNED: usize = 1 << 14;
/// Fewer like records are not worth a batch of their own.
const MIN_RUN: usize = 4;
/// So many records that fit repay the making of a mould.
const REPAYING_RUN: usize = 16;

/// What follows a piece of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Supply {
    More,
    /// Nothing for now, so whatever looks whole is to be answered. Only a copy of a scanner is
    /// told so, which keeps time from changing what the scanner itself finds.
    Stalled,
    End,
}

/// The text that is yet to be read, the line on which it starts, and what follows it.
#[derive(Clone, Copy)]
pub(super) struct Ahead<'a> {
    pub text: &'a [u8],
    pub line: u64,
    pub supply: Supply,
}

impl Ahead<'_> {
    pub fn after(self, length: usize) -> Self {
        let (read, text) = self.text.split_at(length);
        Self { text, line: self.line + count_lines(read), ..self }
    }
}

/// Where a grammar stands after a record: all that the reading of the next depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// After rows, which have a boundary before them or follow others directly.
    Block { is_framed: bool },
    /// Inside so many brackets or elements.
    Depth(usize),
}

/// Finds the grids of a family, step by step. An error ends the file.
pub(super) trait Grammar: Send {
    /// Reads the line, the value or the tag that is next, and gives its length once it is whole.
    fn step(&mut self, ahead: Ahead, found: &mut Vec<Found>) -> Result<Option<usize>, String>;

    /// Gives out what it holds, since no more text follows, for now or for good.
    fn finish(&mut self, unread: Ahead, found: &mut Vec<Found>) -> Result<(), String>;

    fn fork(&self) -> Box<dyn Grammar>;

    /// The number of records that the file claims.
    fn count_on_top(&self) -> Option<u64> {
        None
    }

    fn framing(&self) -> Framing {
        Framing::default()
    }

    /// If the last step ended a grid after which like records may be passed over, where it stands.
    fn context(&self, _has_found: bool) -> Option<Place> {
        None
    }

    /// Gives out that grid, if it still holds it, since another record follows.
    fn close(&mut self, _found: &mut Vec<Found>) -> Result<(), String> {
        Ok(())
    }

    /// The gaps of the record that it has just read.
    fn gaps(&self, _model: Model) -> Option<Vec<Gap>> {
        None
    }

    /// Whether a sign that is a blank in that record is one wherever it takes the place of a clue.
    fn is_always_blank(&self, _sign: u8, _model: &[u8]) -> bool {
        true
    }

    /// Notes that so many grids were passed over.
    fn pass(&mut self, _grids: usize) {}
}

/// How the blocks of a text have stood so far, by which a trial is judged.
#[derive(Clone, Copy, Default)]
pub(super) struct Framing {
    /// Grids that stood alone between two boundaries, and those of them that had a heading.
    pub framed: usize,
    pub headed: usize,
    /// Some rows had nothing but gaps or rulers between them, so the boundary matters.
    pub has_pauses: bool,
}

pub(super) struct Scanner {
    pub grammar: Box<dyn Grammar>,
    pub pairs: Pairs,
    /// The text of recent records that made moulds.
    models: VecDeque<Vec<u8>>,
    /// Grids since the last run that was worth its moulds.
    misses: u64,
    /// The run of like records at which the last scan stopped.
    pub run: Option<Run>,
}

pub(super) struct Run {
    pub moulds: Moulds,
    pub record_bytes: usize,
    pattern: Pattern,
    /// The records that were passed over, and those that it takes to repay its moulds.
    count: usize,
    cost: usize,
}

/// What the records of a run have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pattern {
    /// One for the puzzle, and one more if the solution stands apart from it.
    grids: usize,
    /// No answer that comes further on can be theirs.
    is_answered: bool,
}

impl Scanner {
    pub fn fork(&self) -> Self {
        Self { pairs: self.pairs.clone(), ..Self::new(self.grammar.fork(), Order::default()) }
    }

    pub fn new(grammar: Box<dyn Grammar>, order: Order) -> Self {
        Self { grammar, pairs: Pairs::new(order), models: VecDeque::new(), misses: 0, run: None }
    }

    /// Adds the records of the text `ahead`, and says how many bytes it is done with.
    pub fn scan(
        &mut self,
        ahead: Ahead,
        notation: &Notation,
        records: &mut Records,
    ) -> Result<usize, String> {
        let used = self.read(ahead, notation, records);
        if ahead.supply != Supply::More || used.is_err() {
            self.pairs.finish(ahead.supply == Supply::End || used.is_err(), records);
        }
        used
    }

    fn read(
        &mut self,
        all: Ahead,
        notation: &Notation,
        records: &mut Records,
    ) -> Result<usize, String> {
        let (mut ahead, mut found, mut ends) = (all, Vec::new(), [None; 2]);
        let goes_on = all.supply == Supply::More;
        let most = if goes_on { records.len() + MAX_SCANNED } else { usize::MAX };
        let uses_moulds = goes_on && notation.is_plain && records.request.uses_moulds;
        self.run = None;
        while !ahead.text.is_empty() && self.run.is_none() && records.len() < most {
            let step = self.grammar.step(ahead, &mut found);
            let has_found = !found.is_empty();
            self.pairs.add_all(&mut found, records)?;
            let Some(length) = step? else { break };
            ahead = ahead.after(length);
            if uses_moulds && self.grammar.context(has_found).is_some() {
                let at = all.text.len() - ahead.text.len();
                let starts = ends;
                ends = [Some(at), starts[0]];
                self.misses += 1;
                // Of two grids in a row, one ends a record.
                if is_due(self.misses / 2) {
                    let models = starts.into_iter().flatten().map(|start| start..at);
                    if let length @ 1.. = self.look_for_run(all, models, notation, records)? {
                        (ahead, ends) = (ahead.after(length), [None; 2]);
                    }
                }
            }
        }
        if !goes_on {
            let outcome = self.grammar.finish(ahead, &mut found);
            self.pairs.add_all(&mut found, records).and(outcome)?;
        }
        Ok(all.text.len() - ahead.text.len())
    }

    /// Starts a run if the text of the last grid, or of the last two, is a record that others follow.
    /// Those that have to wait for their answers are read at once, and it gives their length.
    fn look_for_run(
        &mut self,
        all: Ahead,
        models: impl Iterator<Item = Range<usize>>,
        notation: &Notation,
        records: &mut Records,
    ) -> Result<usize, String> {
        for (model, grids) in models.zip(1..) {
            let Some(run) =
                self.prepare(&all.text[model.clone()], grids, notation, records.request)
            else {
                continue;
            };
            let ahead = all.after(model.end);
            let (count, length) = run.moulds.all_but_last(ahead.text, records.request.isa);
            if count < MIN_RUN {
                continue;
            }
            let mut found = Vec::new();
            self.grammar.close(&mut found)?;
            self.pairs.add_all(&mut found, records)?;
            if self.pairs.make_way(run.pattern.is_answered, records) {
                self.run = Some(run);
                break;
            }
            let mut read = Records::new(notation, records.request);
            run.moulds.read(&ahead.text[..length], ahead.line, &mut read);
            (0..count).try_for_each(|at| self.pairs.add(Found::of(&read, at), records))?;
            self.grammar.pass(count);
            if count >= run.cost {
                self.misses = 0;
            }
            return Ok(length);
        }
        Ok(0)
    }

    /// The moulds of `model`, and of those earlier ones that would be read in the same manner here.
    fn prepare(
        &mut self,
        model: &[u8],
        grids: usize,
        notation: &Notation,
        request: Request,
    ) -> Option<Run> {
        let (mould, pattern) = self.rehearse(model, notation, request)?;
        (pattern.grids == grids).then_some(())?;
        self.models.retain(|old| !mould.takes(old));
        self.models.truncate(Moulds::MOST - 1);
        let (mut moulds, cost) = (Moulds::default(), REPAYING_RUN * (self.models.len() + 1));
        moulds.add(mould);
        let older = self.models.iter().filter_map(|old| self.rehearse(old, notation, request));
        older.filter(|(_, own)| *own == pattern).for_each(|(mould, _)| moulds.add(mould));
        self.models.push_front(model.into());
        Some(Run { moulds, record_bytes: model.len(), pattern, count: 0, cost })
    }

    /// The mould of `model`, if a copy of the grammar reads it as one plain record, and is then as
    /// it is now.
    fn rehearse(
        &self,
        model: &[u8],
        notation: &Notation,
        request: Request,
    ) -> Option<(Mould, Pattern)> {
        let (mut grammar, mut found, mut grids) = (self.grammar.fork(), Vec::new(), 0);
        grammar.close(&mut Vec::new()).ok()?;
        // A step may have to see what follows.
        let twice = model.repeat(2);
        let (mut ahead, mut context) =
            (Ahead { text: &twice, line: 0, supply: Supply::More }, None);
        while ahead.text.len() > model.len() {
            let before = found.len();
            ahead = ahead.after(grammar.step(ahead, &mut found).ok()??);
            context = grammar.context(found.len() > before);
            grids += usize::from(context.is_some());
        }
        (ahead.text.len() == model.len() && context == self.grammar.context(true)).then_some(())?;
        grammar.close(&mut found).ok()?;
        let [mut read, mut as_asked] = [true, request.solutions]
            .map(|solutions| Records::new(notation, Request { solutions, ..Request::trial() }));
        self.pairs.rehearse(found.clone(), &mut as_asked)?;
        let is_answered = self.pairs.rehearse(found, &mut read)?;
        let mut mould = Mould::of(model, &read, request.details, &mut |model| grammar.gaps(model))?;
        grammar.is_always_blank(mould.blank, model).then_some(())?;
        if as_asked.solution(0) != read.solution(0) {
            mould.pass_over_solution();
        }
        Some((mould, Pattern { grids, is_answered }))
    }

    /// Passes over the records of the run that start `text`, and gives their number and their length.
    /// The last is left, as what follows may belong to it.
    pub fn pass_run(&mut self, text: &[u8], request: Request) -> (usize, usize) {
        let Some(run) = &mut self.run else { return (0, 0) };
        let (count, length) = run.moulds.all_but_last(text, request.isa);
        self.grammar.pass(count * run.pattern.grids);
        self.pairs.pass(if run.pattern.is_answered { 0 } else { count });
        run.count += count;
        if run.count >= run.cost {
            self.misses = 0;
        }
        (count, length)
    }
}
