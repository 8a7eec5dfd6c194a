//! Gathers the pieces of a table into groups of rows, and has the workers encode those.
//!
//! Groups are cut by the rows' own sizes, so the bytes do not depend on how the input was cut.

use std::io::{self, BufReader, BufWriter, Seek};
use std::mem;
use std::sync::{Arc, OnceLock};

use tempfile::SpooledTempFile;

use super::converted::with_writer;
use super::{ArrayWriter, Plan};
use crate::io::table::array::{ArrayColumn, Numbering, no_room};
use crate::io::table::stored::{self, Encoded, Encoder, Group, Sink};
use crate::io::table::{Cells, ColumnKind, Layout, Part, Piece, text};
use crate::io::{Block, Buffer};
use crate::run::output::Tabulator;
use crate::run::{Flow, Job, Outlet, Output};
use crate::{Error, Fault, Format, Result};

/// The size of a group, which is a row group in Parquet. Readers work on one at a time. Smaller
/// ones make a longer footer; larger ones take more memory, and share out less evenly.
const GROUP_BYTES: usize = 8 << 20;
/// Groups that are encoded together: two for each worker even them out.
const GROUPS_PER_WORKER: usize = 2;
const MOST_GROUPS: usize = 16;
/// So much of a table whose columns are not yet known waits in memory, and more in a file.
const WAITING_BYTES: usize = 16 << 20;
const WAITING: &str = "a temporary file";

pub(super) struct Gatherer {
    format: Format,
    main: Vec<String>,
    numbering: Numbering,
    has_several_files: bool,
    /// What the columns are, unless a piece tells.
    empty: Piece,
    layout: Option<Layout>,
    /// The pieces that came while more columns could still turn up, and how many they are.
    waiting: Option<(BufWriter<SpooledTempFile>, usize)>,
    /// The group that is being filled, and its size.
    group: (Vec<Part>, usize),
    full: Vec<Vec<Part>>,
    /// From the first full group on.
    target: Option<Target>,
    /// For an array of one column: how workers write its rows, once the first has settled that.
    bypass: Option<Arc<OnceLock<ArrayColumn>>>,
}

enum Target {
    Text,
    /// With the columns that it holds.
    Array(ArrayWriter, Vec<Cells>),
    Stored(Box<(Encoder, Sink)>),
}

impl Tabulator for Gatherer {
    fn take(&mut self, piece: Piece, output: &mut Output) -> Result<()> {
        let layout = self.layout.get_or_insert_with(|| Layout::of(self.format, &piece));
        let admitted = layout.admit(&piece, self.target.is_some());
        admitted.map_err(|cause| Error::input(&piece.file, cause))?;
        if layout.is_open && self.format != Format::Jsonl {
            let new = || (BufWriter::new(tempfile::spooled_tempfile(WAITING_BYTES)), 0);
            let (file, count) = self.waiting.get_or_insert_with(new);
            *count += 1;
            return piece.save(file).map_err(|cause| Error::write(WAITING, cause));
        }
        self.add(piece.into(), output)?;
        // Someone may be waiting for this text, or the next rows may come as bytes.
        if !self.format.is_binary() && !output.is_draft() || self.bypass.is_some() {
            self.cut(output)?;
            self.encode(output)?;
        }
        if let (Some(bypass), Some(Target::Array(_, held))) = (&self.bypass, &self.target) {
            bypass.get_or_init(|| self.in_array(&held[0]));
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, output: &mut Output) -> Result<()> {
        self.layout.get_or_insert_with(|| Layout::of(self.format, &self.empty));
        if let Some((file, count)) = self.waiting.take() {
            let file = file.into_inner().map_err(io::IntoInnerError::into_error);
            let file = file.and_then(|mut file| file.rewind().map(|()| BufReader::new(file)));
            let mut file = file.map_err(|cause| Error::write(WAITING, cause))?;
            for _ in 0..count {
                output.runner().cancel.check()?;
                let piece = Piece::load(&mut file).map_err(|cause| Error::read(WAITING, cause))?;
                self.add(piece.into(), output)?;
            }
        }
        self.cut(output)?;
        self.encode(output)?;
        match self.target {
            Some(Target::Array(writer, _)) => writer.finish(output),
            Some(Target::Stored(both)) => with_writer(
                |bytes| output.write(bytes),
                |out| both.1.finish(&both.0, out).map_err(Error::refused),
            ),
            _ => Ok(()),
        }
    }
}

impl Gatherer {
    pub(super) fn new(
        plan: &Plan,
        empty: Piece,
        bypass: Option<Arc<OnceLock<ArrayColumn>>>,
    ) -> Self {
        let Plan { format, numbering, has_several_files, .. } = *plan;
        let main = plan.main.iter().map(|&name| name.to_owned()).collect();
        let (layout, waiting, group, full, target) = Default::default();
        Self {
            format,
            main,
            numbering,
            has_several_files,
            empty,
            layout,
            waiting,
            group,
            full,
            target,
            bypass,
        }
    }

    fn in_array(&self, column: &Cells) -> ArrayColumn {
        ArrayColumn { numbering: self.numbering, kind: column.kind, cells: self.layout().cells }
    }

    fn layout(&self) -> &Layout {
        self.layout.as_ref().expect("the first piece has set it")
    }

