//! The CUDA versions on one axis, with what the cards and the driver make of each.

use super::fit;
use crate::catalog;
use crate::machine::Machine;
use crate::version::{CudaSeries, CudaVersion};

/// What the driver makes of a CUDA series.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DriverFit {
    /// It is at or below the driver's ceiling, or there is no ceiling.
    Supported,
    /// It is above the ceiling, but runs with caveats since the major version is the same.
    SameMajor,
    /// It does not run.
    TooOld,
}

/// One CUDA series on the axis.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct AxisPoint {
    /// The series.
    pub series: CudaSeries,
    /// Whether it supports every card.
    pub cards: bool,
    /// What the driver makes of it.
    pub driver: DriverFit,
    /// Whether it is installed.
    pub installed: bool,
    /// Its releases, newest first.
    pub releases: Vec<CudaVersion>,
}

/// Every CUDA series, oldest first.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// The series.
    pub points: Vec<AxisPoint>,
    /// Whether any card's capability is known.
    pub knows_cards: bool,
    /// The driver's ceiling, if there is a driver.
    pub ceiling: Option<CudaSeries>,
}

/// The picture behind the pick.
pub fn axis(machine: &Machine) -> Axis {
    let point = |series: CudaSeries| {
        let releases =
            catalog::releases().iter().rev().filter(|release| release.version.series == series && !release.preview);
        AxisPoint {
            series,
            cards: fit::served(machine, series).count() == fit::cards(machine).count(),
            driver: fit::driver_fit(machine, series),
            installed: machine.toolkits.iter().any(|toolkit| toolkit.version.series == series),
            releases: releases.map(|release| release.version).collect(),
        }
    };
    Axis {
        points: catalog::series().iter().map(|info| point(info.series)).collect(),
        knows_cards: fit::cards(machine).next().is_some(),
        ceiling: machine.driver_ceiling(),
    }
}
