//! Gets files from a source: resumed, retried, checked and cached under their hash.

mod body;
mod feed;
mod http;
mod link;
mod pace;
mod page;
mod piece;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub(crate) use page::{Content, Page};
use sha2::Digest;
use url::Url;

use self::body::Body;
use self::feed::{Feed, Reader};
use self::http::{Failure, Wanted};
use self::link::Link;
use self::pace::Pace;
use crate::locale::Message;
use crate::model::{Error, Hash, Location, RemoteFile, Result, Source};
use crate::probe::cached_path;
use crate::sys::files::delete;
use crate::sys::progress::{POLL, Phase, Task};
use crate::{message, sys};

/// The waits between tries. They start over whenever a try gets further than any before it.
const DOWNLOAD_WAITS: [Duration; 4] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
/// Somebody is waiting for a plan, which can do without the answer.
const LOOKUP_WAITS: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];
const MANIFEST_SIZE_LIMIT: u64 = 4 << 20;
const UNKNOWN_SIZE_LIMIT: u64 = 16 << 30;

pub(crate) struct Fetcher {
    pub source: Source,
    client: OnceLock<Result<reqwest::blocking::Client>>,
    pace: Arc<Mutex<Pace>>,
    /// Whether the caller checks a signature, which vouches for the bytes as a hash would.
    are_files_signed: bool,
}

/// Fails unless what is on disk has the file's size and hash.
pub(crate) fn check_file(path: &Path, file: &RemoteFile, task: &Task) -> Result<()> {
    Received::from_file(path, file, task)?.check(file)
}

impl Fetcher {
    pub fn new(source: &Source) -> Self {
        Self { source: source.clone(), client: OnceLock::new(), pace: Arc::default(), are_files_signed: false }
    }

    pub fn for_signed_files(source: &Source) -> Self {
        Self { are_files_signed: true, ..Self::new(source) }
    }

    fn link(&self, url: &Url, task: &Task) -> Result<Link> {
        let client = self.client.get_or_init(|| http::client(url, &self.source.route)).clone()?;
        Ok(Link { client, url: url.clone(), pace: self.pace.clone(), task: task.clone() })
    }

    /// A manifest's bytes, or nothing if the source lacks it.
    pub fn read(&self, path: &str, task: &Task) -> Result<Option<Vec<u8>>> {
        match self.read_page(MANIFEST_SIZE_LIMIT, path, task)? {
            Page::Found(content) => Ok(Some(content.bytes)),
            Page::Absent => Ok(None),
            Page::Forbidden(error) | Page::Unauthorized(error) => Err(error),
        }
    }

    /// The file with its size filled in, or nothing if the source lacks it.
    pub fn look_up(&self, file: RemoteFile, task: &Task) -> Result<Option<RemoteFile>> {
        let length = match self.source.locate(&file.path) {
            Location::Disk(path) => path.metadata().ok().map(|data| Some(data.len())),
            Location::Web(url) => {
                // Some servers state the length of their answer, which is empty, in place of the file's.
                let stated =
                    with_retries(&LOOKUP_WAITS, task, |_| Ok(self.link(&url, task)?.get(Wanted::Length)?.length))?;
                stated.map(|length| length.filter(|length| *length > 0))
            }
        };
        Ok(length.map(|length| RemoteFile { size: file.size.or(length), ..file }))
    }

    /// The path of a copy whose size and hash are right. A folder's files are used where they are.
    pub fn fetch(&self, file: &RemoteFile, cache: &Path, task: &Task) -> Result<PathBuf> {
        self.obtain(file, cache, task, &Feed::default())
    }

