//! Lets a file be read while it is still arriving and being checked.
//!
//! Whatever is made from it is worthless until the download has ended well and the feed is still whole.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::message;
use crate::model::io_error;
use crate::sys::progress::{Phase, Task};

/// A reader that is merely slower than the download comes back far sooner.
const NEGLECT: Duration = Duration::from_secs(1);
/// What has been read is kept only for another install, and so need not stay in memory.
const RELEASE_EVERY: u64 = 16 << 20;

#[derive(Default)]
struct State {
    /// Opened by the writer, since the file gets another name at the end.
    file: Option<std::fs::File>,
    path: Option<PathBuf>,
    length: u64,
    is_complete: bool,
    /// The bytes so far have turned out to be no use.
    is_void: bool,
    /// Nothing while the reader waits for us, or if there is none.
    reader_away_since: Option<Instant>,
    reader_position: u64,
}

#[derive(Default)]
pub(super) struct Feed {
    state: Mutex<State>,
    changed: Condvar,
}

impl Feed {
    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says that a file has this many bytes now. Fewer than before, or another file, means a new start.
    pub(super) fn offer(&self, path: &Path, length: u64) {
        self.update(|state| {
            if state.path.is_none() && length > 0 {
                (state.file, state.path) = (std::fs::File::open(path).ok(), Some(path.to_owned()));
                state.is_void |= state.file.is_none();
            }
            state.is_void |= length < state.length || state.path.as_deref().is_some_and(|first| first != path);
            state.length = length;
        });
    }

    pub(super) fn end(&self, is_sound: bool) {
        self.update(|state| (state.is_complete, state.is_void) = (true, state.is_void || !is_sound));
    }

    /// Whether what has been read is the start of the file that passed its check.
    pub fn is_whole(&self) -> bool {
        let state = self.lock();
        state.is_complete && !state.is_void
    }

    /// Whether the reader has stopped for now, and will be back.
    pub(super) fn is_neglected(&self) -> bool {
        self.lock().reader_away_since.is_some_and(|since| since.elapsed() > NEGLECT)
    }

    /// How many bytes a reader has yet to catch up on.
    pub(super) fn backlog(&self) -> u64 {
        let state = self.lock();
        state.reader_away_since.map_or(0, |_| state.length.saturating_sub(state.reader_position))
    }

    /// There is one reader. `task` shows its progress once the download no longer needs that.
    /// Seeking from the end waits until the file has passed its check.
    pub fn reader<'a>(&'a self, task: &'a Task) -> Reader<'a> {
        Reader { feed: self, task, file: None, position: 0, is_shown: false }
    }
}

pub(crate) struct Reader<'a> {
    feed: &'a Feed,
    task: &'a Task,
    file: Option<std::fs::File>,
    position: u64,
    is_shown: bool,
}

impl Reader<'_> {
    /// Waits for a byte at that offset, or for the end. Gives the file's length so far.
    fn wait_for(&mut self, offset: u64) -> io::Result<u64> {
        let mut state = self.feed.lock();
        state.reader_away_since = None;

        state = self
            .feed
            .changed
            .wait_while(state, |state| state.length <= offset && !state.is_complete && !state.is_void)
            .unwrap_or_else(PoisonError::into_inner);
        if state.is_void {
            return Err(io_error(io::ErrorKind::Other, message!("download-began-anew")));
        }
        if state.is_complete && !std::mem::replace(&mut self.is_shown, true) {
            self.task.begin(Phase::Unpacking, self.position, Some(state.length));
        }
        self.file = self.file.take().or(state.file.take());
        (state.reader_away_since, state.reader_position) = (Some(Instant::now()), self.position);
        Ok(state.length)
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let available = self.wait_for(self.position)?.saturating_sub(self.position);
        let Some(file) = &mut self.file else { return Ok(0) };
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.take(available).read(buffer)?;
        self.position += count as u64;
        if self.position % RELEASE_EVERY < count as u64 {
            crate::sys::release_pages(file, self.position);
        }
        self.task.advance(if self.is_shown { count } else { 0 })?;
        Ok(count)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.wait_for(u64::MAX)?.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        self.feed.lock().reader_away_since = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::progress::Progress;

    #[test]
    fn only_a_reader_that_will_be_back_holds_the_download_up() {
        let (feed, task, file) =
            (Feed::default(), Progress::default().add(""), tempfile::NamedTempFile::new().unwrap());
        fs_err::write(&file, "abc").unwrap();
        feed.offer(file.path(), 3);
        let let_time_pass =
            || feed.update(|state| state.reader_away_since.iter_mut().for_each(|at| *at -= NEGLECT * 2));
        let mut reader = feed.reader(&task);
        reader.read_exact(&mut [0]).unwrap();
        let_time_pass();
        assert!(feed.is_neglected() && feed.backlog() > 0);
        drop(reader);
        let_time_pass();
        assert!(!feed.is_neglected() && feed.backlog() == 0);
    }
}
