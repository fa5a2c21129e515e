//! Plans a change of the user's environment.

use super::Draft;
use crate::action::{Action, SetEnvironment};
use crate::env::{EnvironmentPreview, Setting, check_folder_name};
use crate::error::Result;
use crate::finding::{Finding, FindingId as Id};
use crate::machine::Os;
use crate::text::list;

impl Draft<'_> {
    pub(super) fn set_environment(&mut self, setting: Setting) -> Result<()> {
        let (user, os, data_dir) = (&self.machine.environment, self.machine.os, self.data_dir()?);
        for folder in setting.roots().chain([data_dir.as_path()]) {
            check_folder_name(folder, os)?;
        }
        let preview = EnvironmentPreview::new(user, &setting, os);
        if !setting.is_empty() {
            self.plan.findings.extend(user.shell_files.iter().filter(|file| !file.writable && !file.has_line).map(
                |file| {
                    let summary = format!("{} cannot be written, so it is left as it is", file.path.display());
                    Finding::warning(
                        Id::ShellFileUnwritable,
                        summary,
                        format!("Add this line to it yourself: {}", file.line),
                    )
                },
            ));
        }
        if setting == user.setting && user.scripts_intact && preview.files.is_empty() {
            return Ok(());
        }
        let names = list(preview.variables.iter().map(|variable| &variable.name));
        let place = if os == Os::Windows {
            "your user's variables".into()
        } else {
            os.join(&data_dir, "env.sh").display().to_string()
        };
        if setting != user.setting || !user.scripts_intact {
            self.plan.step(match (setting.is_empty(), names.is_empty()) {
                (true, _) => format!("Stop setting {names} for new terminals"),
                (false, true) => format!("Write {place} again"),
                (false, false) => format!("Set {names} for new terminals, in {place}"),
            });
        }
        if !preview.files.is_empty() {
            let files = list(preview.files.iter().map(|file| file.path.display()));
            self.plan.step(if setting.is_empty() {
                format!("Take our line out of {files}")
            } else {
                format!("Add one line that reads it to {files}")
            });
        }
        let before = user.setting.clone();
        self.plan.actions.push(Action::SetEnvironment(SetEnvironment {
            data_dir,
            before,
            setting,
            lines: preview.files.clone(),
        }));
        self.plan.environment = preview;
        Ok(())
    }
}
