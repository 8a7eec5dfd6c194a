//! Sources (decompress, decode) and destinations (compress, whole-or-nothing files). They know no
//! puzzle and no checkpoint.

mod block;
mod buffer;
pub(crate) mod checksum;
mod claim;
mod codec;
mod destination;
pub(crate) mod disk;
pub(crate) mod draft;
pub(crate) mod figures;
mod patient;
pub(crate) mod source;
mod spout;
mod stream;
pub(crate) mod table;
pub(crate) mod text;

pub(crate) use block::Block;
pub(crate) use buffer::Buffer;
pub(crate) use claim::Claim;
pub(crate) use codec::{Codec, Compressor};
pub(crate) use destination::Destination;
pub(crate) use spout::Spout;
pub(crate) use stream::Stream;

/// Whether `path` is `-`, which stands for standard input.
pub(crate) fn is_dash(path: &std::path::Path) -> bool {
    path.as_os_str() == "-"
}
