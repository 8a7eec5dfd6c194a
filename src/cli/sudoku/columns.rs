//! What goes into a command's table beside its results, and how grids are written in arrays.

use gridmill::Format;
use gridmill::sudoku::Table;

use super::Files;
use crate::cli::Session;
use crate::cli::formats::Formats;

#[derive(clap::Args)]
pub(super) struct Arrays {
    /// In an array, write a flag for each digit of each cell
    #[arg(long)]
    one_hot: bool,
}

impl Arrays {
    /// The table that is asked for, by a `given` format or by the name of the output.
    pub fn table(
        &self,
        session: &Session,
        formats: Formats,
        given: Option<Format>,
        offset: i8,
    ) -> anyhow::Result<Table> {
        Ok(Table::new(formats.choose(session, given)?)
            .with_offset(offset)
            .with_one_hot(self.one_hot))
    }
}

#[derive(clap::Args)]
pub(super) struct Columns {
    /// Copy the input's other columns into the output table
    #[arg(long)]
    keep_columns: bool,
    #[command(flatten)]
    arrays: Arrays,
}

impl Columns {
    /// Like [`Arrays::table`]. With kept columns, the usual format is CSV.
    pub fn table(
        &self,
        session: &Session,
        formats: Formats,
        given: Option<Format>,
        files: &Files,
    ) -> anyhow::Result<Table> {
        let format = formats.asked(session, given)?.or(self.keep_columns.then_some(Format::Csv));
        Ok(self
            .arrays
            .table(session, formats, format, files.offset)?
            .with_kept_columns(self.keep_columns))
    }
}