    /// Also lets `unpack` have the bytes as they come. Says whether it has unpacked those of the checked file.
    pub fn fetch_unpacking(
        &self,
        file: &RemoteFile,
        cache: &Path,
        task: &Task,
        unpack: impl FnOnce(Reader<'_>) -> Result<bool>,
    ) -> Result<(PathBuf, bool)> {
        let feed = Feed::default();
        let fetch = || {
            let fetched = self.obtain(file, cache, task, &feed);
            feed.end(fetched.is_ok());
            fetched
        };
        let (fetched, unpacked) = sys::parallel::join(fetch, || unpack(feed.reader(task)));
        // Wrong bytes also look like a damaged archive, so the download's fault comes first.
        let path = fetched?;
        Ok((path, feed.is_whole() && unpacked?))
    }

    fn obtain(&self, file: &RemoteFile, cache: &Path, task: &Task, feed: &Feed) -> Result<PathBuf> {
        let on_disk = |path: &Path| {
            feed.offer(path, fs_err::metadata(path)?.len());
            Received::from_file(path, file, task)
        };
        let location = self.source.locate(&file.path);
        let missing = || Error::failed(message!("download-not-found", location), message!("download-not-found-fix"));
        let url = match &location {
            Location::Disk(path) if !path.is_file() => return Err(missing()),
            Location::Disk(path) => return on_disk(path)?.check(file).map(|()| path.clone()),
            Location::Web(url) => url,
        };
        let cached = cached_path(cache, file);
        let is_vouched_for = file.has_hash() || self.are_files_signed;
        if is_vouched_for && cached.is_file() && on_disk(&cached)?.check(file).is_ok() {
            return Ok(cached);
        }
        let partial = cached.with_extension("partial");
        feed.offer(&partial, 0);
        fs_err::create_dir_all(cache)?;
        delete(&cached)?;
        // Bytes that nothing can vouch for are not built on.
        let mut received =
            if is_vouched_for && partial.is_file() { on_disk(&partial)? } else { Received::none_of(file) };
        let mut resumed = received.length > 0;
        loop {
            with_retries(&DOWNLOAD_WAITS, task, |reached| {
                let result = self.continue_download(url, file, (&partial, feed), &mut received, task);
                *reached = received.length;
                result
            })?
            .ok_or_else(missing)?;
            let Err(error) = received.check(file) else { break };
            feed.offer(&partial, 0);
            delete(&partial)?;
            if received.has_pieces {
                self.link(url, task)?.pace().give_up_ranges();
            }
            // The fault may lie in what an earlier run left or in the server's ranges, so those earn a try from scratch.
            if !std::mem::take(&mut resumed) && !received.has_pieces {
                return Err(error);
            }
            received = Received::none_of(file);
        }
        sys::rename(&partial, &cached)?;
        Ok(cached)
    }

    fn continue_download(
        &self,
        url: &Url,
        file: &RemoteFile,
        (partial, feed): (&Path, &Feed),
        received: &mut Received,
        task: &Task,
    ) -> Result<(), Failure> {
        if received.length > 0 && received.check(file).is_ok() && file.has_hash() {
            return Ok(());
        }
        task.begin(Phase::Downloading, received.length, file.size);
        let link = self.link(url, task)?;
        let response = match link.get(Wanted::BytesFrom(received.length)) {
            Err(Failure::BadRange) => link.get(Wanted::BytesFrom(0)),
            other => other,
        }?;
        if response.start == 0 {
            feed.offer(partial, 0);
            *received = Received::none_of(file);
        }
        let mut output = fs_err::OpenOptions::new()
            .create(true)
            .write(true)
            .append(response.start > 0)
            .truncate(response.start == 0)
            .open(partial)?;
        let stated_length = response.length;
        let begin = |phase, done| task.begin(phase, done, file.size.or(stated_length));
        let mut body = Body::new(&link, response, file, partial, feed);
        begin(Phase::Downloading, received.length);
        while let Some(chunk) = body.chunk()? {
            output.write_all(&chunk)?;
            received.add(&chunk);
            received.has_pieces |= body.has_used_pieces();
            feed.offer(partial, received.length);
            if received.length > file.size.unwrap_or(UNKNOWN_SIZE_LIMIT) {
                break;
            }
            // Its unpacking waits for memory, so the link is better spent on the archive that has the memory.
            if feed.is_neglected() && body.can_resume() {
                begin(Phase::Waiting, received.length);
                while feed.is_neglected() {
                    task.sleep(POLL)?;
                }
                begin(Phase::Downloading, received.length);
                body.measure_anew();
            }
        }
        // A server may send less of a range than was asked for, and with no stated length a closed connection looks like the end.
        let is_short = |size: u64| received.length < size;
        if stated_length.or(file.size).is_some_and(is_short) && file.size.is_none_or(is_short) {
            return Err(Failure::Passing(mismatch(file, message!("download-cut-short"))));
        }
        Ok(())
    }
}

/// Gives nothing if the server lacks the file. An attempt may note how far it has got.
fn with_retries<T>(
    waits: &[Duration],
    task: &Task,
    mut attempt: impl FnMut(&mut u64) -> Result<T, Failure>,
) -> Result<Option<T>> {
    let (mut waits_left, mut furthest, mut reached) = (waits.iter(), 0, 0);
    let mut was_slow = false;
    loop {
        let error = match attempt(&mut reached) {
            Ok(value) => return Ok(Some(value)),
            Err(Failure::NotFound) => return Ok(None),
            Err(Failure::Lasting(error) | Failure::Refused(_, error)) => return Err(error),
            Err(Failure::BadRange) => {
                return Err(Error::failed(message!("download-wrong-range"), message!("download-wrong-range-fix")));
            }
            Err(Failure::Slow(error)) if std::mem::replace(&mut was_slow, true) => return Err(error),
            Err(Failure::Passing(error) | Failure::Slow(error)) => error,
        };
        if reached > furthest {
            (waits_left, furthest) = (waits.iter(), reached);
        }
        task.sleep(*waits_left.next().ok_or(error)?)?;
    }
}

fn mismatch(file: &RemoteFile, cause: Message) -> Error {
    Error::failed(message!("download-rejected", name = file.name(), cause), message!("download-rejected-fix"))
}

/// The length and running hash of the bytes so far.
struct Received {
    length: u64,
    hasher: sha2::Sha256,
    /// Only where there is nothing better to check.
    md5: Option<md5::Md5>,
    /// Some of them came over further connections.
    has_pieces: bool,
}

impl Received {
    fn none_of(file: &RemoteFile) -> Self {
        Self {
            length: 0,
            hasher: sha2::Sha256::new(),
            md5: file.md5.filter(|_| file.sha256.is_none()).map(|_| md5::Md5::new()),
            has_pieces: false,
        }
    }

