//! The header of a `.npy` file: the shape of its array, and the type of the items.

use std::io::Read;

use npyz::{DType, NpyHeader, TypeChar, TypeStr};

use super::{NAME, damaged};
use crate::io::table::stored::guard::guarded;

/// NumPy's own limit.
const MOST_HEADER_BYTES: u32 = 10_000;

/// What the header of an array says.
pub(in crate::io::table::stored) struct Header {
    pub(super) fields: NpyHeader,
    /// Its own length.
    pub(super) bytes: u64,
}

impl Header {
    pub fn read(file: &mut dyn Read) -> Result<Self, String> {
        let mut bytes = vec![0; 12];
        file.read_exact(&mut bytes).map_err(damaged)?;
        let (start, length) = match bytes[6..] {
            [1, _, low, high, ..] => (10, u32::from(u16::from_le_bytes([low, high]))),
            _ => (12, u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]])),
        };
        if length > MOST_HEADER_BYTES {
            return Err(format!(
                "its header takes {length} bytes, past the limit of {MOST_HEADER_BYTES}; save the array again"
            ));
        }
        bytes.resize((start + length as usize).max(12), 0);
        file.read_exact(&mut bytes[12..]).map_err(damaged)?;
        let fields = guarded(NAME, || NpyHeader::from_reader(&bytes[..]).map_err(damaged))?;
        Ok(Self { fields, bytes: bytes.len() as u64 })
    }

    pub fn shape(&self) -> &[u64] {
        self.fields.shape()
    }

    /// The type of its items, and their size.
    pub fn item(&self) -> Result<(TypeStr, usize), String> {
        use TypeChar::{Bool, ByteStr, Float, Int, Uint, UnicodeStr};
        match (self.fields.dtype(), self.fields.dtype().num_bytes()) {
            (DType::Plain(item), Some(bytes))
                if matches!(
                    (item.type_char(), bytes),
                    (Int | Uint, 1 | 2 | 4 | 8)
                        | (Float, 2 | 4 | 8)
                        | (Bool, 1)
                        | (ByteStr | UnicodeStr, 1..)
                ) =>
            {
                Ok((item, bytes))
            }
            (other, _) => {
                let what = if other.uses_pickled_array() {
                    "Python objects".into()
                } else {
                    other.descr()
                };
                Err(format!("its items are {what}; save integers or strings, as with `astype`"))
            }
        }
    }

    pub fn has_strings(&self) -> bool {
        let is_text =
            |item: TypeStr| matches!(item.type_char(), TypeChar::ByteStr | TypeChar::UnicodeStr);
        self.item().is_ok_and(|(item, _)| is_text(item))
    }
}
