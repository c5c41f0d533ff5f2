//! The part of a plan that makes, moves and removes files and folders.

use carve_syntax::{Document, EditError, Language, Source};

use super::Planner;
use crate::change::Step;
use crate::error::{Error, Result};
use crate::lookup::Target;
use crate::path::WorkspacePath;
use crate::sidecar::Touch;
use crate::view::View;

impl Planner<'_, '_> {
    pub(super) fn step(&mut self, step: Step) {
        let is_folder = |path| self.view.workspace.root.absolute(path).is_dir();
        let touch = match &step {
            Step::CreateFile { path, .. } => Some((path, "create_file")),
            Step::Remove { path } if !is_folder(path) => Some((path, "delete")),
            Step::Rename { from, to, .. } if !is_folder(from) => Some((to, "move")),
            _ => None,
        };
        let done = &mut self.results[self.operation];
        done.touches.extend(touch.map(|(path, operation)| Touch {
            path: path.clone(),
            operation,
            node: String::new(),
        }));
        (done.outcome.id, done.made) = (
            step.makes().map(WorkspacePath::to_string),
            step.makes().cloned(),
        );
        self.steps.push((self.operation, step));
    }

    pub(super) fn create(
        &mut self,
        folder: &str,
        name: &str,
        content: &str,
        language: Option<&'static Language>,
    ) -> Result<()> {
        let path = self.view.new_path(folder, name, "parent_id")?;
        if name.ends_with('/') {
            if !content.is_empty() {
                return Err(Error::invalid(
                    "snippet",
                    format!("{name} ends with `/`, so it is a folder, which takes no snippet."),
                ));
            }
            self.step(Step::CreateFolder { path });
            return Ok(());
        }
        self.view.workspace.root.replaceable(&path)?;
        let refuse = |cause| Error::Edit {
            path: path.to_string(),
            cause,
        };
        let language = language.unwrap_or_else(|| {
            self.view
                .workspace
                .settings
                .languages
                .of_file(path.as_str(), content)
        });
        let document = Document::parse_as(language, path.as_str(), Source::new(content))
            .map_err(|limit| refuse(limit.into()))?;
        match document.syntax_errors() {
            _ if content.contains('\0') => return Err(refuse(EditError::Nul)),
            errors if !errors.is_empty() && !content.is_empty() => {
                return Err(refuse(EditError::Syntax(errors)));
            }
            _ => self.results[self.operation].language = Some(language),
        }
        self.step(Step::CreateFile {
            path,
            bytes: content.into(),
            like: None,
        });
        Ok(())
    }
}

impl View<'_> {
    pub(super) fn new_path(
        &self,
        folder: &str,
        name: &str,
        parameter: &'static str,
    ) -> Result<WorkspacePath> {
        let folder = match self.resolve(folder)? {
            Target::Folder(folder) => folder,
            other => {
                return Err(Error::invalid(
                    parameter,
                    format!(
                        "{} is not a folder, so it cannot hold a file. Give a folder, such as `.`.",
                        other.id()
                    ),
                ));
            }
        };
        let path = self.workspace.root.parse(&folder, name)?;
        match path == folder || name.contains("::") || name.contains(char::is_control) {
            true => Err(Error::invalid(
                "file_name",
                format!(
                    "{name:?} cannot name a file. Give a name or a path without `::` or control characters."
                ),
            )),
            false => Ok(path),
        }
    }

    /// Where a file or folder goes when it is moved into `parent`, perhaps with a new name.
    pub fn moved_path(
        &self,
        from: &WorkspacePath,
        parent: &str,
        name: Option<&str>,
    ) -> Result<WorkspacePath> {
        // A name that ends with `/` is a folder to move it into.
        let name = name.unwrap_or("");
        let own = if name.is_empty() || name.ends_with('/') {
            from.name()
        } else {
            ""
        };
        let to = self.new_path(parent, &format!("{name}{own}"), "dest_parent_id")?;
        if from.holds(&to) && *from != to && !from.is_root() {
            return Err(Error::invalid(
                "dest_parent_id",
                format!("Cannot move {from} into itself."),
            ));
        }
        Ok(to)
    }
}