    fn from_file(path: &Path, wanted: &RemoteFile, task: &Task) -> Result<Self> {
        let file = fs_err::File::open(path)?;
        task.begin(Phase::Checking, 0, Some(file.metadata()?.len()));
        let (mut received, mut reader, mut buffer) = (Self::none_of(wanted), task.watch(file), vec![0; 1 << 18]);
        while let count @ 1.. = reader.read(&mut buffer)? {
            received.add(&buffer[..count]);
        }
        Ok(received)
    }

    fn add(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.hasher.update(bytes);
        if let Some(md5) = &mut self.md5 {
            md5.update(bytes);
        }
    }

    fn check(&self, file: &RemoteFile) -> Result<()> {
        let actual = Hash(self.hasher.clone().finalize().into());
        let md5 = self.md5.clone().map(|hasher| Hash(hasher.finalize().into()));
        match (file.size, file.sha256) {
            (Some(size), _) if size != self.length => {
                Err(mismatch(file, message!("download-wrong-size", length = self.length, size)))
            }
            (_, Some(expected)) if expected != actual => {
                Err(mismatch(file, message!("download-wrong-sha256", actual, expected)))
            }
            _ => match md5.zip(file.md5).filter(|(actual, expected)| actual != expected) {
                Some((actual, expected)) => Err(mismatch(file, message!("download-wrong-md5", actual, expected))),
                None => Ok(()),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_that_timed_out_is_tried_once_more() {
        for (slow_tries, expected) in [(1, Some(2)), (9, None)] {
            let mut tries = 0;
            let result =
                with_retries(&[Duration::ZERO; 4], &Task::hidden(&crate::sys::progress::Progress::default()), |_| {
                    tries += 1;
                    if tries <= slow_tries { Err(Failure::Slow(Error::failed("slow", ""))) } else { Ok(tries) }
                });
            assert_eq!((result.ok().flatten(), tries), (expected, 2));
        }
    }
}
