//! A writer, an open handle, or a file that appears whole or not at all.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;

use super::disk::{free_bytes, is_stream, open_stream};
use super::draft::Draft;
use super::spout::Tap;
use super::{Codec, Spout, Stream};
use crate::{Cancel, Error, Result};

/// Dropping it without [`publish`](Self::publish) leaves an older file as it was.
pub(crate) struct Destination<'a> {
    pub stream: Stream<Box<dyn Write + 'a>>,
    /// What the stream writes to, if workers may too.
    spout: Option<Arc<Spout>>,
    draft: Option<Draft>,
}

impl<'a> Destination<'a> {
    pub fn writer(writer: Box<dyn Write + 'a>, name: &str) -> Self {
        Self { stream: Stream::new(writer, name.to_owned(), None), spout: None, draft: None }
    }

    /// Something that is open already, such as standard output.
    pub fn handle(file: File, name: &str) -> Self {
        Self::shared(Spout::in_turn(file, name.to_owned()).into(), None)
    }

    /// The file at `path`, compressed if its name says so.
    pub fn file(path: &Path, cancel: &Cancel) -> Result<Self> {
        let name = path.display().to_string();
        let failed = |cause| Error::write(&name, cause);
        let draft = (!is_stream(path)).then(|| Draft::begin(path, cancel)).transpose()?;
        let spout = match &draft {
            Some(draft) => {
                Spout::at_offsets(draft.file().try_clone().map_err(failed)?, name.clone())
            }
            None => Spout::in_turn(open_stream(path).map_err(failed)?, name.clone()),
        };
        Ok(Self { draft, ..Self::shared(spout.into(), Codec::of(path)) })
    }

    pub fn shared(spout: Arc<Spout>, codec: Option<Codec>) -> Self {
        let tap: Box<dyn Write> = Box::new(Tap(Arc::clone(&spout)));
        let stream = Stream::new(tap, spout.name().to_owned(), codec);
        Self { stream, spout: Some(spout), draft: None }
    }

    /// What workers may write to. If there is such a thing, it takes the `header` over.
    pub fn share(&mut self, header: &mut Option<Vec<u8>>) -> Result<Option<Arc<Spout>>> {
        let Some(spout) = &self.spout else { return Ok(None) };
        if let Some(text) = header.take() {
            let mut stored = Stream::new(Vec::new(), String::new(), self.stream.codec());
            stored.write(&text)?;
            spout.hold_header(stored.finish()?);
        }
        Ok(Some(Arc::clone(spout)))
    }

    /// The free bytes on the disk, if this is a regular file that we opened.
    pub fn room(&self) -> Option<u64> {
        free_bytes(self.draft.as_ref()?.file())
    }

    /// The temporary file, for whoever must remove it when the process ends abruptly.
    pub fn draft_path(&self) -> Option<&Path> {
        self.draft.as_ref().map(Draft::path)
    }

    /// The length of the temporary file, or 0 without one.
    pub fn draft_length(&self) -> std::io::Result<u64> {
        self.draft.as_ref().map_or(Ok(0), |draft| Ok(draft.file().metadata()?.len()))
    }

    /// Replaces the first bytes of the temporary file. Nothing more may be written after that.
    pub fn overwrite_start(&self, bytes: &[u8]) -> std::io::Result<()> {
        let mut file = self.draft.as_ref().ok_or(std::io::ErrorKind::NotSeekable)?.file();
        file.rewind().and_then(|()| file.write_all(bytes))
    }

    /// Finishes the output and puts it in its place.
    pub fn publish(mut self) -> Result<()> {
        if self.spout.is_some_and(|spout| spout.end() > 0) {
            self.stream.write_stored(&[])?;
        }
        self.stream.finish()?;
        self.draft.map_or(Ok(()), Draft::publish)
    }
}
