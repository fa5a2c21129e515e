//! Finds wheels on the package indexes of one environment, and gets their files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::links::{WheelLink, package_of};
use super::publishers::{Listing, Publishers, nearest_builds};
use super::sites::Sites;
use crate::action::download::Page;
use crate::catalog::addon_source_at;
use crate::model::{
    Error, ErrorKind, Location, MakersIndex, PYTORCH_INDEX, PackageName, Pin, RemoteFile, Result, Source, SourceShape,
};
use crate::probe::index_settings::IndexSettings;
use crate::sys::parallel;
use crate::sys::progress::Task;

/// A package that has a small page on every mirror of PyPI.
const COMMON_PACKAGE: &str = "pip";

pub(super) struct Indexes {
    pub sites: Sites,
    /// The same indexes, with the spare mirror as the main one.
    pub spare: Option<Box<Indexes>>,
    torch: Option<Location>,
    publishers: Publishers,
    /// The one that the user has named, which may be flat.
    named: Option<Location>,
    answers: OnceLock<Vec<(Location, Result<Page<()>>)>>,
}

/// The places that uv is to look in.
#[derive(Default)]
pub(super) struct Places {
    /// Those with a page for each package, the main one first.
    pub simple: Vec<Location>,
    /// Those that list all their wheels on one page.
    pub flat: Vec<Location>,
}

/// Turns a failure into nothing, for what a repair can do without. A cancel stays an error.
pub(super) fn or_nothing<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Cancelled => {
            tracing::debug!(error = error.in_english(), "going on without it");
            Ok(None)
        }
        result => result,
    }
}

impl Indexes {
    pub fn new(settings: IndexSettings, source: &Source) -> Result<Self> {
        let addon_mirrors = source.addon_mirrors.iter().map(|mirror| &mirror.location);
        let others: Vec<_> = source.torch_index.iter().chain(addon_mirrors).collect();
        for location in settings.main.iter().chain(others.iter().copied()) {
            settings.check_is_safe(location)?;
        }
        let mut spare = None;
        if settings.spare.is_some() {
            let with_spare = IndexSettings { main: settings.spare.clone(), spare: None, ..settings.clone() };
            spare = Some(Box::new(Self::new(with_spare, source)?));
        }
        Ok(Self {
            sites: Sites::new(settings, &others),
            spare,
            torch: source.torch_index.clone(),
            publishers: Publishers::new(source),
            named: source.index.clone(),
            answers: OnceLock::new(),
        })
    }

    pub fn settings(&self) -> &IndexSettings {
        &self.sites.settings
    }

    fn is_main(&self, location: &Location) -> bool {
        self.settings().main.as_ref() == Some(location)
    }

    fn all(&self) -> Vec<&Location> {
        self.settings().indexes().chain(&self.settings().links).collect()
    }

    /// The pages on which a place may list a package's wheels.
    fn pages_of(&self, place: &Location, package: &str) -> Vec<Location> {
        if self.settings().links.contains(place) {
            vec![place.clone()]
        } else if self.named.as_ref() == Some(place) {
            vec![place.below(package), place.below("")]
        } else {
            vec![place.below(package)]
        }
    }

    /// Whether a place answers at all.
    fn ask(&self, place: &Location, task: &Task) -> Result<Page<()>> {
        let page = if self.settings().links.contains(place) {
            self.sites.wheels_on(place, task)?
        } else {
            match self.sites.wheels_on(&place.below(COMMON_PACKAGE), task)? {
                // PyTorch's index answers so for each package that it lacks.
                Page::Forbidden(_) => self.sites.wheels_on(&place.below(""), task)?,
                page => page,
            }
        };
        Ok(match page {
            Page::Found(_) => Page::Found(()),
            Page::Absent => Page::Absent,
            Page::Forbidden(error) => Page::Forbidden(error),
            Page::Unauthorized(error) => Page::Unauthorized(error),
        })
    }

    /// Each place is asked once, and all at the same time, since a dead one takes long.
    fn answers(&self, task: &Task) -> &[(Location, Result<Page<()>>)] {
        self.answers.get_or_init(|| {
            let places = self.all();
            parallel::map(&places, places.len(), |place| ((*place).clone(), self.ask(place, task)))
        })
    }

    /// pip goes on without a place that does not answer, and uv does not, so such a place is left out.
    fn usable(&self, task: &Task) -> Vec<&Location> {
        let settings = self.settings();
        if settings.extra.is_empty() && settings.links.is_empty() {
            return self.all();
        }
        let mut usable = Vec::new();
        for (place, answer) in self.answers(task) {
            let is_usable = if settings.links.contains(place) {
                matches!(answer, Ok(Page::Found(())))
            } else {
                // Without its earlier indexes, a later one could serve a stranger's package under a private name.
                answer.is_ok() || settings.is_ordered
            };
            if is_usable {
                usable.push(place);
            } else {
                tracing::debug!(%place, "skipping an index that does not answer");
            }
        }
        usable
    }

    /// `package` is one that the indexes should have.
    pub fn places(&self, package: &str, task: &Task) -> Result<Places> {
        let mut places = Places::default();
        for place in self.usable(task) {
            self.settings().check_is_safe(place)?;
            if self.settings().links.contains(place) || self.is_flat(place, package, task)? {
                places.flat.push(place.clone());
            } else {
                places.simple.push(place.clone());
            }
        }
        Ok(places)
    }

    /// Whether the index that the user has named lists its wheels on one page, instead of one for each package.
    fn is_flat(&self, index: &Location, package: &str, task: &Task) -> Result<bool> {
        if self.named.as_ref() != Some(index) {
            return Ok(false);
        }
        if matches!(self.sites.wheels_on(&index.below(package), task)?, Page::Found(_)) {
            return Ok(false);
        }
        Ok(matches!(self.sites.wheels_on(&index.below(""), task)?, Page::Found(wheels) if !wheels.is_empty()))
    }

