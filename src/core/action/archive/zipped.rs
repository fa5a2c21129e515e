//! Reads a zip: by the index at its end, or member by member while it arrives.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use zip::read::{ZipFileEntry, read_zipfile_from_stream_with_compressed_size};
use zip::{CompressionMethod, ZipArchive};

use super::sink::Sink;
use crate::model::{Result, Sha256};

/// The signatures that can follow a member: another member's, and the index's.
const NEXT_HEADERS: [[u8; 4]; 2] = [*b"PK\x03\x04", *b"PK\x01\x02"];

pub(super) fn read_by_index(reader: impl Read + Seek, sink: &mut Sink<'_>) -> Result<()> {
    let mut archive = ZipArchive::new(reader).map_err(|error| sink.damaged(error))?;
    let stated = archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX));
    sink.check_limits(archive.len() as u64, stated)?;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).map_err(|error| sink.damaged(error))?;
        let path = path_of(&file.entry(), sink)?;
        if file.is_dir() {
            sink.folder(&path)?;
        } else if file.is_symlink() {
            let target = io::read_to_string(file.take(4096)).map_err(|error| sink.damaged(error))?;
            sink.symlink(&path, target.as_ref())?;
        } else {
            sink.file(&path, file.unix_mode().unwrap_or(0), Some(file.size()), &mut file)?;
        }
    }
    Ok(())
}

/// Says whether the index then lists exactly what was unpacked, so that [`read_by_index`] would give the same files.
pub(super) fn read_arriving(mut reader: BufReader<impl Read + Seek>, sink: &mut Sink<'_>) -> Result<bool> {
    let mut unpacked = Vec::new();
    while let Some(member) = unpack_next(&mut reader, sink)? {
        unpacked.push(member);
    }
    let archive = ZipArchive::new(reader).map_err(|error| sink.damaged(error))?;
    if archive.len() != unpacked.len() {
        return Ok(false);
    }
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(|error| sink.damaged(error))?;
        let path = path_of(&entry, sink)?;
        // Only the index has the permissions, and says which members are links.
        if entry.is_symlink() || entry.encrypted() || !is_among(&Member::stated_by(&entry, &path), &unpacked) {
            return Ok(false);
        }
        if entry.is_file() {
            sink.set_mode(&path, entry.unix_mode().unwrap_or(0))?;
        }
    }
    Ok(true)
}

/// What a member's own header and the index must agree on.
#[derive(PartialEq)]
struct Member {
    offset: u64,
    /// A hash, since a name can have 64 KB.
    name: Sha256,
    is_folder: bool,
    method: CompressionMethod,
    packed_size: u64,
    size: u64,
    crc: u32,
}

impl Member {
    fn stated_by(entry: &ZipFileEntry<'_>, path: &Path) -> Self {
        Self {
            offset: entry.header_start(),
            name: Sha256::of(path.as_os_str().as_encoded_bytes()),
            is_folder: entry.is_dir(),
            method: entry.compression(),
            packed_size: entry.compressed_size(),
            size: entry.size(),
            crc: entry.crc32(),
        }
    }
}

fn is_among(member: &Member, by_offset: &[Member]) -> bool {
    by_offset.binary_search_by_key(&member.offset, |other| other.offset).is_ok_and(|at| by_offset[at] == *member)
}

/// Gives nothing once the index begins.
fn unpack_next(reader: &mut BufReader<impl Read + Seek>, sink: &mut Sink<'_>) -> Result<Option<Member>> {
    let offset = reader.stream_position()?;
    let Some(header) = read_header(reader)? else { return Ok(None) };
    // The zip crate gets only the header. It would inflate in steps of 8 KB, which takes a tenth longer.
    let mut header = header.as_slice();
    let Some(file) = read_zipfile_from_stream_with_compressed_size(&mut header, 0).map_err(io::Error::from)? else {
        return Ok(None);
    };
    let path = path_of(&file.entry(), sink)?;
    let mut member = Member { offset, ..Member::stated_by(&file.entry(), &path) };
    let sizes_follow = file.flags().is_using_data_descriptor();
    let size = if sizes_follow { None } else { Some(member.size) };
    let is_wanted = sink.wants(&path);
    let mut write = |content: &mut dyn Read| {
        if member.is_folder { sink.folder(&path) } else { sink.file(&path, 0, size, content) }
    };
    match member.method {
        _ if !is_wanted && !sizes_follow => {
            write(&mut io::empty())?;
            reader.seek_relative(member.packed_size.try_into().map_err(io::Error::other)?)?;
        }
        CompressionMethod::Deflated => {
            let mut content = CrcReader::new(DeflateDecoder::new(&mut *reader));
            write(&mut content)?;
            // Deflate marks its own end, which is the only way to find the end of an unwanted member too.
            io::copy(&mut content, &mut io::sink())?;
            (member.packed_size, member.size) = (content.get_ref().total_in(), content.get_ref().total_out());
            member.crc = content.crc().sum();
        }
        CompressionMethod::Stored => {
            let mut content = CrcReader::new(reader.by_ref().take(member.packed_size));
            write(&mut content)?;
            member.crc = content.crc().sum();
        }
        _ => return Err(io::Error::from(io::ErrorKind::Unsupported).into()),
    }
    if sizes_follow {
        skip_descriptor(reader)?;
    }
    Ok(Some(member))
}

/// A member's header has 30 bytes, which end in the lengths of the name and the extra fields that follow them.
fn read_header(reader: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut fixed = [0; 30];
    reader.read_exact(&mut fixed)?;
    if !fixed.starts_with(&NEXT_HEADERS[0]) {
        return Ok(None);
    }
    let name_length = u16::from_le_bytes([fixed[26], fixed[27]]);
    let extra_length = u16::from_le_bytes([fixed[28], fixed[29]]);
    let mut header = fixed.to_vec();
    reader.take(u64::from(name_length) + u64::from(extra_length)).read_to_end(&mut header)?;
    Ok(Some(header))
}

/// It has 12 to 24 bytes, and nothing says how many. A wrong guess ends in a list that the index disagrees with.
fn skip_descriptor(reader: &mut (impl BufRead + Seek)) -> io::Result<()> {
    let mut words = [[0; 4]; 7];
    reader.read_exact(words.as_flattened_mut())?;
    let after = words[3..].iter().zip([16, 12, 8, 4]).find(|(word, _)| NEXT_HEADERS.contains(word));
    reader.seek_relative(-after.ok_or(io::ErrorKind::InvalidData)?.1)
}

fn path_of(entry: &ZipFileEntry<'_>, sink: &Sink<'_>) -> Result<PathBuf> {
    // Some Windows tools write backslashes.
    Ok(entry.name().map_err(|error| sink.damaged(error))?.replace('\\', "/").into())
}
