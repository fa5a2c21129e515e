//! With the real uv: what no flag can lead to, and what no output shows.

use std::io::{Cursor, Seek, Write};
use std::path::{Path, PathBuf};

use zip::CompressionMethod::{self, Deflated, Stored};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::binaries::fetch_with_binaries;
use super::index::Indexes;
use super::stage::unpack;
use super::uv::Uv;
use crate::model::{Location, PackageName, RemoteFile, Resolution, Sha256, Source, Wheel, WheelQuery, WheelTarget};
use crate::probe::index_settings::IndexSettings;
use crate::sys::progress::{Progress, Task};
use crate::sys::strict::files_at;
use crate::{catalog, sys, testing};

const WHEEL: &str = "small_one-1.0-py3-none-any.whl";

fn small_wheel() -> Vec<u8> {
    let mut wheel = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    wheel.start_file("small_one-1.0.dist-info/METADATA", options).unwrap();
    wheel.write_all(b"Metadata-Version: 2.1\nName: small-one\nVersion: 1.0\n").unwrap();
    wheel.finish().unwrap().into_inner()
}

/// Lists a file on its package's page, and gives the path that the link leads to.
fn list(mirror: &Path, package: &str, file: &str, hash: Sha256) -> PathBuf {
    let folder = mirror.join(package);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("index.html"), format!("<a href='{file}#sha256={hash}'>{file}</a>")).unwrap();
    folder.join(file)
}

fn real() -> PathBuf {
    std::env::var_os("CUDA_SETUP_REAL_PYTHON").unwrap().into()
}

fn python() -> PathBuf {
    if cfg!(windows) { real().join("windows").join("python.exe") } else { "/usr/bin/python3.11".into() }
}

fn uv_with(settings: IndexSettings, home: &Path) -> Uv {
    let mut host = testing::host_in(home);
    // Windows needs these to start a program, and Wine the rest.
    for (name, value) in std::env::vars() {
        if ["SYSTEMROOT", "TEMP"].contains(&name.to_uppercase().as_str()) || name.starts_with("WINE") {
            host.set_var(&name, value);
        }
    }
    Uv::with_indexes(&host, Indexes::new(settings, &Source::default()).unwrap(), &Progress::default()).unwrap()
}

/// Only a mirror of our own choice has a spare.
#[test]
#[ignore = "needs uv and Python"]
fn the_spare_mirror_serves_what_the_main_one_lacks_or_refuses() {
    let home = tempfile::tempdir().unwrap();
    let [main, spare] = ["main", "spare"].map(|name| home.path().join(name));
    let uv_wheel = catalog::uv_wheel(sys::NATIVE_OS);
    let hash = uv_wheel.sha256.unwrap();
    // The main mirror lists uv and does not serve it.
    list(&main, "uv", uv_wheel.name(), hash);
    std::fs::copy(real().join("uv").join(uv_wheel.name()), list(&spare, "uv", uv_wheel.name(), hash)).unwrap();
    std::fs::write(list(&spare, "small-one", WHEEL, Sha256::of(&small_wheel())), small_wheel()).unwrap();

    let settings = IndexSettings {
        main: Some(Location::Disk(main)),
        spare: Some(Location::Disk(spare.clone())),
        ..IndexSettings::default()
    };
    let progress = Progress::default();
    let uv = uv_with(settings, home.path());
    let query = WheelQuery {
        python: WheelTarget::Here(python()),
        root: home.path().to_owned(),
        pins: vec!["small-one==1.0".parse().unwrap()],
        kept: Vec::new(),
        constraints: Vec::new(),
        without_dependencies: false,
    };
    let Resolution::Wheels(wheels) = uv.resolve(&query, &Task::hidden(&progress)).unwrap() else {
        panic!("the spare mirror was not asked");
    };
    assert_eq!(wheels[0].location, Location::Disk(spare.join("small-one").join(WHEEL)));
}

const BINARIES: [&str; 4] = ["big/_C.pyd", "big/lib/libplain.so.1", "big/lib/librun.so", "big/lib/名 字.dll"];

