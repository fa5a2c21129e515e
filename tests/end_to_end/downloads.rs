//! Downloads against a server that misbehaves.

use crate::support::Fault::{CutOff, IgnoreRange, LoginPage, RedirectToItself, Status, WrongBytes};
use crate::support::{Sandbox, archives, write};

const SMALL: &str = "--cuda 13.0.2 --components cuda_cudart --cudnn none --env none";

fn cached_files(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    sandbox.data("cache").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_broken_download_is_retried_and_resumed() {
    let sandbox = Sandbox::new();
    sandbox.server.fail("cuda_cudart", &[Status(503), CutOff, Status(429), IgnoreRange]);
    sandbox.install(SMALL).exits(0);
    let offsets = sandbox.server.requests("cuda_cudart");
    assert!(matches!(offsets[..], [0, 0, resumed, again] if resumed > 0 && again == resumed), "{offsets:?}");
}

#[test]
fn a_lasting_fault_is_named_and_changes_nothing() {
    for (path, faults, cause) in [
        ("cuda_cudart", &[WrongBytes][..], "wrong SHA-256"),
        ("cuda_cudart", &[Status(404)], "does not exist"),
        ("cuda_cudart", &[Status(407)], "proxy wants a password"),
        ("cuda_cudart", &[LoginPage], "wrong size"),
        ("cuda_cudart", &[RedirectToItself; 20], "circle"),
        ("redistrib", &[LoginPage], "login page"),
        ("redistrib", &[Status(503); 3], "503"),
    ] {
        let sandbox = Sandbox::new();
        let before = sandbox.snapshot();
        sandbox.server.fail(path, faults);
        sandbox.install(SMALL).exits(1).says(cause).says("next: ");
        assert!(
            sandbox.snapshot() == before && sandbox.history().is_empty() && cached_files(&sandbox).is_empty(),
            "{cause}"
        );
    }
}

#[test]
fn with_no_network_plan_answers_and_install_says_why_not() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("plan --json --mirror http://127.0.0.1:1").exits(0).ids(), ["source-unavailable"]);
    sandbox.install("--mirror http://127.0.0.1:1").exits(1).says("Could not reach").says("HTTPS_PROXY");
    assert!(!sandbox.data("").exists());
}

#[test]
fn a_mirror_is_not_believed_unless_the_user_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run("install --yes --accept-licenses --force").exits(1).says("--trust-mirror");
    sandbox.install("--mirror http://mirror.invalid").exits(2).says("HTTPS");
    assert!(sandbox.server.requests("archive").is_empty());
}

#[test]
fn the_cache_is_used_and_checked() {
    let sandbox = Sandbox::new();
    let reinstall = || {
        sandbox.install(SMALL).exits(0);
        sandbox.run("undo --yes").exits(0);
        sandbox.server.requests("cuda_cudart").len()
    };
    assert_eq!([reinstall(), reinstall()], [1, 1]);
    let cached = cached_files(&sandbox).remove(0);
    write(&cached, "damaged");
    assert_eq!(reinstall(), 2);
    std::fs::remove_file(&cached).unwrap();
    write(&cached.with_extension("partial"), "a damaged start");
    assert_eq!(reinstall(), 4, "it is resumed, found wrong, and fetched whole");
}

#[test]
fn a_folder_is_a_mirror_too() {
    let sandbox = Sandbox::new();
    for (path, content) in archives::SITE.iter() {
        write(&sandbox.root.join("kit").join(path), content);
    }
    sandbox.install("--mirror kit").exits(0).says("CUDA works");
    assert!(sandbox.server.requests("").is_empty());
}

#[test]
fn the_systems_proxy_is_used() {
    let mut sandbox = Sandbox::new();
    let proxy = sandbox.server.url.clone();
    sandbox.set("HTTP_PROXY", proxy).install(&format!("{SMALL} --mirror http://127.0.0.1:1")).exits(0);
    assert_eq!(sandbox.server.requests("http://127.0.0.1:1/").len(), 2);
}

#[test]
#[cfg(unix)]
fn ctrl_c_cancels_a_stalled_download_and_the_next_run_resumes_it() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    sandbox.server.fail("cuda_cudart", &[crate::support::Fault::Stall]);
    let child = sandbox.start(&format!("{} {SMALL}", Sandbox::INSTALL), &[]);
    crate::support::wait_until("the first bytes", || {
        cached_files(&sandbox).iter().any(|file| file.metadata().unwrap().len() > 0)
    });
    sandbox.command("/bin/sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    crate::support::Run::from(child.wait_with_output().unwrap()).exits(1).says("Cancelled");
    assert!(sandbox.snapshot() == before && sandbox.history().is_empty());
    sandbox.install(SMALL).exits(0);
    assert!(matches!(sandbox.server.requests("cuda_cudart")[..], [0, (1..)]));
}
