//! The registry, and the devices that it describes.

use std::io;

use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE, Type};
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_GETIDLIST_FILTER_ENUMERATOR, CM_GETIDLIST_FILTER_PRESENT, CM_Get_Device_ID_List_SizeW, CM_Get_Device_ID_ListW,
    CR_SUCCESS,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    HWND_BROADCAST, SMTO_ABORTIFHUNG, SendMessageTimeoutW, WM_SETTINGCHANGE,
};

use super::wide;
use crate::env::Value;
use crate::host::Host;
use crate::sys::Hive;

pub(crate) struct Registry {
    /// A key of the user's that stands in for both hives.
    scratch: Option<String>,
}

/// `ERROR_FILE_NOT_FOUND` as an `HRESULT`. Nothing else means that a value is not there.
const NOT_FOUND: i32 = 0x8007_0002_u32.cast_signed();

fn text_of(value: &windows_registry::Value) -> Option<Value> {
    let units = value.as_wide();
    let end = units.iter().rposition(|unit| *unit != 0).map_or(0, |last| last + 1);
    matches!(value.ty(), Type::String | Type::ExpandString | Type::MultiString)
        .then(|| Value::new(units[..end].to_vec(), value.ty() == Type::ExpandString))
}

impl Registry {
    pub fn of(host: &Host) -> Self {
        Self { scratch: host.var("CUDA_SETUP_REGISTRY").map(|key| key.to_string_lossy().into_owned()) }
    }

    fn locate(&self, hive: Hive, key: &str) -> (&'static Key, String) {
        match (&self.scratch, hive) {
            (Some(scratch), _) => (CURRENT_USER, format!(r"{scratch}\{hive:?}\{key}")),
            (None, Hive::User) => (CURRENT_USER, key.to_owned()),
            (None, Hive::Machine) => (LOCAL_MACHINE, key.to_owned()),
        }
    }

    fn open(&self, hive: Hive, key: &str) -> windows_registry::Result<Key> {
        let (root, path) = self.locate(hive, key);
        root.open(path)
    }

    /// A string value as it is stored, with its `%VARIABLES%`.
    pub fn read(&self, hive: Hive, key: &str, name: &str) -> io::Result<Option<Value>> {
        match self.open(hive, key).and_then(|key| key.get_value(name)) {
            Ok(value) => match text_of(&value)
                .filter(|text| value.ty() != Type::MultiString && !text.units().contains(&0))
            {
                Some(text) => Ok(Some(text)),
                None => {
                    Err(io::Error::new(io::ErrorKind::InvalidData, format!("the registry's {name} is not plain text")))
                }
            },
            Err(error) if error.code().0 == NOT_FOUND => Ok(None),
            Err(error) => Err(io::Error::other(format!("the registry's {name} cannot be read: {error}"))),
        }
    }

    /// Sets a value, or deletes it.
    pub fn write(&self, hive: Hive, key: &str, name: &str, value: Option<&Value>) -> io::Result<()> {
        let (root, path) = self.locate(hive, key);
        let written = root.create(path).and_then(|key| match value {
            Some(value) => {
                let bytes: Vec<_> = value.units().iter().chain([&0]).flat_map(|unit| unit.to_le_bytes()).collect();
                key.set_bytes(name, if value.is_expandable() { Type::ExpandString } else { Type::String }, &bytes)
            }
            None => {
                key.remove_value(name).or_else(|error| if error.code().0 == NOT_FOUND { Ok(()) } else { Err(error) })
            }
        });
        written.map_err(|error| io::Error::other(format!("the registry's {name} cannot be written: {error}")))
    }

    pub fn delete_key(&self, hive: Hive, key: &str) {
        let (root, path) = self.locate(hive, key);
        _ = root.remove_tree(path);
    }

    /// Every value of a key that holds text. The parts of a list are separated by NUL.
    pub fn texts(&self, hive: Hive, key: &str) -> Vec<(String, Value)> {
        let values = self
            .open(hive, key)
            .and_then(|key| Ok(key.values()?.filter_map(|(name, value)| Some((name, text_of(&value)?))).collect()));
        values.unwrap_or_default()
    }

    pub fn subkeys(&self, hive: Hive, key: &str) -> Vec<String> {
        self.open(hive, key).and_then(|key| Ok(key.keys()?.collect())).unwrap_or_default()
    }

    /// The ids of the PCI devices that are present. The registry alone also remembers removed ones.
    pub fn pci_instances(&self) -> Vec<String> {
        if self.scratch.is_some() {
            let below = |key: &str| {
                self.subkeys(Hive::Machine, &format!(r"SYSTEM\CurrentControlSet\Enum\{key}"))
                    .into_iter()
                    .map(|name| format!(r"{key}\{name}"))
                    .collect::<Vec<_>>()
            };
            return below("PCI").iter().flat_map(|device| below(device)).collect();
        }
        let (filter, flags, mut length) =
            (wide("PCI"), CM_GETIDLIST_FILTER_ENUMERATOR | CM_GETIDLIST_FILTER_PRESENT, 0);
        // SAFETY: the filter ends in NUL, and the buffer is as long as it is said to be.
        let ids = unsafe {
            CM_Get_Device_ID_List_SizeW(&raw mut length, filter.as_ptr(), flags);
            let mut ids = vec![0; length as usize];
            (length > 0 && CM_Get_Device_ID_ListW(filter.as_ptr(), ids.as_mut_ptr(), length, flags) == CR_SUCCESS)
                .then_some(ids)
        };
        ids.unwrap_or_default()
            .split(|unit| *unit == 0)
            .filter(|id| !id.is_empty())
            .map(String::from_utf16_lossy)
            .collect()
    }
}

/// Tells Explorer to read the variables again, so that new terminals get them.
pub(crate) fn announce_environment() {
    let area = wide("Environment");
    // SAFETY: the text outlives the call, which copies it for each window.
    unsafe {
        SendMessageTimeoutW(
            HWND_BROADCAST,
            WM_SETTINGCHANGE,
            0,
            area.as_ptr() as isize,
            SMTO_ABORTIFHUNG,
            5000,
            std::ptr::null_mut(),
        )
    };
}
