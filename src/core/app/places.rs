//! Where Python environments are, and how they are laid out.

use std::path::{Path, PathBuf};

use super::Home;
use crate::files::{children, distinct, name_of, resolved};
use crate::host::Host;
use crate::machine::Os;

/// The Python environments that are active or in the usual places.
pub fn python_environments(host: &Host) -> Vec<PathBuf> {
    let mut found: Vec<_> =
        host.path_var("VIRTUAL_ENV").into_iter().chain(crate::probe::conda_environments(host)).collect();
    for base in std::env::current_dir().into_iter().chain(host.home()) {
        found.extend([".venv", "venv"].map(|name| base.join(name)));
        found.extend([".virtualenvs", ".venvs", "Envs"].iter().flat_map(|name| children(&base.join(name))));
    }
    distinct(found.into_iter().filter(|root| home_at(root).is_some()))
}

/// People also pick an environment's `bin` or `site-packages`, or the project folder above it.
pub(super) fn python_home(folder: &Path) -> Option<(Home, Os)> {
    let inside = ["bin", "Scripts", "site-packages"].contains(&name_of(folder));
    let above = folder.ancestors().take(if inside { 4 } else { 1 }).map(Path::to_owned);
    let below = [".venv", "venv", "env", "python", "python_embeded", "python_embedded", "runtime"]
        .map(|name| folder.join(name));
    above.chain(below).find_map(|root| home_at(&root))
}

fn home_at(root: &Path) -> Option<(Home, Os)> {
    let versions = children(&root.join("lib"))
        .into_iter()
        .filter(|path| name_of(path).starts_with("python") && !path.is_symlink());
    let unix =
        versions.map(|folder| folder.join("site-packages")).rfind(|path| path.is_dir()).map(|path| (path, Os::Linux));
    let (site_packages, os) =
        unix.or_else(|| Some((root.join("Lib").join("site-packages"), Os::Windows)).filter(|(path, _)| path.is_dir()))?;
    let interpreter = ["bin/python", "bin/python3", "Scripts/python.exe", "python.exe"]
        .map(|relative| Os::NATIVE.join(root, relative))
        .into_iter()
        .find(|path| path.is_file());
    Some((Home::Python { interpreter, site_packages: resolved(&site_packages) }, os))
}
