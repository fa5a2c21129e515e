//! The real window, on a machine whose graphics are broken.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::{Sandbox, wait_until};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn with_display() -> (Sandbox, Running) {
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-nolisten", "tcp"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut sandbox = Sandbox::new();
    sandbox.set("DISPLAY", format!(":{number}"));
    (sandbox, Running(server))
}

#[test]
fn with_no_display_the_command_line_is_named() {
    Sandbox::new().run("").exits(1).says("no display").says("cuda-setup install");
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_broken_driver_is_stepped_round_and_the_probes_never_learn_of_it() {
    let (mut sandbox, _server) = with_display();
    let broken = sandbox.root.join("graphics");
    crate::support::write(&broken.join("libGLX_nvidia.so.0"), crate::support::archives::library(0, 0));
    sandbox
        .set("__GLX_VENDOR_LIBRARY_NAME", "nvidia")
        .set("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent")
        .set("LD_LIBRARY_PATH", broken);
    let (smi, seen) = (sandbox.root.join("bin/nvidia-smi"), sandbox.root.join("seen"));
    crate::support::write(
        &smi,
        format!(
            "#!/bin/sh\n/usr/bin/env >{0}.new; /bin/cat /proc/$PPID/environ >{0}.window; /bin/mv {0}.new {0}\n",
            seen.display()
        ),
    );
    let _launcher = Running(sandbox.set("FAKE_FAULTS", "nvmlInit_v2=999,cuInit=999").start("", &[]));
    wait_until("the window's probe", || seen.exists());
    let (probe, window) =
        (std::fs::read_to_string(&seen).unwrap(), std::fs::read_to_string(seen.with_extension("window")).unwrap());
    assert!(window.contains("LIBGL_ALWAYS_SOFTWARE=1"), "the first rung was not broken");
    assert!(
        probe.contains("__GLX_VENDOR_LIBRARY_NAME=nvidia")
            && !probe.contains("LIBGL_ALWAYS_SOFTWARE")
            && !probe.contains("CUDA_SETUP_WINDOW")
    );
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn with_no_rung_left_each_cause_is_given() {
    let (mut sandbox, _server) = with_display();
    let run = sandbox.set("LIBGL_DRIVERS_PATH", "/nonexistent").run("").exits(1);
    let run = run.says("OpenGL: ").says("OpenGL in software: ").says("cuda-setup install");
    assert!(!run.stderr.contains(".rs:"), "{}", run.stderr);
}
