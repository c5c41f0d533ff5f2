//! Which occurrences a rename changes, and to what.

use std::collections::BTreeMap;

use carve_workspace::Result;

use super::Renamed;
use crate::facts::{Form, Span};
use crate::project::FileId;
use crate::references::{Hit, hits_in};
use crate::usage::{self, Kin, Occurrence, Reach, Usage};

pub(super) struct Sites<'u> {
    usage: &'u Usage<'u>,
    /// Its family is all that must take the new name together.
    pub kin: Kin,
    pub certain: Vec<&'u Occurrence>,
    pub uncertain: Vec<&'u Occurrence>,
}

impl<'u> Sites<'u> {
    pub fn of(usage: &'u Usage) -> Result<Self> {
        // One name cannot be renamed for only some of the things that it may stand for.
        let shared = Vec::from_iter(usage.occurrences.iter().map(|it| {
            let spelled = it.resolution.referents.iter().filter(|it| !it.is_aliased);
            Vec::from_iter(spelled.map(|it| it.symbol))
        }));
        let mut kin = usage.kin(&usage.symbols, Reach::Everywhere)?;
        loop {
            let known = kin.family.len();
            usage::spread(&mut kin.family, &shared);
            if kin.family.len() == known {
                break;
            }
            kin = usage.kin(&kin.family, Reach::Everywhere)?;
        }
        let (mut certain, mut uncertain) = (Vec::new(), Vec::new());
        for it in &usage.occurrences {
            let is_own = it.spells_any_of(&kin.family);
            if is_own && it.is_firm(usage.project) {
                certain.push(it);
            } else if is_own || it.spells_any_of(&kin.lookalikes) || usage.might_be(it, &kin.family)
            {
                uncertain.push(it);
            }
        }
        Ok(Self {
            usage,
            kin,
            certain,
            uncertain,
        })
    }

    pub fn uncertain_hits(&self) -> Result<Vec<Hit>> {
        let places = self
            .uncertain
            .iter()
            .map(|it| (it.file, it.used.span, false));
        hits_in(self.usage.project, places.collect())
    }

    pub fn chosen(&self, includes_uncertain: bool) -> impl Iterator<Item = &'u Occurrence> {
        let uncertain = self.uncertain.iter().filter(move |_| includes_uncertain);
        self.certain.iter().chain(uncertain).copied()
    }

    pub fn renamed(&self, new: &str, includes_uncertain: bool) -> Result<Vec<Renamed>> {
        let (project, old) = (self.usage.project, &self.usage.name);
        // `{ a }` is two uses in one place, and stays short only if both change.
        let mut forms: BTreeMap<(FileId, Span), Form> = BTreeMap::new();
        for it in self.chosen(includes_uncertain) {
            let form = forms.entry((it.file, it.used.span)).or_insert(it.used.form);
            if *form != it.used.form {
                *form = Form::Plain;
            }
        }
        let places = forms.keys().map(|&(file, span)| (file, span, true));
        let hits = hits_in(project, places.collect())?.into_iter();
        Ok(Vec::from_iter(hits.map(|mut hit| {
            let file = project.file_at(hit.file.path.as_str());
            let text = match file.and_then(|file| forms.get(&(file, hit.range.clone().into()))) {
                Some(Form::ShorthandKey) => format!("{new}: {old}"),
                Some(&Form::ShorthandKeyAfter(keywords)) => {
                    hit.range.start -= usize::from(keywords);
                    format!("{new}: {}", &hit.file.document.text()[hit.range.clone()])
                }
                Some(Form::ShorthandValue) => format!("{old}: {new}"),
                _ => new.to_owned(),
            };
            (hit, text)
        })))
    }
}
