//! Writes an archive's members, and sees to it that none can leave the target folder.

use std::collections::BTreeSet;

use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use super::Selector;
use super::write_back::WriteBack;
use crate::locale::{Message, format_size};
use crate::model::{Error, Result, io_cause, name_of};
use crate::sys::progress::Task;
use crate::sys::strict::{exists, is_folder};
use crate::{message, sys};

const MEMBER_LIMIT: u64 = 200_000;
/// Links wait in memory until the end.
const LINK_BYTES_LIMIT: usize = 4 << 20;
const TOP_NAMES_KEPT: usize = 100;
const WRITE_BACK_EVERY: u64 = 16 << 20;
const SIZE_LIMIT: u64 = 32_000_000_000;

pub(super) struct Sink<'a> {
    label: &'a str,
    target: &'a Path,
    selector: &'a Selector<'a>,
    task: &'a Task,
    top_names: BTreeSet<String>,
    /// Made last, so that nothing is ever written through one.
    links: Vec<(PathBuf, PathBuf)>,
    link_bytes: usize,
    /// Known to be a real folder. Looking again for each member is slow on Windows.
    last_folder: PathBuf,
    members: u64,
    bytes: u64,
    buffer: Vec<u8>,
    write_back: WriteBack,
}

impl<'a> Sink<'a> {
    pub fn new(label: &'a str, target: &'a Path, selector: &'a Selector<'a>, task: &'a Task) -> Self {
        let buffer = vec![0; 1 << 18];
        Self {
            label,
            target,
            selector,
            task,
            top_names: BTreeSet::new(),
            links: Vec::new(),
            link_bytes: 0,
            last_folder: target.to_owned(),
            members: 0,
            bytes: 0,
            buffer,
            write_back: WriteBack::new(),
        }
    }

    pub fn damaged(&self, error: impl std::error::Error + 'static) -> Error {
        let cause = io_cause(&error);
        // A cancel reaches us as a failed read.
        self.task.check().err().unwrap_or_else(|| {
            Error::bad_input(message!("archive-damaged", label = self.label, cause), message!("archive-damaged-fix"))
        })
    }

    pub fn refused(&self, member: &Path, cause: Message) -> Error {
        Error::bad_input(
            message!("archive-unsafe", label = self.label, member = member.to_string_lossy().escape_debug(), cause),
            message!("archive-unsafe-fix"),
        )
    }

    pub fn count(&mut self, size: u64) -> Result<()> {
        self.members += 1;
        self.bytes = self.bytes.saturating_add(size);
        self.check_limits(self.members, self.bytes)
    }

    pub fn check_limits(&self, members: u64, bytes: u64) -> Result<()> {
        if members > MEMBER_LIMIT || bytes > SIZE_LIMIT {
            return Err(Error::bad_input(
                message!(
                    "archive-too-large",
                    label = self.label,
                    member_limit = MEMBER_LIMIT,
                    size = format_size(SIZE_LIMIT)
                ),
                message!("archive-too-large-fix"),
            ));
        }
        self.task.check()
    }

    pub fn wants(&self, member: &Path) -> bool {
        match self.selector {
            Selector::StripTop => true,
            Selector::Flatten(passes) | Selector::AsTheyLie(passes) => passes(member),
        }
    }

    /// Where a member goes, relative to the target, if it is wanted.
    fn place(&mut self, member: &Path) -> Result<Option<PathBuf>> {
        let mut names = Vec::new();
        for component in member.components() {
            match component {
                Component::CurDir => {}
                Component::Normal(name) => match name.to_str().filter(|name| is_plain_name(name)) {
                    Some(name) => names.push(name),
                    None => return Err(self.refused(member, message!("archive-member-bad-name"))),
                },
                _ => return Err(self.refused(member, message!("archive-member-escapes"))),
            }
        }
        let Some((top, below)) = names.split_first() else { return Ok(None) };
        if self.top_names.len() < TOP_NAMES_KEPT {
            self.top_names.insert((*top).to_owned());
        }
        Ok(match self.selector {
            Selector::StripTop if self.top_names.len() > 1 => {
                return Err(self.refused(member, message!("archive-member-outside-top")));
            }
            Selector::StripTop => (!below.is_empty()).then(|| below.iter().collect()),
            Selector::Flatten(passes) => passes(member).then(|| name_of(member).into()),
            Selector::AsTheyLie(passes) => passes(member).then(|| names.iter().collect()),
        })
    }

    /// Makes room for a new file or link.
    fn prepare(&mut self, relative: &Path) -> Result<PathBuf> {
        let path = self.target.join(relative);
        self.create_folders(relative.parent().unwrap_or(Path::new("")))?;
        if exists(&path)? { Err(self.repeated(relative)) } else { Ok(path) }
    }

    fn repeated(&self, relative: &Path) -> Error {
        Error::bad_input(
            message!("archive-member-repeated", label = self.label, relative = relative.display()),
            message!("archive-member-repeated-fix"),
        )
    }

