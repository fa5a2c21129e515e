use std::io::{Cursor, Write};

use tar::EntryType::{self, Char, Link, Regular, Symlink};
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Selector, unpack, unpack_arriving};
use crate::model::Result;
use crate::sys::files::children;
use crate::sys::progress::Progress;

/// Members are a name, a kind, and the content or the link's target. Nothing is validated.
fn tar_of(members: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, kind, text) in members {
        let mut header = tar::Header::new_gnu();
        let content = if *kind == Regular { *text } else { "" };
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_link_name_literal(if *kind == Regular { "" } else { text }).unwrap();
        header.set_entry_type(*kind);
        header.set_mode(if name.contains("bin/") { 0o4500 } else { 0o400 });
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn unpacked(bytes: &[u8]) -> (tempfile::TempDir, Result<Vec<String>>) {
    let folder = tempfile::tempdir().unwrap();
    let (source, target) = (folder.path().join("download"), folder.path().join("out"));
    fs_err::write(&source, bytes).unwrap();
    fs_err::create_dir(&target).unwrap();
    let result = unpack(&source, "it", &target, &Selector::StripTop, &Progress::default().add(""));
    (folder, result)
}

#[test]
#[cfg(unix)]
fn links_and_execute_bits_are_kept_and_everything_is_readable() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, result) = unpacked(&tar_of(&[
        ("./top/lib/a.so", Symlink, "../bin/tool"),
        ("./top/bin/tool", Regular, "code"),
        ("./top/bin/twin", Link, "./top/bin/tool"),
        ("./top/notes", Regular, "text"),
    ]));
    assert_eq!(result.unwrap(), ["top"]);
    let out = folder.path().join("out");
    let mode = |name| out.join(name).metadata().unwrap().permissions().mode() & 0o7777;
    assert_eq!(out.join("lib/a.so").read_link().unwrap(), std::path::Path::new("../bin/tool"));
    assert_eq!(fs_err::read(out.join("bin/twin")).unwrap(), b"code");
    assert_eq!([mode("bin/tool"), mode("notes"), mode("bin")], [0o755, 0o644, 0o755]);
}

#[test]
fn nothing_can_leave_the_folder() {
    let cases: [&[_]; 8] = [
        &[("top/../../escaped", Regular, "x")],
        &[("/top/escaped", Regular, "x")],
        &[("top/link", Symlink, "/etc")],
        &[("top/link", Symlink, "../escaped")],
        &[("top/here", Symlink, "."), ("top/link", Symlink, "here/..")],
        &[("top/copy", Link, "../download")],
        &[("top/device", Char, "")],
        &[("top/bell\u{7}", Regular, "x")],
    ];
    for members in cases {
        let (folder, result) = unpacked(&tar_of(members));
        assert!(result.unwrap_err().cause().in_english().contains("not safe"), "{members:?}");
        assert_eq!(children(folder.path()).len(), 2);
    }
}

#[test]
#[cfg(unix)]
fn a_link_cannot_be_made_through_another() {
    let (_folder, result) = unpacked(&tar_of(&[("top/here", Symlink, "."), ("top/here/up", Symlink, "..")]));
    assert!(result.unwrap_err().cause().in_english().contains("goes through a link"));
}

#[test]
fn a_name_cannot_be_used_twice() {
    for first in ["top/a/twin", "top/a/twin/below"] {
        let (_folder, result) = unpacked(&tar_of(&[(first, Regular, "one"), ("top/a/twin", Regular, "other")]));
        assert!(result.unwrap_err().cause().in_english().contains("more than once"), "{first}");
    }
}

#[test]
fn an_archive_cut_anywhere_is_refused() {
    let whole = liblzma::encode_all(&tar_of(&[("top/file", Regular, "content")])[..], 0).unwrap();
    assert!(unpacked(&whole).1.is_ok());
    for length in 6..whole.len() {
        assert!(unpacked(&whole[..length]).1.unwrap_err().cause().in_english().contains("cut off"), "{length}");
    }
}

#[test]
fn a_member_past_the_size_limit_is_refused_before_it_is_read() {
    let mut header = tar::Header::new_gnu();
    header.set_path("top/huge").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    assert!(unpacked(header.as_bytes()).1.unwrap_err().cause().in_english().contains("32.0 GB"));
}

const TOOL: &[u8] = &[b'x'; 1000];

