//! Running the project's formatters on the files that a change wrote.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use carve_syntax::{Document, Node};

use crate::command::Template;
use crate::disk::{Kind, Op, Thing};
use crate::error::Error;
use crate::journal::Summary;
use crate::path::WorkspacePath;
use crate::plan::{Done, Plan};
use crate::view::decode;
use crate::writer::Writer;

const TIME_LIMIT: Duration = Duration::from_secs(30);

impl Writer<'_> {
    /// Folds what the formatters do into `plan`. Returns whether they changed anything.
    pub(crate) fn format(&self, entry: i64, plan: &mut Plan, warnings: &mut Vec<String>) -> bool {
        let workspace = self.view.workspace;
        let mut changed = false;
        for op in plan
            .change
            .ops
            .iter_mut()
            .filter(|_| workspace.settings.has_formatters())
        {
            let Op::Set {
                path,
                after: Some(written),
                ..
            } = op
            else {
                continue;
            };
            let parsed =
                decode(path, &written.bytes).and_then(|source| self.view.parse(path, source));
            let Some(edited) = parsed.ok().filter(|_| written.is(Kind::File)) else {
                continue;
            };
            let Some(command) = workspace.settings.formatter(edited.language()) else {
                continue;
            };
            if !workspace.settings.is_trusted() {
                warnings.push("Not formatted: carvesettings.toml came with the repository, and is not trusted yet. A person can run `carve trust`.".to_owned());
                break;
            }
            let marker = workspace
                .state
                .marker()
                .ok()
                .filter(|marker| fs::write(marker, entry.to_string()).is_ok());
            let result = self.run_formatter(command, path, &edited);
            marker
                .into_iter()
                .for_each(|marker| drop(fs::remove_file(marker)));
            match result {
                Ok(formatted) if formatted.source() == edited.source() => {}
                Ok(formatted) => {
                    written.bytes = formatted.source().encode();
                    workspace.shown.advance(path, &edited, &formatted);
                    plan.results
                        .iter_mut()
                        .for_each(|done| follow(done, &edited, &formatted));
                    changed = true;
                }
                Err(why) => {
                    let state = match self.put_back(path, written) {
                        Ok(None) => "stays as it was written".to_owned(),
                        Ok(Some(kept)) => format!(
                            "was put back as it was written (what the file held is in {})",
                            kept.display()
                        ),
                        Err(error) => format!("could not be put back ({error})"),
                    };
                    warnings.push(format!(
                        "The formatter failed on {path}, and the edit {state}: {why}"
                    ));
                }
            }
        }
        changed
    }

    fn run_formatter(
        &self,
        command: &Template,
        path: &WorkspacePath,
        edited: &Document,
    ) -> Result<Arc<Document>, String> {
        let root = &self.view.workspace.root;
        let file = root.absolute(path).display().to_string();
        let output = command
            .run(&|_| Some(&file), &root.folder, TIME_LIMIT, self.view.task)
            .map_err(|error| error.to_string())?;
        if output.code != 0 {
            let said = if output.stderr.trim().is_empty() {
                &output.stdout
            } else {
                &output.stderr
            }
            .trim();
            return Err(format!(
                "exit status {}. {}",
                output.code,
                &said[..said.floor_char_boundary(300)]
            ));
        }
        let formatted = self
            .view
            .read(path)
            .and_then(|bytes| self.view.parse(path, decode(path, &bytes)?))
            .map_err(|error| error.to_string())?;
        match is_damaged(&formatted, edited) {
            true => Err("it left the file empty or with a syntax error.".to_owned()),
            false => Ok(formatted),
        }
    }

    /// A formatter that fails may have written half a file. Returns where that is kept, since it
    /// cannot be told from what a person saved meanwhile.
    fn put_back(
        &self,
        path: &WorkspacePath,
        written: &Thing,
    ) -> Result<Option<std::path::PathBuf>, Error> {
        let workspace = self.view.workspace;
        let now = Thing::at(&workspace.root.absolute(path)).map_err(Error::io(path))?;
        if crate::disk::is_same(now.as_ref(), Some(written)) {
            return Ok(None);
        }
        let kept = now
            .as_ref()
            .map(|now| workspace.state.rescue(&now.bytes))
            .transpose()?;
        let mut ops = vec![Op::Set {
            path: path.clone(),
            before: now,
            after: Some(written.clone()),
        }];
        self.journal().abandon(self.transact(
            &Summary::default(),
            None,
            &mut ops,
            Vec::new(),
        )?)?;
        Ok(kept)
    }

    /// After a crash while the formatters of `entry` ran: puts back each file that they left damaged.
    pub(crate) fn mend_after_formatters(&self, entry: i64) -> Result<(), Error> {
        for op in self.journal().ops(entry)? {
            let Op::Set {
                path,
                after: Some(written),
                ..
            } = &op
            else {
                continue;
            };
            let parse = |bytes: &[u8]| self.view.parse(path, decode(path, bytes)?);
            if let (Ok(edited), Ok(now)) = (
                parse(&written.bytes),
                self.view.read(path).and_then(|bytes| parse(&bytes)),
            ) {
                let is_cut_short = edited.text().starts_with(now.text());
                if is_cut_short || is_damaged(&now, &edited) {
                    self.put_back(path, written)?;
                }
            }
        }
        Ok(())
    }
}

fn is_damaged(formatted: &Document, edited: &Document) -> bool {
    let is_blank = |document: &Document| document.text().trim().is_empty();
    is_blank(formatted) && !is_blank(edited)
        || !formatted.syntax_errors().is_empty() && edited.syntax_errors().is_empty()
}

/// A formatter may change the text that an ID comes from, but it keeps the order of the nodes.
fn follow(done: &mut Done, edited: &Document, formatted: &Document) {
    let inner = done
        .outcome
        .id
        .as_deref()
        .and_then(|id| id.strip_prefix(edited.path())?.strip_prefix("::"));
    let Some(node) = inner
        .filter(|inner| formatted.find(inner).is_err())
        .and_then(|inner| edited.find(inner).ok())
    else {
        return;
    };
    let scopes = node
        .ancestors()
        .skip(1)
        .find_map(|scope| Some((scope, formatted.node_like(scope)?)));
    let counterpart = scopes.map(|(old, new)| {
        let has_same_nodes = old
            .descendants()
            .map(Node::kind)
            .eq(new.descendants().map(Node::kind));
        old.descendants()
            .zip(new.descendants())
            .find(|(old, _)| has_same_nodes && *old == node)
            .map_or(new, |(_, new)| new)
    });
    done.outcome.id = counterpart.map(Node::id);
}
