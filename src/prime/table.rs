//! Fillings as an array, or as a table with a column for each cell.

use super::format::packed_width;
use super::problem::Problem;
use crate::io::table::npy::Item;
use crate::io::table::{Field, FieldKind, Metadata, TableFormat, Value};
use crate::run::table::{ArrayWriter, TableWriter, converted};
use crate::{Output, Result};

impl Problem {
    /// Writes as a table the fillings that `job` writes in [`Format::Packed`](super::Format), and
    /// gives what `job` gives. Its columns are `r1c1`, `r1c2` and so on. An array has the shape
    /// (fillings, rows, columns), and is of `uint8` if the numbers end at 255 or below, else `uint16`.
    ///
    /// ```
    /// use gridmill::prime::{Format, Problem};
    /// use gridmill::{Output, Runner, TableFormat};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("fillings.npy");
    /// let (runner, problem) = (Runner::new(), Problem::new("3x3".parse()?, 12)?);
    /// let mut output = Output::file(&runner, &path)?;
    /// problem.tabulate(TableFormat::Npy, &mut output, |packed| {
    ///     problem.listing().write_to(&runner, Format::Packed, packed)
    /// })?;
    /// output.finish()?;
    /// assert_eq!(std::fs::read(path).unwrap().len(), 128 + 768 * 9);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn tabulate<T>(
        &self,
        format: TableFormat,
        output: &mut Output,
        job: impl FnOnce(&mut Output) -> Result<T>,
    ) -> Result<T> {
        let (shape, width) = (self.shape(), packed_width(self.max()));
        let filling_bytes = shape.cells() * width;
        if format == TableFormat::Npy {
            let item = if width == 1 { Item::U8 } else { Item::U16 };
            let array = ArrayWriter::begin(item, &[shape.rows, shape.columns], output)?;
            let found = job(output)?;
            return array.finish(output).map(|()| found);
        }
        let field = |cell| Field::new(&shape.cell(cell).to_string(), FieldKind::Integer);
        let fields = Vec::from_iter((0..shape.cells()).map(field));
        let mut table = TableWriter::new(format, &fields, &Metadata::default())?;
        let (mut waiting, mut row) = (Vec::new(), Vec::new());
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | i64::from(low));
        let convert = |bytes: &[u8], output: &mut Output| {
            waiting.extend_from_slice(bytes);
            for filling in waiting.chunks_exact(filling_bytes) {
                row.clear();
                row.extend(filling.chunks(width).map(number).map(Value::Integer));
                table.push(&row)?;
            }
            waiting.drain(..waiting.len() - waiting.len() % filling_bytes);
            table.drain(output)
        };
        let found = converted(output, convert, job)?;
        table.finish(output).map(|()| found)
    }
}
