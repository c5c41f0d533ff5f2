//! `carvesettings.toml`, read once at start.

mod languages;
mod trust;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use carve_syntax::{Language, Source};
pub(crate) use languages::Languages;
use serde::Deserialize;
use toml::Spanned;
use trust::Trust;

use crate::command::Template;
use crate::error::{Error, Result};
use crate::root::{SETTINGS_FILE, hidden_by, is_absent};

const TOOL_TIME_LIMIT: u64 = 60;

type Table = BTreeMap<Spanned<String>, String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    workspace: Option<Spanned<PathBuf>>,
    sidecars: Option<bool>,
    tool_timeout: Option<u64>,
    formatters: Table,
    tools: Table,
    apps: Table,
    language_map: Table,
    import_map: Table,
}

/// A settings file as it was read.
struct File {
    path: PathBuf,
    source: Source,
    written: Written,
}

impl File {
    fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(SETTINGS_FILE);
        let bytes = match path.metadata() {
            Err(error) if is_absent(&error) => return Ok(None),
            Ok(metadata) if !metadata.is_file() => {
                return Err(Error::Special(path.display().to_string()));
            }
            _ => std::fs::read(&path).map_err(Error::io(path.display()))?,
        };
        let source = Source::decode(&bytes).map_err(|cause| Error::NotText {
            path: path.display().to_string(),
            cause,
        })?;
        let mut file = Self {
            path,
            source,
            written: Written::default(),
        };
        file.written = toml::from_str(file.source.text())
            .map_err(|error| file.fault(error.span().unwrap_or_default().start, error.message()))?;
        Ok(Some(file))
    }

    /// The name of a tool or an app, if it is fit to be one.
    fn name(&self, key: &Spanned<String>, of: &str) -> Result<String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        let name = key.get_ref();
        if !(1..=60).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(self.fault(
                key.span().start,
                format!("{of}'s name has 1 to 60 letters, digits, `_` or `-`"),
            ));
        }
        Ok(name.clone())
    }

    fn fault(&self, offset: usize, message: impl ToString) -> Error {
        let line = 1 + self
            .source
            .text()
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        Error::Settings {
            path: self.path.display().to_string(),
            line,
            message: message.to_string(),
        }
    }
}

/// What the person who started the program chose.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// The folder or single file to serve.
    pub path: Option<PathBuf>,
    pub policy: crate::Policy,
    /// Whether calls will keep coming, so that it pays to watch the folder.
    pub is_lasting: bool,
}

