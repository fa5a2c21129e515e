//! What we have to tell the user about a machine or a plan.

use serde::Serialize;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// CUDA cannot work, or the plan cannot be applied.
    Error,
    /// It may get in the way.
    Warning,
    /// Worth knowing.
    Info,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The stable name of a kind of finding. `docs/findings.md` explains each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual explains each")]
pub enum FindingId {
    NoNvidiaGpu,
    DriverMissing,
    DriverNotLoaded,
    DriverLibraryMismatch,
    DriverTooOld,
    DriverUnresponsive,
    DriverNoPermission,
    NouveauInUse,
    GpuTooOld,
    GpuTooNew,
    GpuUnknown,
    GpuHidden,
    GpuHardwareFault,
    ContainerNoGpu,
    UnsupportedSystem,
    NewerThanCatalog,
    ToolkitMissing,
    ToolkitNotOnPath,
    ToolkitVersionMismatch,
    CudaLibraryMissing,
    FrameworkCpuBuild,
    FrameworkUnsupportedOs,
    FrameworkConflict,
    FrameworkUnverified,
    CudaHomeWrong,
    CudnnMissing,
    CudnnVersionMismatch,
    CudnnIncomplete,
    LibraryShadowed,
    ZlibMissing,
    VcRuntimeMissing,
    PathDamaged,
    StubLibraryLoaded,
    InstallerNeeded,
    ComponentMissing,
    SourceUnavailable,
    SourceUntrusted,
    ShellFileUnwritable,
    DiskFull,
    Interrupted,
    JournalDamaged,
}

impl std::fmt::Display for FindingId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// One thing that is wrong or worth knowing, with its fix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub id: FindingId,
    /// How much it matters.
    pub severity: Severity,
    /// What is the matter, in a sentence.
    pub summary: String,
    /// What shows it, a line each. It may be empty.
    pub evidence: String,
    /// What to do.
    pub fix: String,
}

impl Finding {
    pub(crate) fn new(severity: Severity, id: FindingId, summary: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { id, severity, summary: summary.into(), evidence: String::new(), fix: fix.into() }
    }

    pub(crate) fn error(id: FindingId, summary: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(Severity::Error, id, summary, fix)
    }

    pub(crate) fn warning(id: FindingId, summary: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(Severity::Warning, id, summary, fix)
    }

    pub(crate) fn info(id: FindingId, summary: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(Severity::Info, id, summary, fix)
    }

    pub(crate) fn with_evidence(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.evidence = lines.into_iter().collect::<Vec<_>>().join("\n");
        self
    }

    /// Turns an error into a warning.
    pub(crate) fn softened(mut self) -> Self {
        self.severity = self.severity.max(Severity::Warning);
        self
    }

    /// Whether it stops CUDA from working, or a plan from being applied.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
