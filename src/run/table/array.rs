//! A `.npy` file, whose header is written again once its rows have been counted.

use super::refuse_unwritable;
use crate::io::table::array::{HEADER_BYTES, RowType};
use crate::{Error, Format, Output, Result};

/// Puts a header before the rows that its owner writes to the output.
pub(crate) struct ArrayWriter(RowType);

impl ArrayWriter {
    pub fn begin(row: RowType, output: &mut Output) -> Result<Self> {
        refuse_unwritable(Format::Npy, output)?;
        output.write(&row.header(0)).map(|()| Self(row))
    }

    pub fn finish(self, output: &mut Output) -> Result<()> {
        let Some(file) = output.destination() else {
            return refuse_unwritable(Format::Npy, output);
        };
        let rewritten = file.draft_length().and_then(|length| {
            let rows = (length - HEADER_BYTES as u64) / self.0.bytes() as u64;
            file.overwrite_start(&self.0.header(rows))
        });
        rewritten.map_err(|cause| Error::write("the array", cause))
    }
}
