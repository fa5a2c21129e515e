//! Unpacks an archive as a stream. Its kind is known by its content, never by its name.

mod sink;
#[cfg(test)]
mod tests;
mod write_back;
mod xz;
mod zipped;

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use self::sink::Sink;
use crate::message;
use crate::model::{Error, Result, io_error};
use crate::sys::files::resolved;
use crate::sys::progress::{Phase, Task};

const HEADER_LIMIT: u64 = 64 << 10;
const FOLDER_DEPTH_LIMIT: usize = 8;
const BUFFER_SIZE: usize = 128 << 10;

/// Which members to take, and where they go.
pub(crate) enum Selector<'a> {
    /// All of them, without the folder that holds them.
    StripTop,
    /// The files that pass, all into one folder.
    Flatten(&'a dyn Fn(&Path) -> bool),
    /// The files that pass, each with its whole path. Their folders inherit the target's group.
    AsTheyLie(&'a dyn Fn(&Path) -> bool),
}

/// Unpacks an archive, or copies a folder, into the empty folder `target`.
/// `label` names the source in messages. Returns the names at the source's top level.
pub(crate) fn unpack(
    source: &Path,
    label: &str,
    target: &Path,
    selector: &Selector<'_>,
    task: &Task,
) -> Result<Vec<String>> {
    let mut sink = Sink::new(label, target, selector, task);
    if source.is_dir() {
        task.begin(Phase::Unpacking, 0, None);
        read_folder(source, &mut sink, task)?;
        return sink.finish();
    }
    if !source.is_file() {
        return Err(Error::bad_input(
            message!("archive-not-file-or-folder", label),
            message!("archive-not-file-or-folder-fix"),
        ));
    }
    let file = fs_err::File::open(source)?;
    task.begin(Phase::Unpacking, 0, Some(file.metadata()?.len()));
    let mut reader = BufReader::with_capacity(BUFFER_SIZE, task.watch(file));
    if reader.fill_buf()?.starts_with(b"PK") {
        zipped::read_by_index(reader, &mut sink)
    } else {
        read_stream(reader, label, &mut sink, task)
    }?;
    sink.finish()
}

/// Like [`unpack`], for bytes that are still arriving. Says whether it has unpacked them.
/// If not, `target` must be emptied, and the whole file given to [`unpack`].
pub(crate) fn unpack_arriving(
    source: impl Read + Seek,
    label: &str,
    target: &Path,
    selector: &Selector<'_>,
    task: &Task,
) -> Result<bool> {
    let mut reader = BufReader::with_capacity(BUFFER_SIZE, source);
    let mut sink = Sink::new(label, target, selector, task);
    match reader.fill_buf()? {
        // The index has the last word on a zip, even on whether it is damaged.
        [b'P', b'K', ..] => {
            let outcome = zipped::read_arriving(reader, &mut sink);
            tracing::debug!(label, ?outcome, "unpacked a zip while it arrived");
            if !outcome.unwrap_or(false) {
                return Ok(false);
            }
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] | [0x1f, 0x8b, ..] => read_stream(reader, label, &mut sink, task)?,
        _ => return Ok(false),
    }
    sink.finish().map(|_| true)
}

fn read_stream(mut reader: impl BufRead, label: &str, sink: &mut Sink<'_>, task: &Task) -> Result<()> {
    let start = reader.fill_buf()?;
    match start {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => read_tar(xz::Decoder::new(reader, task)?, sink),
        [0x1f, 0x8b, ..] => read_tar(flate2::bufread::MultiGzDecoder::new(reader), sink),
        _ if start.get(257..262) == Some(b"ustar") => read_tar(reader, sink),
        _ => Err(not_an_archive(label, start)),
    }
}

/// The tar crate reads a member's long name and its other headers into memory whole, whatever their size.
struct Rationed<'a, R> {
    reader: R,
    ration: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let left = self.ration.get().checked_sub(count as u64);
        self.ration.set(left.ok_or_else(|| io_error(io::ErrorKind::Other, message!("archive-header-too-large")))?);
        Ok(count)
    }
}

fn not_an_archive(label: &str, start: &[u8]) -> Error {
    let text = String::from_utf8_lossy(&start[..start.len().min(1024)]).to_lowercase();
    let cause = match start {
        [] => message!("archive-is-empty"),
        _ if ["<html", "<!doctype", "<?xml", "<head"].iter().any(|tag| text.contains(tag)) => {
            message!("archive-is-web-page")
        }
        [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] | [0xed, 0xab, 0xee, 0xdb, ..] => {
            message!("archive-is-system-package")
        }
        [b'M', b'Z', ..] => message!("archive-is-windows-program"),
        [0x7f, b'E', b'L', b'F', ..] => message!("archive-is-single-binary"),
        _ => message!("archive-is-unknown"),
    };
    Error::bad_input(message!("archive-unreadable", label, cause), message!("archive-unreadable-fix"))
}

fn read_tar(reader: impl Read, sink: &mut Sink<'_>) -> Result<()> {
    use tar::EntryType;
    let ration = &Cell::new(HEADER_LIMIT);
    let mut archive = tar::Archive::new(Rationed { reader, ration });
    for entry in archive.entries().map_err(|error| sink.damaged(error))? {
        let mut entry = entry.map_err(|error| sink.damaged(error))?;
        let is_file =
            matches!(entry.header().entry_type(), EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse);
        ration.set(HEADER_LIMIT.saturating_add(if is_file { entry.size() } else { 0 }));
        let path = entry.path().map_err(|error| sink.damaged(error))?.into_owned();
        let link = entry.link_name().map_err(|error| sink.damaged(error))?.map(std::borrow::Cow::into_owned);
        match (entry.header().entry_type(), link) {
            (EntryType::Directory, _) => sink.folder(&path)?,
            _ if is_file => {
                let (mode, size) = (entry.header().mode().unwrap_or(0), entry.size());
                sink.file(&path, mode, Some(size), &mut entry)?;
                io::copy(&mut entry, &mut io::sink()).map_err(|error| sink.damaged(error))?;
                ration.set(HEADER_LIMIT);
            }
            (EntryType::Symlink, Some(target)) => sink.symlink(&path, &target)?,
            (EntryType::Link, Some(original)) => sink.hard_link(&path, &original)?,
            (EntryType::XGlobalHeader, _) => {}
            _ => return Err(sink.refused(&path, message!("archive-member-special"))),
        }
    }
    // The compressor's checksum comes after the end of the tar data.
    io::copy(&mut archive.into_inner().reader.take(64 << 20), &mut io::sink()).map_err(|error| sink.damaged(error))?;
    Ok(())
}

fn read_folder(root: &Path, sink: &mut Sink<'_>, task: &Task) -> Result<()> {
    let root = resolved(root);
    let parent = root.parent().unwrap_or(&root);
    for entry in walkdir::WalkDir::new(&root).max_depth(FOLDER_DEPTH_LIMIT) {
        let entry = entry?;
        let path = entry.path();
        let member = path.strip_prefix(parent).unwrap_or(path);
        if !path.is_file() || !sink.wants(member) {
            sink.count(0)?;
            continue;
        }
        match path.read_link() {
            Ok(sibling) if sibling.components().count() == 1 => sink.symlink(member, &sibling)?,
            // A link that leads elsewhere would break, so its content is taken.
            _ => {
                sink.file(member, 0, Some(fs_err::metadata(path)?.len()), &mut task.watch(fs_err::File::open(path)?))?
            }
        }
    }
    Ok(())
}