    fn add(&mut self, piece: Arc<Piece>, output: &mut Output) -> Result<()> {
        let mut start = 0;
        for end in 1..=piece.len() {
            self.group.1 += piece.weight(end - 1) + 1;
            if self.group.1 >= GROUP_BYTES || end == piece.len() {
                let part = Part { piece: piece.clone(), rows: mem::replace(&mut start, end)..end };
                self.report_misfits(&part, output)?;
                self.group.0.push(part);
            }
            if self.group.1 >= GROUP_BYTES {
                self.cut(output)?;
            }
            if self.full.len() >= (output.runner().threads() * GROUPS_PER_WORKER).min(MOST_GROUPS) {
                self.encode(output)?;
            }
        }
        Ok(())
    }

    /// Names the rows with a grid for which an array has no room.
    fn report_misfits(&self, Part { piece, rows }: &Part, output: &mut Output) -> Result<()> {
        if !self.format.is_array() {
            return Ok(());
        }
        let has_room = |column: &Cells| match &self.target {
            Some(Target::Array(_, held)) => held.iter().any(|held| held.name == column.name),
            _ => true,
        };
        let is_grid = |column: &&Cells| matches!(column.kind, ColumnKind::Grid | ColumnKind::Marks);
        let grids = piece.columns.iter().filter(is_grid);
        let grids = Vec::from_iter(grids.map(|it| (it, self.in_array(it), has_room(it))));
        for row in rows.clone() {
            let cause =
                grids.iter().find_map(|(column, array, has_room)| match column.get(row)? {
                    grid if *has_room => array.misfit(grid),
                    _ => Some(no_room(&format!(
                        "{}, since the first records have none",
                        column.name
                    ))),
                });
            if let Some(cause) = cause {
                output.report(&Fault {
                    file: piece.file.clone(),
                    line: Some(piece.line(row)),
                    cause,
                })?;
            }
        }
        Ok(())
    }

    /// Ends the group that is being filled. The first one settles what the output is like.
    fn cut(&mut self, output: &mut Output) -> Result<()> {
        let (parts, _) = mem::take(&mut self.group);
        if self.target.is_none() {
            self.target = Some(self.open(&parts, output)?);
        }
        self.full.extend((!parts.is_empty()).then_some(parts));
        Ok(())
    }

    fn open(&self, first: &[Part], output: &mut Output) -> Result<Target> {
        let layout = self.layout();
        if self.format == Format::Npy {
            let is_given = |name: &str| {
                let has_one = |Part { piece, rows }: &Part| {
                    piece
                        .column(name, 0)
                        .is_some_and(|it| rows.clone().any(|row| it.get(row).is_some()))
                };
                *name == *self.main[0] || first.iter().any(has_one)
            };
            let named =
                |name: &String| layout.columns.iter().find(|it| *it.name == **name).cloned();
            let held =
                Vec::from_iter(self.main.iter().filter(|name| is_given(name)).filter_map(named));
            let row =
                held.first().and_then(|main| self.numbering.row_type(main.kind, layout.cells));
            let mut row =
                row.ok_or_else(|| Error::refused("these results are no numbers; write .npz"))?;
            row.shape.splice(..0, (held.len() > 1).then_some(held.len()));
            return Ok(Target::Array(ArrayWriter::begin(row, output)?, held));
        }
        if self.format.is_binary() {
            let both = stored::open(layout, self.numbering, self.has_several_files);
            return both.map(|both| Target::Stored(both.into())).map_err(Error::refused);
        }
        if let Some(separator) = self.format.separator() {
            let header = text::header(layout.columns.iter().map(|it| &*it.name), separator);
            output.write(&[&header[..], b"\n"].concat())?;
        }
        Ok(Target::Text)
    }

    /// Encodes the groups that are full, and writes them.
    fn encode(&mut self, output: &mut Output) -> Result<()> {
        let (groups, runner) = (mem::take(&mut self.full), output.runner().clone());
        let (Some(layout), Some(target)) = (&self.layout, &mut self.target) else { return Ok(()) };
        let numbering = self.numbering;
        let encode = match &mut *target {
            Target::Text => Plain::Text(layout),
            Target::Array(_, held) => Plain::Array(numbering, layout.cells, held.iter().collect()),
            Target::Stored(both) => {
                let (encoder, sink) = &mut **both;
                let prepared =
                    groups.into_iter().map(|parts| sink.prepare(parts).map_err(Error::refused));
                let tasks = Vec::from_iter(prepared).into_iter();
                return runner.run(&*encoder, tasks, None, |_, group| {
                    output.write(&sink.append(group).map_err(Error::refused)?).map(|()| Flow::More)
                });
            }
        };
        let codec = output.codec();
        let write = |block: &Block, ()| output.write_block(block).map(|()| Flow::More);
        runner.run(&encode, groups.into_iter().map(Ok), codec, write)
    }
}

/// Encodes groups whose bytes just follow each other.
enum Plain<'a> {
    Text(&'a Layout),
    Array(Numbering, usize, Vec<&'a Cells>),
}

impl Job for Plain<'_> {
    type Task = Vec<Part>;
    type Note = ();
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), parts: Vec<Part>, outlet: &mut Outlet<'_, ()>) -> Result<()> {
        let out: &mut Buffer = outlet.buffer();
        match self {
            Self::Array(numbering, cells, columns) => {
                numbering.push_rows(columns, *cells, &parts, out)
            }
            Self::Text(layout) => (parts.iter())
                .try_for_each(|part| text::push_rows(layout, part, out))
                .map_err(Error::refused)?,
        }
        outlet.send(())
    }
}

impl Job for Encoder {
    type Task = Group;
    type Note = Encoded;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), group: Group, outlet: &mut Outlet<'_, Encoded>) -> Result<()> {
        outlet.send(self.encode(group).map_err(Error::refused)?)
    }
}
