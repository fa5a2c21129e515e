//! Which drivers suit the cards, and how to get one.

use crate::catalog;
use crate::finding::{Finding, FindingId as Id};
use crate::machine::{Gpu, Machine, Os};
use crate::version::{Capability, DriverVersion};

const DRIVERS_PAGE: &str = "https://www.nvidia.com/drivers";
/// WSL2 needs Pascal or newer.
const FIRST_IN_WSL: Capability = Capability { major: 6, minor: 0 };

/// The first branch that supports a card, if that is within the catalog.
fn first_branch(gpu: &Gpu) -> Option<u32> {
    let capability = gpu.compute_capability?;
    catalog::series()
        .iter()
        .position(|info| info.supports(capability))
        .filter(|index| *index > 0)
        .map(|index| catalog::series()[index].driver_branch)
}

fn last_branch(gpu: &Gpu) -> Option<u32> {
    catalog::last_driver_branch(gpu.compute_capability?)
}

/// The card that limits the driver, and its last branch. One that no driver supports together
/// with the newest card does not count: keeping it would mean losing the better one.
fn limiting_card(machine: &Machine) -> Option<(&str, u32)> {
    let needed = machine.gpus.iter().filter_map(first_branch).max();
    let limits = machine.gpus.iter().filter_map(|gpu| Some((gpu.name.as_str(), last_branch(gpu)?)));
    limits.filter(|(_, last)| Some(*last) >= needed).min_by_key(|(_, last)| *last)
}

fn is_too_old_for_wsl(machine: &Machine, gpu: &Gpu) -> bool {
    machine.os == Os::Wsl && gpu.compute_capability.is_some_and(|capability| capability < FIRST_IN_WSL)
}

/// Whether this machine's driver has left a card behind.
pub(crate) fn is_dropped(machine: &Machine, gpu: &Gpu) -> bool {
    // Numbers run ahead inside a branch, so only the start of a later branch proves anything.
    let later_branch = |(driver, last): (&DriverVersion, u32)| {
        catalog::series().iter().any(|info| (last + 1..=driver.branch()).contains(&info.driver_branch))
    };
    is_too_old_for_wsl(machine, gpu) || machine.driver_version().zip(last_branch(gpu)).is_some_and(later_branch)
}

/// A driver that is too new for one card or too old for another.
pub(super) fn unfit_driver(machine: &Machine) -> Option<Finding> {
    let older_than = |gpu: &Gpu| {
        let (driver, needed) = (machine.driver_version()?, DriverVersion::of_branch(first_branch(gpu)?));
        let summary = format!("Driver {driver} is older than the {}", gpu.name);
        (!driver.meets(&needed))
            .then(|| Finding::error(Id::DriverTooOld, summary, driver_advice(machine, Some(&needed))))
    };
    machine.gpus.iter().find_map(older_than).or_else(|| {
        let gpu = machine.gpus.iter().find(|gpu| is_dropped(machine, gpu))?;
        let others_work = machine.gpus.iter().any(|other| !is_dropped(machine, other));
        let (summary, fix) = if is_too_old_for_wsl(machine, gpu) {
            (
                format!("WSL2 does not support the {}; it needs Pascal or newer", gpu.name),
                "Use that card from Windows itself, or from Linux.".into(),
            )
        } else {
            let can_share = limiting_card(machine).is_some_and(|(name, _)| name == gpu.name);
            let fix = if can_share {
                driver_advice(machine, None)
            } else {
                "No driver supports it together with the newer card, so it is left out.".into()
            };
            (format!("Driver {} no longer supports the {}", machine.driver_version()?, gpu.name), fix)
        };
        let finding = Finding::error(Id::GpuTooOld, summary, fix);
        Some(if others_work { finding.softened() } else { finding })
    })
}

/// How to get a driver, at least `needed`, that still supports the cards.
pub(crate) fn driver_advice(machine: &Machine, needed: Option<&DriverVersion>) -> String {
    let first = machine.gpus.iter().filter_map(first_branch).max();
    let lost = machine.gpus.iter().find(|gpu| last_branch(gpu).is_some_and(|last| Some(last) < first));
    let which = match (limiting_card(machine), needed) {
        (Some((name, last)), Some(needed)) if needed.branch() > last => {
            return format!("Do not update the driver for this: the {name} has no support after the {last} branch.");
        }
        (Some((name, last)), _) => {
            format!("NVIDIA's newest driver of the {last} branch (later branches drop the {name})")
        }
        (None, Some(needed)) => format!("NVIDIA's driver {needed} or newer"),
        (None, None) => "NVIDIA's current driver".into(),
    };
    let how = match machine.os {
        Os::Wsl => format!(
            "On Windows, install {which} from {DRIVERS_PAGE}, then run `wsl --shutdown`. Never install a Linux driver in WSL."
        ),
        Os::Windows => format!("Install {which} from {DRIVERS_PAGE}, then restart."),
        Os::Linux if machine.system.container => format!("On the host, install {which}, then restart it."),
        Os::Linux => format!("Install {which} with your distribution's driver tool or packages, then restart."),
    };
    how + &lost
        .map(|gpu| format!(" You would lose the {}: no driver supports it together with the newer card.", gpu.name))
        .unwrap_or_default()
}
