//! References by spelling alone, for what the resolver does not read. None is certain.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use carve_syntax::{Document, Language, Node, Sightings, Token};
use carve_workspace::{Entry, Located, Result, View, Words, WorkspacePath};

use super::{Hit, Mention};
use crate::project::Project;
use crate::words::{Word, is_word};

/// The steps of the path by which code would reach a node: `pkg`, `mod`, `Class`, `method`.
fn dotted_path(target: &Located) -> Vec<&str> {
    let mut path: Vec<_> = target.path.names().collect();
    let stem = path
        .pop()
        .map(|file| file.rsplit_once('.').map_or(file, |(stem, _)| stem));
    path.extend(stem.filter(|stem| !matches!(*stem, "__init__" | "index")));
    let names: Vec<_> = target.node().ancestors().filter_map(Node::name).collect();
    path.extend(names.into_iter().rev().flat_map(|name| name.split('.')));
    path
}

/// How a node may be written.
pub(crate) struct Wanted<'t> {
    language: &'static Language,
    name: Word<'t>,
    path: Vec<&'t str>,
    /// How much of `path` a string must hold: the module, and all of the node's own names.
    least_steps: usize,
}

impl<'t> Wanted<'t> {
    /// `None` if it has no name.
    pub fn of(target: &'t Located) -> Option<Self> {
        let (node, path) = (target.node(), dotted_path(target));
        let name = *path.last().filter(|name| !name.is_empty())?;
        (node.name().is_some() || node.parent().is_none()).then(|| Self {
            language: node.language(),
            name: Word::new(name),
            least_steps: 1 + node.ancestors().filter_map(Node::name).count().max(1),
            path,
        })
    }

    /// Its identifiers in its own language, and its dotted path in any.
    pub fn anywhere(&self, view: &View) -> Result<Vec<Hit>> {
        self.among(view, &view.entries_of(&view.root())?, |_| true)
    }

    /// What the resolver does not see: strings, other languages, and code that does not parse.
    pub fn beside(&self, project: &Project) -> Result<Vec<Hit>> {
        let is_other = |it: &Entry| project.file_at(it.path.as_str()).is_none();
        let mut hits = self.among(project.view, &project.entries, is_other)?;
        let files = project.mentioning(self.spelling());
        let unread = project.view.each(&files, |&file| {
            let (text, facts) = (project.text(file), project.facts(file));
            let is_unread = |range: &Range<usize>| {
                (facts.is_partial || self.ends_dotted_path(text, range))
                    && !facts.uses.iter().any(|it| it.span.range() == *range)
            };
            let ranges: Vec<_> = self.name.places(text).filter(is_unread).collect();
            let document = (!ranges.is_empty()).then(|| project.document(file))??;
            let language = facts.is_partial.then(|| document.language());
            Some(self.hits(project.path(file), &document, ranges, language))
        })?;
        hits.extend(unread.into_iter().flatten().flatten());
        Ok(hits)
    }

    fn spelling(&self) -> &str {
        self.path[self.path.len() - 1]
    }

    fn among(
        &self,
        view: &View,
        entries: &[Entry],
        is_wanted: impl Fn(&Entry) -> bool + Sync,
    ) -> Result<Vec<Hit>> {
        let words = Words::of_names([self.spelling()], false);
        let code = view.code_among(entries, |it| words.may_be_in(it) && is_wanted(it));
        let wanted = |language: &Language, text: &str| {
            let is_related = language == self.language || language.embeds();
            (self.name.places(text)).any(|range| is_related || self.ends_dotted_path(text, &range))
        };
        let by_file = view.scan(code, wanted, |path, document| {
            let ranges = self.name.places(document.text()).collect();
            self.hits(path, document, ranges, Some(self.language))
        })?;
        Ok(by_file.concat())
    }

    fn ends_dotted_path(&self, text: &str, name: &Range<usize>) -> bool {
        let before = text[..name.start].strip_suffix(['.', ':']);
        let step = self.path.iter().nth_back(1);
        before
            .zip(step)
            .is_some_and(|(before, step)| before.ends_with(step))
    }

    /// Those of `ranges` that end its dotted path in a string, or are identifiers of `language`.
    fn hits(
        &self,
        path: &WorkspacePath,
        document: &Arc<Document>,
        ranges: Vec<Range<usize>>,
        language: Option<&Language>,
    ) -> Vec<Hit> {
        let is_site = |range: &Range<usize>| match document.token(range.clone()) {
            Token::Identifier(own) => {
                let around = document.node_around(range.clone());
                // The `a` of `{ a }` names a member, and uses a variable too.
                let defines_it = around.name_range().as_ref() == Some(range)
                    && around.kind() != "shorthand_property_identifier";
                Some(own) == language && !defines_it
            }
            Token::QuotedAnnotation => language.is_some(),
            // The path may go on, to a member.
            Token::String(string) => {
                let path =
                    document.text()[string.start..range.end].trim_start_matches(['"', '\'', '`']);
                let is_spaced = (document.text().get(range.end..string.end))
                    .is_none_or(|it| it.contains(char::is_whitespace));
                let steps: Vec<_> = path.split(['.', ':']).collect();
                steps.len() >= self.least_steps && self.path.ends_with(&steps) && !is_spaced
            }
            Token::Other => false,
        };
        Vec::from_iter(ranges.into_iter().filter(is_site).map(|range| Hit {
            file: Located::file(path, document),
            range,
            is_certain: false,
        }))
    }
}

/// The definitions whose names `target` uses: any in its own file, and top-level ones in others.
pub(super) fn definitions_used(view: &View, target: &Located) -> Result<Vec<Mention>> {
    let (node, document) = (target.node(), &target.document);
    let own_names: HashSet<_> = node
        .descendants()
        .chain([node])
        .filter_map(Node::name_range)
        .collect();
    let used = node
        .identifiers()
        .into_iter()
        .filter(|range| !own_names.contains(range));
    let mut names: HashSet<&str> = used
        .filter_map(|range| document.text().get(range))
        .collect();
    let is_used = |names: &HashSet<&str>, other: &Node| {
        other.language() == node.language() && other.name().is_some_and(|name| names.contains(name))
    };

    let nearby: Vec<_> = document
        .root()
        .descendants()
        .filter(|other| is_used(&names, other) && !node.contains(*other))
        .collect();
    let mut found: Vec<_> = nearby.into_iter().map(Mention::of).collect();
    for own in document.root().members().filter_map(Node::name) {
        names.remove(own);
    }
    if names.is_empty() {
        return Ok(found);
    }
    let entries = view.entries_of(&view.root())?;
    let others = entries.iter().filter(|entry| {
        entry.path != target.path && view.workspace.language_of(entry) == node.language()
    });
    let wanted = |language: &Language, text: &str| {
        let unindented = text.lines().filter(|line| !line.starts_with([' ', '\t']));
        let words = unindented
            .flat_map(|line| line.split(|c| !is_word(c) && c != '$'))
            .filter(|word| names.contains(word));
        let offsets = &mut words.map(|word| word.as_ptr() as usize - text.as_ptr() as usize);
        language.may_define(
            text,
            Sightings {
                offsets,
                is_wanted: &|name| names.contains(name),
            },
        )
    };
    let elsewhere = view.scan(others, wanted, |_, document| {
        Vec::from_iter(
            document
                .root()
                .members()
                .filter(|other| is_used(&names, other))
                .map(Mention::of),
        )
    })?;
    found.extend(elsewhere.concat());
    Ok(found)
}
