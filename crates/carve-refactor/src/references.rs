//! References by identifier. Scopes and imports are not followed, so no site is certain.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use carve_syntax::{Document, Language, Node, Sightings, Token};
use carve_workspace::{Located, Result, View, WorkspacePath};

/// A named node, or a file.
#[derive(Debug, Clone)]
pub struct Mention {
    pub id: String,
    pub kind: &'static str,
    pub signature: String,
}

/// A node that uses a name, and where.
#[derive(Debug, Clone)]
pub struct User {
    pub node: Mention,
    pub file: WorkspacePath,
    pub sites: Vec<Site>,
}

#[derive(Debug, Clone)]
pub struct Site {
    /// From 1.
    pub line: usize,
    pub text: String,
    pub certain: bool,
}

impl Mention {
    fn of(node: Node) -> Self {
        Self {
            id: node.id(),
            kind: node.kind(),
            signature: node.signature(),
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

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

/// The nodes that use the name of `target`, by path and then by line.
pub fn references_to(view: &View, target: &Located) -> Result<Vec<User>> {
    let (node, path) = (target.node(), dotted_path(target));
    let Some(&name) = path
        .last()
        .filter(|name| !name.is_empty() && (node.name().is_some() || node.parent().is_none()))
    else {
        return Ok(Vec::new());
    };
    let least_steps = 1 + node.ancestors().filter_map(Node::name).count().max(1);
    let is_dotted_path = |string: &str| {
        let steps: Vec<_> = string
            .trim_matches(['"', '\'', '`'])
            .split(['.', ':'])
            .collect();
        steps.len() >= least_steps && path.ends_with(&steps)
    };
    let is_site = |document: &Document, range: &Range<usize>| match document.token(range.clone()) {
        Token::Identifier(language) => {
            let around = document.node_around(range.clone());
            // The `a` of `{ a }` names a member, and uses a variable too.
            let defines_it = around.name_range().as_ref() == Some(range)
                && around.kind() != "shorthand_property_identifier";
            language == node.language() && !defines_it
        }
        Token::QuotedAnnotation => true,
        Token::String(string) => is_dotted_path(&document.text()[string]),
        Token::Other => false,
    };

    let entries = view.entries_of(&view.root())?;
    let code = entries
        .iter()
        .filter(|entry| view.workspace.language(&entry.path).has_nodes());
    let wanted = |language: &Language, text: &str| {
        let is_related = language == node.language() || language.embeds();
        whole_words(text, name).any(|range| is_related || text[..range.start].ends_with(['.', ':']))
    };
    let by_file = view.scan(code, wanted, |file, document| {
        let mut users: Vec<(Node, Vec<Site>)> = Vec::new();
        let mut places = HashMap::new();
        for range in whole_words(document.text(), name).filter(|range| is_site(document, range)) {
            let user = document.node_around(range.clone()).named_ancestor();
            let site = Site {
                line: document.point(range.start).row + 1,
                text: document.excerpt(range.start),
                certain: false,
            };
            let place = *places
                .entry((user.range(), user.kind()))
                .or_insert_with(|| {
                    users.push((user, Vec::new()));
                    users.len() - 1
                });
            let sites = &mut users[place].1;
            if sites.last().is_none_or(|last| last.line != site.line) {
                sites.push(site);
            }
        }
        Vec::from_iter(users.into_iter().map(|(user, sites)| User {
            node: Mention::of(user),
            file: file.clone(),
            sites,
        }))
    })?;
    Ok(by_file.concat())
}

/// The definitions whose names `target` uses: any in its own file, and top-level ones in others.
pub fn references_from(view: &View, target: &Located) -> Result<Vec<Mention>> {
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
        entry.path != target.path && view.workspace.language(&entry.path) == node.language()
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

fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let found = memchr::memmem::find_iter(text.as_bytes(), word.as_bytes())
        .map(move |at| at..at + word.len());
    found.filter(|range| {
        !text[..range.start].ends_with(is_word) && !text[range.end..].starts_with(is_word)
    })
}
