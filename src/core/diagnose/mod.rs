//! Turns a [`Machine`] into findings. It reads nothing else, so it serves any machine.

mod advice;
mod driver;
#[cfg(test)]
mod tests;
mod toolkits;
mod windows;

pub(crate) use advice::{driver_advice, is_dropped};
pub(crate) use driver::driver_findings;
pub(crate) use windows::{VC_RUNTIME, ZLIB, shadowed_by_machine, untidy_path, vc_runtime_missing, zlib_missing};

use crate::finding::{Finding, FindingId};
use crate::machine::Machine;

/// What is wrong with a machine or worth knowing. The root cause comes first, and what merely
/// follows from it is left out.
pub fn diagnose(machine: &Machine) -> Vec<Finding> {
    let mut findings = driver_findings(machine);
    if !findings.iter().any(Finding::is_error) {
        findings.extend(crate::plan::hardware_findings(machine));
    }
    let gpu_usable = !findings.iter().any(Finding::is_error);
    if !machine.is_described() {
        findings.extend(toolkits::findings(machine, gpu_usable));
    }
    findings.extend(windows::findings(machine));
    findings.extend(journal_finding(machine));
    findings.sort_by_key(|finding| finding.severity);
    findings
}

pub(crate) fn journal_finding(machine: &Machine) -> Option<Finding> {
    let damaged = machine
        .journal_fault
        .as_ref()
        .map(|(message, hint)| Finding::warning(FindingId::JournalDamaged, message, hint));
    damaged.or_else(|| {
        Some(Finding::warning(
            FindingId::Interrupted,
            format!("This was interrupted: {}", machine.interrupted.as_ref()?),
            "Run the same command again to finish it, or `cuda-setup undo` to roll it back.",
        ))
    })
}