    /// Fails if a package may only seem to be missing: the main index is out of reach, or a login is wrong.
    pub fn check_they_answer(&self, task: &Task) -> Result<()> {
        for (place, answer) in self.answers(task) {
            match answer {
                Ok(Page::Unauthorized(error)) => return Err(error.clone()),
                Ok(Page::Forbidden(error)) | Err(error) if self.is_main(place) => return Err(error.clone()),
                _ => {}
            }
        }
        Ok(())
    }

    /// The wheels of a pin's package, in all versions, wherever the resolver looks for them.
    pub fn wheels_of(&self, pin: &Pin, task: &Task) -> Result<Vec<WheelLink>> {
        if let Some(index) = &pin.index {
            return self.wheels_at(index, &pin.name, task);
        }
        let mut wheels = Vec::new();
        for place in self.usable(task) {
            let found = self.sites.first_with(&self.pages_of(place, &pin.name), |link| link.is_of(&pin.name), task);
            wheels.extend(or_nothing(found.map(Some))?.unwrap_or_default());
        }
        Ok(wheels)
    }

    fn wheels_at(&self, index: &MakersIndex, package: &PackageName, task: &Task) -> Result<Vec<WheelLink>> {
        let (shape, address) = match index {
            MakersIndex::Pytorch(tag) => {
                let pages = self.torch_pages(tag, package);
                return self.sites.first_with(&pages, |link| link.is_of(package) && is_build_of(tag, link), task);
            }
            MakersIndex::Addon(index) => {
                let listing = Listing { source: index.source, shape: index.source.shape, path: &index.path(), package };
                return Ok(nearest_builds(index, self.publishers.wheels(&self.sites, listing, task)?));
            }
            MakersIndex::Simple(address) => (SourceShape::Index, address),
            MakersIndex::Flat(address) => (SourceShape::Links, address),
        };
        let (source, path) = addon_source_at(address).expect("the catalog's tables agree");
        self.publishers.wheels(&self.sites, Listing { source, shape, path, package }, task)
    }

    /// A mirror of PyTorch's index may be simple or flat, and people name its top or the folder of one build.
    /// An index's own top comes last: if that answers, a 403 for the package means that it is absent.
    fn torch_pages(&self, tag: &str, package: &str) -> Vec<Location> {
        let Some(top) = &self.torch else {
            let build = site(PYTORCH_INDEX).below(tag);
            return vec![build.below(package), build];
        };
        vec![top.below(tag).below(package), top.below(tag), top.below(package), top.below("")]
    }

    /// PyTorch's own wheels, in every build.
    pub fn all_torch_wheels(&self, task: &Task) -> Result<Vec<WheelLink>> {
        let top = self.torch.clone().unwrap_or_else(|| site(PYTORCH_INDEX));
        let torch = PackageName::literal("torch");
        self.sites.first_with(&[top.below(&torch), top.below("")], |link| link.is_of(&torch), task)
    }

    /// Where one certain wheel is. If no place has it, a failure of the main index is the reason.
    pub fn find(&self, file: &RemoteFile, task: &Task) -> Result<Option<Location>> {
        let Some(package) = package_of(file.name()) else { return Ok(None) };
        let mut failure: Option<Error> = None;
        for place in self.all().into_iter().chain(&self.settings().spare) {
            let found =
                self.sites.first_with(&self.pages_of(place, &package), |link| link.file_name() == file.name(), task);
            if self.is_main(place) {
                failure = found.as_ref().err().cloned();
            }
            if let Some(link) = or_nothing(found.map(|mut links| links.pop()))? {
                return Ok(Some(Location::of_url(link.url)));
            }
        }
        failure.map_or(Ok(None), Err)
    }

    /// The spare mirror stands in for a main one that lists a file and then refuses it.
    pub fn fetch(&self, location: &Location, file: &RemoteFile, cache: &Path, task: &Task) -> Result<PathBuf> {
        let fetched = self.sites.fetcher(location)?.fetch(file, cache, task);
        fetched.or_else(|error| self.fetch_after(error, location, file, cache, task))
    }

    /// From the spare mirror, if that can mend the error of a first try.
    pub fn fetch_after(
        &self,
        error: Error,
        location: &Location,
        file: &RemoteFile,
        cache: &Path,
        task: &Task,
    ) -> Result<PathBuf> {
        let is_from_main = self.settings().main.as_ref().is_some_and(|main| main.site_name() == location.site_name());
        if let Some(spare) = &self.spare
            && is_from_main
            && file.has_hash()
            && error.kind() != ErrorKind::Cancelled
            && let Some(other) = or_nothing(spare.find(file, task))?
        {
            tracing::debug!(error = error.in_english(), "trying the spare mirror");
            return spare.fetch(&other, file, cache, task);
        }
        Err(error)
    }

    /// The file with its size filled in, if the server tells. Some refuse the question, and serve the file.
    pub fn sized(&self, location: &Location, file: RemoteFile, task: &Task) -> Result<RemoteFile> {
        if file.size.is_some() {
            return Ok(file);
        }
        let answer = self.sites.fetcher(location)?.look_up(file.clone(), task);
        Ok(or_nothing(answer)?.unwrap_or(file))
    }
}

fn site(url: &str) -> Location {
    Location::Web(url.parse().expect("the catalog's addresses are valid"))
}

/// A flat mirror of PyTorch's index may have several builds on one page.
fn is_build_of(tag: &str, link: &WheelLink) -> bool {
    let name = link.file_name();
    let version = name.split('-').nth(1).unwrap_or_default();
    version.split_once('+').is_none_or(|(_, build)| build == tag)
}