fn add_big_one<W: Write + Seek>(mut wheel: ZipWriter<W>, method: CompressionMethod, extra: &[&str]) -> W {
    let others = ["big/__init__.py", "big/folder.so/notes", "big-1.0.data/platlib/moved.so", "big-1.0.data/data/lib.a"];
    let mut files: Vec<_> = [&BINARIES, &others, extra].concat().iter().map(|name| (*name, name.repeat(500))).collect();
    files.push(("big-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: big\nVersion: 1.0\n".into()));
    files.push(("big-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n".into()));
    let rows = files.iter().map(|(name, content)| format!("{name},sha256=x,{}\n", content.len()));
    files.push(("big-1.0.dist-info/RECORD", rows.chain(["big-1.0.dist-info/RECORD,,\n".into()]).collect()));
    let options = SimpleFileOptions::default().compression_method(method);
    for (name, content) in files {
        wheel.start_file(name, options.unix_permissions(if name.contains("run") { 0o755 } else { 0o644 })).unwrap();
        wheel.write_all(content.as_bytes()).unwrap();
    }
    wheel.finish().unwrap()
}

/// Each file's path, permissions and content. uv's note on the wheel's file is left out.
fn tree(root: &Path) -> Vec<(PathBuf, std::fs::Permissions, String)> {
    let mut files = Vec::new();
    for file in files_at(root).unwrap().into_iter().filter(|file| !file.ends_with("uv_cache.json")) {
        let text = std::fs::read_to_string(&file).unwrap();
        let content = text.split_inclusive('\n').filter(|line| !line.contains("uv_cache.json")).collect();
        files.push((file.strip_prefix(root).unwrap().to_owned(), file.metadata().unwrap().permissions(), content));
    }
    files.sort_by(|first, second| first.0.cmp(&second.0));
    files
}

#[test]
#[ignore = "needs uv and Python"]
fn a_wheel_whose_binaries_we_unpack_gives_the_files_that_uv_alone_gives() {
    const NAME: &str = "big-1.0-py3-none-any.whl";
    let home = tempfile::tempdir().unwrap();
    let mirror = home.path().join("mirror");
    let uv_wheel = catalog::uv_wheel(sys::NATIVE_OS);
    let listed = list(&mirror, "uv", uv_wheel.name(), uv_wheel.sha256.unwrap());
    std::fs::copy(real().join("uv").join(uv_wheel.name()), listed).unwrap();
    let uv = uv_with(IndexSettings { main: Some(Location::Disk(mirror)), ..IndexSettings::default() }, home.path());
    let task = Task::hidden(&Progress::default());

    let usual = |method, extra| add_big_one(ZipWriter::new(Cursor::new(Vec::new())), method, extra).into_inner();
    let piped = |method| add_big_one(ZipWriter::new_stream(Vec::new()), method, &[]).into_inner();
    let cases = [
        (usual(Deflated, &[]), BINARIES.len()),
        (usual(Stored, &[]), BINARIES.len()),
        (piped(Deflated), BINARIES.len()),
        (usual(Deflated, &["./big/dotted.so", "big\\slanted.so"]), BINARIES.len() + 2),
        // Its members' ends cannot be found without the index.
        (piped(Stored), 0),
    ];
    for (index, (bytes, unpacked_by_us)) in cases.into_iter().enumerate() {
        let folder = home.path().join(index.to_string());
        let [source, binaries, ours, theirs] = ["source", "binaries", "ours", "theirs"].map(|name| folder.join(name));
        std::fs::create_dir_all(&source).unwrap();
        std::fs::write(source.join(NAME), &bytes).unwrap();
        let wheel = Wheel {
            name: PackageName::literal("big"),
            version: "1.0".parse().unwrap(),
            file: RemoteFile { path: NAME.into(), size: None, sha256: Some(Sha256::of(&bytes)), md5: None },
            location: Location::Disk(source.join(NAME)),
        };
        fetch_with_binaries(&uv, &wheel, &binaries, &task).unwrap();
        assert_eq!(files_at(&binaries).unwrap().len(), unpacked_by_us, "{index}");

        let by_uv = uv.stage("big==1.0", &source, &python(), &theirs, &task);
        assert_eq!(unpack(&uv, &wheel, &python(), &ours, &task).is_ok(), by_uv.is_ok(), "{index}");
        assert!(by_uv.is_ok() || unpacked_by_us == 0, "{index}: {by_uv:?}");
        assert_eq!(tree(&ours), tree(&theirs), "{index}");
    }
}
