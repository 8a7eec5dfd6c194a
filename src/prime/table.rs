//! Fillings as an array, or as a table with a column for each cell.

use super::format::packed_width;
use super::problem::Problem;
use crate::io::Block;
use crate::io::table::array::RowType;
use crate::io::table::{Column, ColumnKind, Value};
use crate::run::table::{ArrayWriter, Plan, Sheet, converted};
use crate::{Format, Output, Result};

impl Problem {
    /// Writes as a table the fillings that `job` writes in [`Format::Packed`], and
    /// gives what `job` gives. Its columns are `r1c1`, `r1c2` and so on. An array has the shape
    /// (fillings, rows, columns), and is of `uint8` if the numbers end at 255 or below, else `uint16`.
    ///
    /// ```
    /// use gridmill::prime::{Format, Problem};
    /// use gridmill::{Output, Runner};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("fillings.npy");
    /// let (runner, problem) = (Runner::new(), Problem::new("3x3".parse()?, 12)?);
    /// let mut output = Output::file(&runner, &path)?;
    /// problem.tabulate(Format::Npy, &mut output, |packed| {
    ///     problem.listing().write_to(&runner, Format::Packed, packed)
    /// })?;
    /// output.finish()?;
    /// assert_eq!(std::fs::read(path).unwrap().len(), 128 + 768 * 9);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn tabulate<T>(
        &self,
        format: Format,
        output: &mut Output,
        job: impl FnOnce(&mut Output) -> Result<T>,
    ) -> Result<T> {
        let (shape, width) = (self.shape(), packed_width(self.max()));
        let filling_bytes = shape.cells() * width;
        format.check(&[Format::TABLES])?;
        if format == Format::Npy {
            let row = RowType { letter: 'u', width, shape: vec![shape.rows, shape.columns] };
            let array = ArrayWriter::begin(row, output)?;
            let found = job(output)?;
            return array.finish(output).map(|()| found);
        }
        let names = Vec::from_iter((0..shape.cells()).map(|cell| shape.cell(cell).to_string()));
        let columns =
            Vec::from_iter(names.iter().map(|name| Column::new(name, ColumnKind::Integer)));
        let sheet =
            Sheet::begin(Plan { gathers: true, ..Plan::new(format, &columns, &[]) }, output)?;
        let (mut waiting, mut block) = (Vec::new(), Block::default());
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | i64::from(low));
        let convert = |bytes: &[u8], output: &mut Output| {
            waiting.extend_from_slice(bytes);
            for filling in waiting.chunks_exact(filling_bytes) {
                sheet.row(filling.chunks(width).map(number).map(Value::Integer), &mut block);
            }
            waiting.drain(..waiting.len() - waiting.len() % filling_bytes);
            output.write_block(&block)
        };
        let found = converted(output, convert, job)?;
        output.end_table().map(|()| found)
    }
}
