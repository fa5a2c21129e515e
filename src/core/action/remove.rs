//! Sets a toolkit of ours aside, and leaves whatever the user has put into it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{children, is_real_dir};
use crate::journal::{Change, Transaction};

pub(super) fn toolkit(root: &Path, transaction: &mut Transaction<'_>) -> Result<()> {
    let ours: HashSet<_> = transaction
        .journal()
        .all_changes()?
        .iter()
        .flat_map(Change::created)
        .filter(|path| path.starts_with(root))
        .collect();
    if ours.is_empty() {
        return Err(crate::Error::failed(
            format!("The history has no record of the files in {}, so we cannot tell them from yours", root.display()),
            "Delete that folder yourself, then run this again to take it out of the environment.",
        ));
    }
    our_parts(root, &ours).iter().try_for_each(|part| transaction.set_aside(part))
}

/// The largest pieces that hold nothing of anyone else's.
fn our_parts(path: &Path, ours: &HashSet<PathBuf>) -> Vec<PathBuf> {
    let inside = if is_real_dir(path) { children(path) } else { Vec::new() };
    let parts: Vec<_> = inside.iter().flat_map(|child| our_parts(child, ours)).collect();
    if ours.contains(path) && parts == inside { vec![path.to_owned()] } else { parts }
}
