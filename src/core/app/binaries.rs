//! Reads what programs and libraries import, for a folder that has no package metadata.

use std::path::{Path, PathBuf};

use object::read::ReadCache;
use object::read::elf::{Dyn, ElfFile64};
use object::read::pe::PeFile64;

use super::{Contents, Home, Needs};
use crate::catalog::{Program, SeriesRule, library_names};
use crate::files::{name_of, resolved};
use crate::machine::Os;
use crate::probe::library_major;

const DEPTH_LIMIT: usize = 3;
const ENTRY_LIMIT: usize = 20_000;
/// Parts of file names that give a program away.
const MARKS: [(&str, &str); 3] =
    [("ctranslate2", "ctranslate2"), ("ggml-cuda", "llama.cpp"), ("onnxruntime_providers_cuda", "onnxruntime")];

#[derive(Debug, Default)]
pub(super) struct Linkage {
    pub imports: Vec<String>,
    pub soname: Option<String>,
    /// Searched before `LD_LIBRARY_PATH`.
    pub rpath: Vec<PathBuf>,
    /// Searched after it.
    pub runpath: Vec<PathBuf>,
}

pub(super) fn linkage(path: &Path) -> Option<Linkage> {
    let data = ReadCache::new(std::fs::File::open(path).ok().filter(|_| path.is_file())?);
    let (mut linkage, text) = (Linkage::default(), |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned());
    if let Ok(pe) = PeFile64::parse(&data) {
        let table = pe.import_table().ok()??;
        let mut descriptors = table.descriptors().ok()?;
        while let Ok(Some(descriptor)) = descriptors.next() {
            linkage.imports.extend(table.name(descriptor.name.get(object::LittleEndian)).ok().map(text));
        }
        return Some(linkage);
    }
    let elf = ElfFile64::<object::Endianness, _>::parse(&data).ok()?;
    let (sections, endian) = (elf.elf_section_table(), elf.endian());
    let (entries, strings) = sections.dynamic(endian, &data).ok()??;
    let strings = sections.strings(endian, &data, strings).ok()?;
    let origin = resolved(path).parent()?.to_string_lossy().into_owned();
    for entry in entries {
        let value = || entry.string(endian, strings).map(text).unwrap_or_default();
        let folders = || {
            value()
                .split(':')
                .map(|folder| resolved(folder.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin).as_ref()))
                .collect()
        };
        match entry.tag(endian) {
            object::elf::DT_NEEDED => linkage.imports.push(value()),
            object::elf::DT_SONAME => linkage.soname = Some(value()),
            object::elf::DT_RPATH => linkage.rpath = folders(),
            object::elf::DT_RUNPATH => linkage.runpath = folders(),
            _ => {}
        }
    }
    if !linkage.runpath.is_empty() {
        linkage.rpath.clear();
    }
    Some(linkage)
}

/// CTranslate2 opens cuBLAS by name on first use, so the name is only among its strings.
fn opened_by_name(path: &Path) -> Vec<String> {
    let bytes = Some(path)
        .filter(|path| name_of(path).contains("ctranslate2"))
        .and_then(|path| std::fs::read(path).ok())
        .unwrap_or_default();
    let pattern = regex::bytes::Regex::new(r"(?-u)cublas64_\d\d\.dll|libcublas\.so\.\d\d").expect("valid pattern");
    pattern.find(&bytes).map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned()).into_iter().collect()
}

/// What these files ask for between them.
pub(super) fn needs_of(files: &[PathBuf]) -> Option<Needs> {
    let names: Vec<_> = files
        .iter()
        .flat_map(|path| [linkage(path).unwrap_or_default().imports, opened_by_name(path)].concat())
        .collect();
    let is_asked = |file: String| names.iter().any(|name| name.eq_ignore_ascii_case(&file));
    let asked: Vec<_> = library_names()
        .iter()
        .filter(|known| is_asked(known.file(Os::Linux)) || is_asked(known.file(Os::Windows)))
        .collect();
    // A name that several series share starts at the oldest of them, so the latest start decides.
    let cuda = asked.iter().map(|known| known.first).max()?;
    let mut stems: Vec<_> = asked.iter().map(|known| known.stem.clone()).collect();
    stems.extend(stems.iter().any(|stem| stem == "cublas").then(|| "cublasLt".into()));
    // Wheel builders rename what they bundle, as in `libcudnn-463fd6d5.so.8.9.7`.
    let renamed = |name: &String| name.strip_prefix("libcudnn-")?.split(".so.").nth(1)?.split('.').next()?.parse().ok();
    let cudnn_major =
        names.iter().find_map(|name| library_major(&name.to_lowercase(), "cudnn").or_else(|| renamed(name)));
    Some(Needs { cuda, series: SeriesRule::usual_for(cuda), cudnn_major, stems })
}

pub(super) fn read(folder: &Path) -> Option<(Home, Contents, Os)> {
    let entries = walkdir::WalkDir::new(folder).max_depth(DEPTH_LIMIT).into_iter().flatten().take(ENTRY_LIMIT);
    let is_binary = |path: &PathBuf| {
        let name = name_of(path).to_lowercase();
        let is_nvidias =
            library_names().iter().any(|known| name.trim_start_matches("lib").starts_with(&known.stem.to_lowercase()))
                || name.contains("cudnn");
        let kind = matches!(name.rsplit_once('.'), Some((_, "exe" | "dll" | "pyd" | "so")))
            || name.contains(".so.")
            || (!name.contains('.') && crate::sys::is_program(path));
        kind && !is_nvidias && !name.contains("tensorrt")
    };
    let mut files: Vec<_> = entries.map(|entry| entry.path().to_owned()).filter(is_binary).collect();
    files.sort_by_key(|path| (path.components().count(), path.clone()));
    let needs = needs_of(&files)?;
    let marked = MARKS.iter().find(|(mark, _)| files.iter().any(|path| name_of(path).contains(mark)));
    let program = marked.and_then(|(_, name)| Program::all().iter().find(|program| program.name == *name));
    let is_windows = |path: &PathBuf, kinds: &[&str]| {
        path.extension().is_some_and(|found| kinds.iter().any(|kind| found.eq_ignore_ascii_case(kind)))
    };
    let os = if files.iter().any(|path| is_windows(path, &["exe", "dll"])) { Os::Windows } else { Os::Linux };
    let main = files.iter().find(|path| is_windows(path, &["exe"]) || path.extension().is_none()).unwrap_or(&files[0]);
    let beside = main.parent()?.to_owned();
    let looks_beside = os == Os::Windows
        || files
            .iter()
            .filter_map(|path| linkage(path))
            .any(|links| links.rpath.contains(&beside) || links.runpath.contains(&beside));
    Some((
        Home::Exe { folder: beside, looks_beside },
        Contents { program, needs: Some(needs), ..Contents::default() },
        os,
    ))
}
