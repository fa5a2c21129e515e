//! The path of every command that changes something: plan, show, ask, apply, verify.

use cuda_setup_core::{
    self as core, EntryState, Error, Host, Outcome, Plan, Planner, Request, Result, Source, Subject, Verification,
};
use serde_json::json;

use super::args::Consent;
use super::console::{self, Console};
use super::{job, text};

/// What the flags have allowed.
#[derive(Debug, Clone, Copy)]
pub struct Permission {
    pub plan: bool,
    pub licenses: bool,
}

impl Permission {
    pub fn asked(consent: Consent) -> Self {
        Self { plan: consent.yes, licenses: false }
    }

    /// For a command that says exactly what it wants, so that a script needs no flag.
    pub fn implied(consent: Consent) -> Self {
        Self { plan: consent.yes || !console::can_ask(), licenses: false }
    }

    fn obtain(self, plan: &Plan) -> Result<()> {
        let questions = [
            (self.licenses || plan.licenses.is_empty(), "--accept-licenses", "Do you accept NVIDIA's licences above?"),
            (self.plan, "--yes", "Go ahead?"),
        ];
        let mut open = questions.into_iter().filter(|(settled, ..)| !settled);
        if console::can_ask() {
            return open.try_for_each(|(.., question)| console::confirm(question));
        }
        match open.map(|(_, flag, _)| flag).collect::<Vec<_>>().join(" and ") {
            flags if flags.is_empty() => Ok(()),
            flags => Err(Error::bad_input(
                "There is no terminal to ask on, so nothing was changed",
                format!("If you agree to the plan, pass {flags}."),
            )),
        }
    }
}

pub struct Change<'a> {
    pub host: &'a Host,
    pub console: Console,
    pub source: Source,
    pub permission: Permission,
}

impl Change<'_> {
    /// Whether it ended well.
    pub fn run(&self, request: &Request) -> Result<bool> {
        if !matches!(request, Request::Undo(_))
            && let Some(entry) = core::history(self.host)?.iter().find(|entry| entry.state == EntryState::Interrupted)
        {
            self.console.say("An earlier change was interrupted. It is rolled back first.\n\n");
            let (_, outcome) = self.carry_out(&Request::Undo(Some(entry.id)))?;
            self.console.say(&format!("{}\n", text::notes(&outcome.unwrap_or_default())));
        }
        let (plan, outcome) = self.carry_out(request)?;
        let mut data = json!(plan);
        data["changed"] = outcome.is_some().into();
        if !plan.is_workable() {
            self.console.report(data, "");
            return Ok(false);
        }
        // Even with nothing to do: someone who installs again suspects that it is broken.
        let verification = Subject::after(&plan)
            .map(|subject| job::run(|progress| core::verify(self.host, &subject, progress)))
            .transpose()?;
        let text = text::outcome(&plan, outcome.as_ref(), verification.as_ref());
        let outcome = outcome.unwrap_or_default();
        (data["entry"], data["notes"]) = (json!(outcome.entry), json!(outcome.notes));
        data["checks"] = json!(verification.as_ref().map_or(&[][..], |verification| &verification.checks));
        self.console.report(data, &text);
        Ok(verification.as_ref().is_none_or(Verification::is_sound_without_gpu))
    }

    /// There is no outcome if the plan is refused or changes nothing.
    fn carry_out(&self, request: &Request) -> Result<(Plan, Option<Outcome>)> {
        let machine = if request.depends_on_gpu() { core::probe(self.host) } else { core::probe_installed(self.host) };
        let plan = job::run(|progress| Planner::new(self.host).plan(&machine, request, &self.source, progress))?;
        if let Some(obstacle) = plan.obstacle().filter(|_| plan.is_workable()) {
            return Err(obstacle);
        }
        self.console.say(&text::plan(&plan));
        if plan.changes_nothing() {
            return Ok((plan, None));
        }
        self.permission.obtain(&plan)?;
        let outcome = job::run(|progress| core::apply(self.host, &plan, progress))?;
        Ok((plan, Some(outcome)))
    }
}
