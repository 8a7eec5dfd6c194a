//! A file, or bytes in memory, that can be read at any place by several readers.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::sync::Arc;

use bytes::Bytes;

use crate::io::disk::read_at;

#[derive(Clone)]
enum Store {
    File(Arc<File>),
    Memory(Bytes),
}

/// Some bytes of a store, with a position of their own.
#[derive(Clone)]
pub(crate) struct ByteRange {
    store: Store,
    start: u64,
    length: u64,
    position: u64,
}

impl ByteRange {
    /// The rest of a regular file.
    pub fn of_file(mut file: File) -> io::Result<Self> {
        let start = file.stream_position()?;
        let length = file.metadata()?.len().saturating_sub(start);
        Ok(Self { store: Store::File(file.into()), start, length, position: 0 })
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self {
            length: bytes.len() as u64,
            store: Store::Memory(bytes.into()),
            start: 0,
            position: 0,
        }
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    /// Its first bytes, at most so many. A file is left at its position, for whoever reads it next.
    pub fn start(&self, most: u64) -> io::Result<Vec<u8>> {
        let start = self.get(0, most.min(self.length))?;
        if let (Store::File(file), true) = (&self.store, cfg!(windows)) {
            (&**file).seek(SeekFrom::Start(self.start))?;
        }
        Ok(start)
    }

    /// At most `length` bytes from `start` on.
    pub fn part(&self, start: u64, length: u64) -> Self {
        let start = start.min(self.length);
        let length = length.min(self.length - start);
        Self { store: self.store.clone(), start: self.start + start, length, position: 0 }
    }

    /// Just `length` bytes from `start` on. It takes no memory for bytes that are not there.
    pub fn get(&self, start: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut part = self.part(start, length);
        if part.length < length {
            return Err(io::Error::new(ErrorKind::UnexpectedEof, "it ends early"));
        }
        let mut bytes = vec![0; length as usize];
        part.read_exact(&mut bytes).map(|()| bytes)
    }
}

impl Read for ByteRange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.length.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let (buffer, at) = (&mut buffer[..length], self.start.saturating_add(self.position));
        let read = match &self.store {
            _ if length == 0 => 0,
            Store::File(file) => read_at(file, buffer, at)?,
            Store::Memory(bytes) => (&bytes[at as usize..]).read(buffer)?,
        };
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for ByteRange {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
