//! A scratch key that stands in for the registry.

use std::path::{Path, PathBuf};

use windows_registry::{CURRENT_USER, Key, Type};

pub const USER: &str = r"User\Environment";
pub const MACHINE: &str = r"Machine\SYSTEM\CurrentControlSet\Control\Session Manager\Environment";

pub struct Registry {
    pub key: String,
}

impl Registry {
    /// It takes its name from the sandbox's folder.
    pub fn new(root: &Path) -> Self {
        Self { key: format!(r"Software\cuda-setup-test{}", root.file_name().unwrap().display()) }
    }

    pub fn at(&self, path: &str) -> Key {
        CURRENT_USER.create(format!(r"{}\{path}", self.key)).unwrap()
    }

    pub fn text(&self, path: &str, name: &str) -> Option<String> {
        self.at(path).get_string(name).ok()
    }

    pub fn snapshot(&self) -> Vec<(PathBuf, String)> {
        let (mut pending, mut values) = (vec![self.key.clone()], Vec::new());
        while let Some(path) = pending.pop() {
            let Ok(key) = CURRENT_USER.open(&path) else { continue };
            pending.extend(key.keys().unwrap().map(|name| format!(r"{path}\{name}")));
            values.extend(key.values().unwrap().map(|(name, value)| {
                let text = matches!(value.ty(), Type::String | Type::ExpandString)
                    .then(|| String::from_utf16_lossy(value.as_wide()));
                (
                    Path::new(&path).join(name),
                    format!("{:?} {}", value.ty(), text.unwrap_or_else(|| hex::encode(&*value))),
                )
            }));
        }
        values
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        _ = CURRENT_USER.remove_tree(&self.key);
    }
}
