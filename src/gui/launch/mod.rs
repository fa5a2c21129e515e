//! Gets a window on a machine whose graphics driver may be missing or half upgraded.
//!
//! A renderer can fail, crash or hang, so each try is a child process that reports its first frame.

mod rungs;
mod window;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use cuda_setup_core::{Error, Result};
use rungs::Rung;

use super::Opening;

const FIRST_FRAME: &str = "first frame";
/// Software rendering from a cold disk is slow to start.
const PATIENCE: Duration = Duration::from_secs(20);
const COMMAND_LINE: &str =
    "The command line does the same with no window. In a terminal, run `cuda-setup check`, then `cuda-setup install`.";

pub fn open(opening: Opening) -> Result<ExitCode> {
    if let Some(assignment) = rungs::Assignment::of_this_process() {
        return window::run(&assignment, opening).map(|()| ExitCode::SUCCESS);
    }
    let unseen = crate::system::leave_console();
    climb().inspect_err(|error| {
        if unseen {
            let text = format!("{error}\n\n{}", error.hint());
            rfd::MessageDialog::new()
                .set_level(rfd::MessageLevel::Error)
                .set_title(super::TITLE)
                .set_description(text)
                .show();
        }
    })
}

fn climb() -> Result<ExitCode> {
    if !crate::system::has_display() {
        return Err(Error::failed("There is no display to open the window on", COMMAND_LINE));
    }
    let mut failures = Vec::new();
    for rung in rungs::ladder() {
        match attempt(&rung) {
            Ok(ended) => return ended,
            Err(cause) => failures.push(format!("\n  {}: {cause}", rung.name)),
        }
    }
    Err(Error::failed(format!("The window could not be opened.{}", failures.concat()), COMMAND_LINE))
}

/// Gives the cause if the window never showed. Once it has, no other rung is tried: the user may
/// have begun something in it.
fn attempt(rung: &Rung) -> Result<Result<ExitCode>, String> {
    let mut child = start(rung).map_err(|error| error.to_string())?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let ((shown, on_shown), (line, lines)) = (channel(), channel());
    std::thread::spawn(move || {
        stdout.into_iter().flat_map(lines_of).filter(|line| line == FIRST_FRAME).for_each(|_| _ = shown.send(()))
    });
    std::thread::spawn(move || stderr.into_iter().flat_map(lines_of).for_each(|text| _ = line.send(text)));
    let appeared = on_shown.recv_timeout(PATIENCE);
    if appeared.is_err() {
        _ = child.kill();
    }
    let status = child.wait().map_err(|error| error.to_string());
    let cause = || last_words(std::iter::from_fn(|| lines.recv_timeout(Duration::from_millis(200)).ok()));
    match appeared {
        Ok(()) if status.is_ok_and(|status| status.success()) => Ok(Ok(ExitCode::SUCCESS)),
        Ok(()) => Ok(Err(Error::failed(
            format!("The window closed unexpectedly: {}", cause()),
            "Start it again. It offers to finish or roll back anything that was under way.",
        ))),
        Err(std::sync::mpsc::RecvTimeoutError::Timeout) => Err(format!("nothing appeared in {} s", PATIENCE.as_secs())),
        Err(_) => Err(cause()),
    }
}

fn start(rung: &Rung) -> std::io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    rung.assign_to(&mut command)?;
    crate::system::without_console(&mut command);
    command.spawn()
}

fn lines_of(pipe: impl std::io::Read) -> impl Iterator<Item = String> {
    BufReader::new(pipe)
        .split(b'\n')
        .map_while(std::io::Result::ok)
        .map(|line| String::from_utf8_lossy(&line).trim().to_owned())
}

/// The child's own error, or else its panic's message, without the source locations in either.
fn last_words(lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = lines.collect();
    let panic = lines.iter().position(|line| line.contains("panicked at")).and_then(|index| lines.get(index + 1));
    let line = lines
        .iter()
        .find_map(|line| line.strip_prefix("error: "))
        .or(panic.map(String::as_str))
        .unwrap_or("the graphics driver crashed");
    line.rsplit_once(".rs:")
        .map_or(line, |(_, rest)| rest.trim_start_matches(|letter: char| !letter.is_alphabetic()))
        .to_owned()
}
