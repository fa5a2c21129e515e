//! `cudnn`: a cuDNN that the user has.

use std::path::{Path, PathBuf};

use crate::support::archives::{
    self, LIBRARIES, Member, Members, cudnn, library, shared, tar_gz, tar_xz, text, under, write_folder, zip,
};
use crate::support::{Run, Sandbox, write};

/// A toolkit as NVIDIA's own installer lays it out. On Windows, changing it takes the elevated step.
pub fn users_toolkit(sandbox: &Sandbox, version: &str) -> PathBuf {
    let root = sandbox.system(if cfg!(windows) {
        "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v0"
    } else {
        "usr/local/cuda"
    });
    let mut members =
        shared(if cfg!(windows) { "bin" } else { "targets/x86_64-linux/lib" }, "cudart", version, &library(0, 0));
    members.insert("version.txt".into(), text(&format!("CUDA Version {version}")));
    if cfg!(unix) {
        members.insert("targets/x86_64-linux/include/cuda.h".into(), text(""));
        members.insert("lib64".into(), Member::Link("targets/x86_64-linux/lib".into()));
        members.insert("include".into(), Member::Link("targets/x86_64-linux/include".into()));
    }
    write_folder(&root, &members);
    sandbox.add_program(&root.join("bin"), "nvcc");
    root
}

fn copy(sandbox: &Sandbox, file: &Path, toolkit: &Path) -> Run {
    sandbox.run_on("cudnn --yes --json", &[file, Path::new("--toolkit"), toolkit])
}

/// A wheel has no links, and each library under the name that programs ask for.
pub fn wheel(version: &str, cuda: u32) -> Vec<u8> {
    let files = cudnn(version, cuda).into_iter().filter(|(_, member)| matches!(member, Member::File(_)));
    zip(&under("nvidia/cudnn", files.map(|(name, member)| (name.replace(version, &version[..1]), member)).collect()))
}

#[test]
fn every_kind_of_archive_is_known_by_its_content() {
    type Pack = fn(&Members) -> Vec<u8>;
    let packed = |pack: Pack, version, cuda| pack(&under("cuda", cudnn(version, cuda)));
    for (toolkit, version, bytes) in [
        ("12.4.127", "9.1.0", packed(tar_xz, "9.1.0", 12_040)),
        ("10.2.89", "7.6.5", packed(tar_gz, "7.6.5", 10_020)),
        ("11.8.89", "8.9.7", packed(zip, "8.9.7", 11_080)),
        ("12.4.127", "9.10.2", wheel("9.10.2", 12_090)),
    ] {
        let sandbox = Sandbox::new();
        let (root, file) = (users_toolkit(&sandbox, toolkit), sandbox.home.join("download (1)"));
        write(&file, bytes);
        let before = sandbox.snapshot();
        copy(&sandbox, &file, &root).exits(0).says(&format!("{version} from"));
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert!(root.join("lib64").is_symlink() && root.join("lib64/libcudnn.so").is_symlink());
            assert_eq!(root.join("lib64/libcudnn.so").metadata().unwrap().permissions().mode() & 0o777, 0o755);
        }
        assert_eq!(copy(&sandbox, &file, &root).exits(0).json()["changed"], false);
        sandbox.run("undo --yes").exits(0);
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn a_folder_replaces_the_earlier_cudnn_and_undo_brings_that_back() {
    let sandbox = Sandbox::new();
    sandbox.install("").exits(0);
    write_folder(&sandbox.root.join("unpacked"), &under("cudnn-archive", cudnn("9.13.1", 13_000)));
    let before = sandbox.snapshot();
    sandbox.run("cudnn unpacked").exits(2).says("aside").says("--yes");
    sandbox.run("cudnn unpacked --yes").exits(0);
    assert_eq!(sandbox.run("list --json").column("toolkits", "cudnn"), ["9.13.1"]);
    assert!(
        !sandbox.snapshot().keys().any(|path| path.to_string_lossy().contains("9.14")),
        "nothing of the old one may mix in"
    );
    sandbox.run("undo --yes").exits(0);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn what_cannot_work_is_refused_with_the_cause() {
    let good = cudnn("9.1.0", 12_040);
    let edited = |edit: &dyn Fn(&mut Members)| {
        let mut members = good.clone();
        edit(&mut members);
        tar_gz(&under("cuda", members))
    };
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() * 9 / 10].to_vec();
    let with_front = |content: &[u8]| edited(&|members| members.extend(shared(LIBRARIES, "cudnn", "9.1.0", content)));
    let other_system = if cfg!(windows) { "lib/libcudnn.so.9" } else { "bin/cudnn64_9.dll" };
    let mut cases = vec![
        (tar_gz(&cudnn("8.9.7", 11_080)), 1, "built for CUDA 11"),
        (zip(&[(other_system.into(), text("code"))].into()), 2, "is cuDNN for"),
        (cut(tar_xz(&good)), 2, "cut off"),
        (cut(tar_gz(&good)), 2, "cut off"),
        (cut(zip(&good)), 2, "cut off"),
        (b"\xef\xbb\xbf\r\n<!DOCTYPE html><title>Log in</title>".to_vec(), 2, "login page"),
        (Vec::new(), 2, "empty"),
        (tar_gz(&[("notes.txt".into(), text("hello"))].into()), 2, "no cuDNN"),
        (edited(&|members| members.retain(|name, _| !name.contains("_cnn"))), 2, "lacks cudnn_cnn"),
        (with_front(&library(0, 0)[..9000]), 2, "damaged"),
    ];
    if cfg!(unix) {
        let mut for_arm = archives::library(0, 0);
        for_arm[18] = 183;
        cases.push((with_front(&for_arm), 2, "Aarch64"));
    }
    let sandbox = Sandbox::new();
    let (root, file) = (users_toolkit(&sandbox, "12.4.127"), sandbox.home.join("cudnn.tar.xz"));
    for (bytes, code, cause) in cases {
        write(&file, bytes);
        let before = sandbox.snapshot();
        copy(&sandbox, &file, &root).exits(code).says(cause);
        assert!(sandbox.snapshot() == before && sandbox.history().is_empty(), "{cause}");
    }
    copy(&sandbox, Path::new("missing.zip"), &root).exits(2).says("does not exist");
    copy(&sandbox, &file, &sandbox.home).exits(2).says("not the root folder");
}