fn add_members<W: Write + std::io::Seek>(mut writer: ZipWriter<W>, options: SimpleFileOptions) -> W {
    writer.add_directory("top/bin", options).unwrap();
    for (name, mode, content) in
        [("top/bin/tool", 0o700, TOOL), ("top/empty", 0o600, b""), ("top/notes", 0o600, b"text")]
    {
        writer.start_file(name, options.unix_permissions(mode)).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap()
}

fn packed_with(method: CompressionMethod) -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(method)
}

fn usual_zip(options: SimpleFileOptions) -> Vec<u8> {
    add_members(ZipWriter::new(Cursor::new(Vec::new())), options).into_inner()
}

/// Written to a pipe, a zip has each member's sizes after its content.
fn piped_zip(options: SimpleFileOptions) -> Vec<u8> {
    add_members(ZipWriter::new_stream(Vec::new()), options).into_inner()
}

/// The folder, if the bytes could be unpacked while they arrived.
fn streamed(bytes: &[u8], selector: &Selector<'_>) -> Option<tempfile::TempDir> {
    let (folder, task) = (tempfile::tempdir().unwrap(), Progress::default().add(""));
    unpack_arriving(Cursor::new(bytes), "it", folder.path(), selector, &task).unwrap().then_some(folder)
}

#[test]
fn a_zip_is_unpacked_as_it_arrives_wherever_its_sizes_are() {
    let (deflated, large) = (packed_with(Deflated), packed_with(Deflated).large_file(true));
    for bytes in
        [usual_zip(deflated), usual_zip(packed_with(Stored)), usual_zip(large), piped_zip(deflated), piped_zip(large)]
    {
        let all = streamed(&bytes, &Selector::StripTop).unwrap();
        let content = ["bin/tool", "empty", "notes"].map(|name| fs_err::read(all.path().join(name)).unwrap());
        assert_eq!(content, [TOOL, b"", b"text"]);
        #[cfg(unix)]
        assert_eq!(["bin/tool", "notes"].map(|name| crate::sys::is_program(&all.path().join(name))), [true, false]);
        let some = streamed(&bytes, &Selector::Flatten(&|path| path.ends_with("notes"))).unwrap();
        assert_eq!(children(some.path()), [some.path().join("notes")]);
    }
}

#[test]
#[cfg(unix)]
fn the_folders_in_a_shared_environment_pass_its_group_on() {
    use std::os::unix::fs::PermissionsExt;
    const SETGID: u32 = 0o2000;
    let folder = tempfile::tempdir().unwrap();
    let task = Progress::default().add("");
    fs_err::set_permissions(folder.path(), std::fs::Permissions::from_mode(SETGID | 0o770)).unwrap();
    let bytes = Cursor::new(usual_zip(packed_with(Deflated)));
    assert!(unpack_arriving(bytes, "it", folder.path(), &Selector::AsTheyLie(&|_| true), &task).unwrap());
    assert_eq!(folder.path().join("top/bin").metadata().unwrap().permissions().mode() & SETGID, SETGID);
}

#[test]
fn a_zip_that_needs_its_index_is_left_for_afterwards() {
    let mut with_link = ZipWriter::new_append(Cursor::new(usual_zip(packed_with(Deflated)))).unwrap();
    with_link.add_symlink("top/link", "notes", packed_with(Stored)).unwrap();
    for bytes in [piped_zip(packed_with(Stored)), with_link.finish().unwrap().into_inner()] {
        assert!(streamed(&bytes, &Selector::StripTop).is_none());
        let (folder, result) = unpacked(&bytes);
        assert_eq!(result.unwrap(), ["top"]);
        assert_eq!(fs_err::read(folder.path().join("out/bin/tool")).unwrap(), TOOL);
    }
}

#[test]
fn whatever_byte_of_a_zip_is_changed_streaming_gives_what_the_index_gives_or_nothing() {
    let listing = |root: &std::path::Path| -> Vec<_> {
        let paths = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.strip_prefix(root).unwrap().to_owned(), std::fs::read(&path).ok())).collect()
    };
    for whole in [usual_zip(packed_with(Deflated)), piped_zip(packed_with(Deflated))] {
        for at in 0..whole.len() {
            let mut bytes = whole.clone();
            bytes[at] ^= 1;
            if let Some(arrived) = streamed(&bytes, &Selector::StripTop) {
                let (indexed, result) = unpacked(&bytes);
                assert!(result.is_ok(), "{at}: {result:?}");
                assert_eq!(listing(arrived.path()), listing(&indexed.path().join("out")), "{at}");
            }
        }
    }
}
