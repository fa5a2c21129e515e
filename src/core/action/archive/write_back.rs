//! Has the disk work alongside the unpacking, so that the sync before the files are placed has little left to do.
//!
//! A program reads only a small part of these gigabytes, so they do not stay in memory either.

use std::fs::File;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Between flushes, since each holds other work up.
const FLUSH_PAUSE: Duration = Duration::from_millis(150);

pub(super) struct WriteBack {
    /// Windows can only flush and wait, so a thread does the waiting.
    flush: Option<JoinHandle<()>>,
    last_busy: Instant,
}

impl WriteBack {
    pub fn new() -> Self {
        Self { flush: None, last_busy: Instant::now() }
    }

    /// Never waits. That sync makes up for whatever is left out or fails here.
    pub fn begin(&mut self, file: &File, written: u64) {
        crate::sys::release_pages(file, written);
        if self.flush.as_ref().is_some_and(|flush| !flush.is_finished()) {
            self.last_busy = Instant::now();
        } else if cfg!(windows) && self.last_busy.elapsed() > FLUSH_PAUSE {
            self.flush = file.try_clone().ok().map(|file| std::thread::spawn(move || _ = file.sync_data()));
            self.last_busy = Instant::now();
        }
    }
}

impl Drop for WriteBack {
    /// Windows cannot move a folder while a file in it is open.
    fn drop(&mut self) {
        _ = self.flush.take().map(JoinHandle::join);
    }
}