    fn create_folders(&mut self, relative: &Path) -> Result<()> {
        let mut folder = self.target.to_owned();
        for name in relative {
            folder.push(name);
            if self.last_folder.starts_with(&folder) {
                continue;
            }
            if !exists(&folder)? {
                fs_err::create_dir(&folder)?;
                // A new mode would clear the bit by which a shared environment passes its group on to new files.
                if !matches!(self.selector, Selector::AsTheyLie(_)) {
                    sys::make_public(&folder, true)?;
                }
            } else if !is_folder(&folder)? {
                return Err(self.refused(relative, message!("archive-member-through-link")));
            }
        }
        self.last_folder = folder;
        Ok(())
    }

    pub fn folder(&mut self, member: &Path) -> Result<()> {
        self.count(0)?;
        match (self.place(member)?, self.selector) {
            (Some(relative), Selector::StripTop) => self.create_folders(&relative),
            _ => Ok(()),
        }
    }

    /// A zip may give a member's size only after its content.
    pub fn file(&mut self, member: &Path, mode: u32, size: Option<u64>, content: &mut dyn Read) -> Result<()> {
        self.count(size.unwrap_or(0))?;
        let Some(relative) = self.place(member)? else { return Ok(()) };
        self.create_folders(relative.parent().unwrap_or(Path::new("")))?;
        let path = self.target.join(&relative);
        let mut file = fs_err::File::create_new(&path).map_err(|error| {
            if error.kind() == io::ErrorKind::AlreadyExists { self.repeated(&relative) } else { error.into() }
        })?;
        let mut written = 0;
        loop {
            let count = match fill(&mut self.buffer, content) {
                Ok(0) if size.is_none_or(|size| written == size) => break,
                Ok(count @ 1..) if size.is_none_or(|size| written + count as u64 <= size) => count,
                Ok(_) => return Err(self.damaged(io::Error::from(io::ErrorKind::UnexpectedEof))),
                Err(error) => return Err(self.damaged(error)),
            };
            self.bytes += if size.is_none() { count as u64 } else { 0 };
            self.check_limits(self.members, self.bytes)?;
            file.write_all(&self.buffer[..count])?;
            written += count as u64;
            if written % WRITE_BACK_EVERY < count as u64 {
                self.write_back.begin(file.file(), written);
            }
        }
        make_readable(&path, mode)
    }

    /// For a file that was written before its mode was known.
    pub fn set_mode(&mut self, member: &Path, mode: u32) -> Result<()> {
        self.place(member)?.map_or(Ok(()), |relative| make_readable(&self.target.join(relative), mode))
    }

    pub fn hard_link(&mut self, member: &Path, original: &Path) -> Result<()> {
        self.count(0)?;
        let (Some(relative), Some(original)) = (self.place(member)?, self.place(original)?) else { return Ok(()) };
        let original = self.target.join(original);
        self.count(original.metadata().map_err(|_| self.refused(member, message!("archive-link-dangling")))?.len())?;
        fs_err::copy(original, self.prepare(&relative)?)?;
        Ok(())
    }

    pub fn symlink(&mut self, member: &Path, target: &Path) -> Result<()> {
        self.count(0)?;
        let Some(relative) = self.place(member)? else { return Ok(()) };
        if !stays_inside(if matches!(self.selector, Selector::StripTop) { &relative } else { member }, target) {
            return Err(self.refused(member, message!("archive-link-escapes")));
        }
        let target = match self.selector {
            Selector::StripTop | Selector::AsTheyLie(_) => target.to_owned(),
            Selector::Flatten(_) => name_of(target).into(),
        };
        self.link_bytes += relative.as_os_str().len() + target.as_os_str().len();
        if self.link_bytes > LINK_BYTES_LIMIT {
            return Err(self.refused(member, message!("archive-link-too-many")));
        }
        self.links.push((relative, target));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<String>> {
        for (relative, target) in std::mem::take(&mut self.links) {
            sys::symlink(&target, &self.prepare(&relative)?)?;
        }
        Ok(self.top_names.into_iter().collect())
    }
}

/// A decoder gives a few kilobytes at a time, and each write costs much on Windows.
fn fill(buffer: &mut [u8], content: &mut dyn Read) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len()
        && let count @ 1.. = content.read(&mut buffer[filled..])?
    {
        filled += count;
    }
    Ok(filled)
}

fn make_readable(file: &Path, mode: u32) -> Result<()> {
    Ok(sys::make_public(file, mode & 0o111 != 0 || name_of(file).contains(".so"))?)
}

fn is_plain_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    let reserved = cfg!(windows) && (is_device || name.contains(':') || name.ends_with(['.', ' ']));
    !reserved && !name.contains(char::is_control)
}

/// A link may climb only at its start, and no higher than the root. Climbing later could start
/// from wherever another link has led.
fn stays_inside(link: &Path, target: &Path) -> bool {
    let parts: Vec<_> = target.components().filter(|part| *part != Component::CurDir).collect();
    let climbs = parts.iter().take_while(|part| **part == Component::ParentDir).count();
    let depth = link.components().filter(|part| *part != Component::CurDir).count();
    climbs < depth && parts[climbs..].iter().all(|part| matches!(part, Component::Normal(_)))
}