pub struct Settings {
    pub(crate) sidecars: bool,
    pub(crate) languages: Languages,
    formatters: Vec<(&'static Language, Template)>,
    pub tools: Vec<(String, Template)>,
    /// Each name with its shell command.
    pub apps: BTreeMap<String, String>,
    pub tool_time_limit: Duration,
    trust: Option<Trust>,
}

impl Settings {
    /// The path to serve, and its settings.
    pub(crate) fn load(setup: &Setup, home: Option<&Path>) -> Result<(PathBuf, Self)> {
        let trust = |file: &File| Trust::new(file, home, setup.policy.allow_custom_tools);
        let is_plain = |inside: &Path| {
            inside
                .iter()
                .all(|name| name.to_str().is_some_and(|name| hidden_by(name).is_none()))
        };
        let here = if setup.path.is_none() {
            File::read(Path::new("."))?
        } else {
            None
        };
        let pointer = here
            .as_ref()
            .and_then(|file| Some((file, file.written.workspace.as_ref()?)));
        let from_environment = || {
            std::env::var_os("CARVE_WORKSPACE")
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        let path = setup
            .path
            .clone()
            .or(pointer.map(|(_, path)| path.get_ref().clone()))
            .or_else(from_environment)
            .unwrap_or_else(|| ".".into());
        let real = real_path(&path)?;
        if let Some((file, key)) = pointer
            && !dunce::canonicalize(".")
                .is_ok_and(|here| real.strip_prefix(here).is_ok_and(is_plain))
            && !trust(file).holds()
        {
            let message = "`workspace` points outside this folder or into .git, and the file came with the repository. Read it, then run `carve trust`";
            return Err(Error::forbidden(
                "trust",
                file.fault(key.span().start, message).to_string(),
            ));
        }
        let is_pointed = pointer.is_some();
        let file = Self::nearest(&real)?.or(here.filter(|_| is_pointed));
        let settings = Self::of(
            file.as_ref(),
            file.as_ref().map(trust),
            setup.policy.allow_custom_tools,
        )?;
        // Asked now, so that a file which the user wrote is remembered before they commit it.
        let _ = settings.has_formatters() && settings.is_trusted();
        Ok((path, settings))
    }

    /// A folder's own, or the nearest above a single file.
    fn nearest(real: &Path) -> Result<Option<File>> {
        if real.is_dir() {
            return File::read(real);
        }
        real.ancestors()
            .skip(1)
            .map(File::read)
            .find_map(Result::transpose)
            .transpose()
    }

    fn of(file: Option<&File>, trust: Option<Trust>, allows_code: bool) -> Result<Self> {
        let mut settings = Self {
            sidecars: true,
            languages: Languages::default(),
            formatters: Vec::new(),
            tools: Vec::new(),
            apps: BTreeMap::new(),
            tool_time_limit: Duration::from_secs(TOOL_TIME_LIMIT),
            trust,
        };
        let Some(file @ File { written, .. }) = file else {
            return Ok(settings);
        };
        settings.sidecars = written.sidecars.unwrap_or(true);
        settings.tool_time_limit =
            Duration::from_secs(written.tool_timeout.unwrap_or(TOOL_TIME_LIMIT));
        settings.languages = Languages::new(file, allows_code)?;
        for (name, command) in &written.formatters {
            let (language, template) = (
                settings.languages.known(name.get_ref()),
                Template::parse(command),
            );
            let language = language.map_err(|why| file.fault(name.span().start, why))?;
            if let Some(other) = template.placeholders().into_iter().find(|it| *it != "file") {
                return Err(file.fault(
                    name.span().start,
                    format!("a formatter takes only {{file}}. Write {{{{{other}}}}} for braces"),
                ));
            }
            settings.formatters.push((language, template));
        }
        for (name, command) in &written.tools {
            settings
                .tools
                .push((file.name(name, "a tool")?, Template::parse(command)));
        }
        for (name, command) in &written.apps {
            if command.trim().is_empty() || command.contains('\0') {
                return Err(file.fault(
                    name.span().start,
                    "an app's command cannot be empty or hold a NUL character",
                ));
            }
            settings
                .apps
                .insert(file.name(name, "an app")?, command.clone());
        }
        Ok(settings)
    }

    pub(crate) fn has_formatters(&self) -> bool {
        !self.formatters.is_empty()
    }

    /// That of `json` also serves `jsonc`, unless that has its own.
    pub(crate) fn formatter(&self, language: &Language) -> Option<&Template> {
        let of = |name: &str| {
            self.formatters
                .iter()
                .find(|(own, _)| own.name() == name)
                .map(|(_, command)| command)
        };
        of(language.name()).or_else(|| of(language.family()))
    }

    pub(crate) fn is_trusted(&self) -> bool {
        self.trust.as_ref().is_some_and(Trust::holds)
    }
}

fn real_path(workspace: &Path) -> Result<PathBuf> {
    dunce::canonicalize(workspace).map_err(|cause| Error::NoWorkspace {
        path: workspace.display().to_string(),
        cause,
    })
}

/// Trusts the settings for `path`, as they are now. Returns their path and text.
pub fn trust(path: &Path) -> Result<(PathBuf, String)> {
    let real = real_path(path)?;
    let file = Settings::nearest(&real)?.ok_or_else(|| {
        Error::invalid(
            "path",
            format!("There is no {SETTINGS_FILE} in {}.", real.display()),
        )
    })?;
    Trust::new(&file, crate::state::home().as_deref(), false)
        .grant()
        .map_err(Error::io("the state folder"))?;
    Ok((file.path, file.source.text().to_owned()))
}
