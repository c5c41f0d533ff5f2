//! An outline as bytes, for a cache that outlasts the process.
//!
//! Languages and containers are written as their places in this build's tables, so the bytes mean
//! something only to the build that wrote them.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Outline;
use super::clauses::AFTER_ELSE;
use super::members::UNDER_HEADING;
use crate::language::{Container, Language, PLAIN};

impl Outline {
    /// `None` if its language is not built in.
    pub fn pack(&self) -> Option<Vec<u8>> {
        postcard::to_vec(self).ok()
    }

    pub fn unpack(language: &Language, bytes: &[u8]) -> Option<Self> {
        let outline: Self = postcard::from_bytes_exact(bytes).ok()?;
        // A grammar from elsewhere may have the name of one that is built in.
        std::ptr::eq(outline.entries.first()?.language, language).then_some(outline)
    }
}

/// Every value of a type that an outline can point to.
pub(super) struct Table<T: 'static> {
    rows: Vec<&'static T>,
    places: HashMap<usize, u16, rustc_hash::FxBuildHasher>,
}

pub(super) trait Tabled: Sized + 'static {
    fn table() -> &'static Table<Self>;
}

impl<T> FromIterator<&'static T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = &'static T>>(rows: I) -> Self {
        let rows = Vec::from_iter(rows);
        let places = rows.iter().copied().map(address).zip(0..).collect();
        Self { rows, places }
    }
}

fn address<T>(row: &T) -> usize {
    std::ptr::from_ref(row).addr()
}

impl Tabled for Language {
    fn table() -> &'static Table<Self> {
        static ALL: LazyLock<Table<Language>> = LazyLock::new(|| Language::all().collect());
        &ALL
    }
}

impl Tabled for Container {
    fn table() -> &'static Table<Self> {
        static ALL: LazyLock<Table<Container>> = LazyLock::new(|| {
            let listed = Language::all().flat_map(|language| language.containers);
            let chained = listed.flat_map(|first| std::iter::successors(Some(first), |it| it.then));
            chained
                .chain([&PLAIN, &AFTER_ELSE, &UNDER_HEADING])
                .collect()
        });
        &ALL
    }
}

pub(super) fn serialize<T: Tabled, S: Serializer>(row: &&T, out: S) -> Result<S::Ok, S::Error> {
    let place = T::table().places.get(&address(*row));
    place
        .ok_or_else(|| S::Error::custom("it is not built in"))?
        .serialize(out)
}

pub(super) fn deserialize<'de, T: Tabled, D: Deserializer<'de>>(
    input: D,
) -> Result<&'static T, D::Error> {
    let row = T::table().rows.get(usize::from(u16::deserialize(input)?));
    row.copied()
        .ok_or_else(|| D::Error::custom("it is not built in"))
}
