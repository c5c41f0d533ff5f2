//! A private desktop, a server for it, and apps that say what they receive.

use std::io::{BufRead, BufReader, Read};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use carve_desktop::{PrivateDesktop, PrivateOptions};
use serde_json::{Value, json};

use super::gnome::Gnome;
use super::sway::Sway;
use crate::support::{BINARY, Mcp, Project, Run, parse_json};

pub const APPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/apps");
/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Chromium,
}

pub struct Stage {
    pub mcp: Mcp,
    pub place: Place,
}

/// Where programs run.
pub struct Place {
    /// Either takes the place of the private desktop's X server.
    pub sway: Option<Sway>,
    pub gnome: Option<Gnome>,
    desktop: PrivateDesktop,
    pub project: Project,
}

impl Place {
    pub fn new(options: &PrivateOptions) -> Self {
        Self {
            sway: None,
            gnome: None,
            desktop: PrivateDesktop::start(options).unwrap(),
            project: Project::new(&[]),
        }
    }

    fn with_only_a_bus() -> Self {
        Self::new(&PrivateOptions {
            size: (64, 64),
            window_manager: false,
        })
    }

    /// A program that appears on this desktop, ends with it, and has none of the developer's settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = self.project.program(program);
        self.desktop
            .adopt(&mut command)
            .env("HOME", self.project.path("../home"));
        for name in [
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_CACHE_HOME",
            "XDG_RUNTIME_DIR",
            "XAUTHORITY",
            "LANGUAGE",
        ] {
            command.env_remove(name);
        }
        let plain = [
            ("LC_ALL", "C.UTF-8"),
            ("GSK_RENDERER", "cairo"),
            ("GSETTINGS_BACKEND", "memory"),
            ("GTK_USE_PORTAL", "0"),
        ];
        command
            .envs(plain)
            .env("GDK_BACKEND", "x11")
            .env("QT_QPA_PLATFORM", "xcb");
        self.gnome.iter().for_each(|it| it.adopt(&mut command));
        self.sway.iter().for_each(|it| it.adopt(&mut command));
        command
    }

    /// The output of a command line that has no quotes and must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let mut words = line.split(' ');
        Run::of(self.program(words.next().unwrap()).args(words), b"").ok()
    }

    pub fn carve(&self, args: &[&str]) -> Run {
        Run::of(self.program(BINARY).args(args), b"")
    }

    pub fn serve(&self, flags: &[&str]) -> Mcp {
        Mcp::start(
            self.program(BINARY)
                .args(["serve", "--mcp", "--desktop"])
                .args(flags),
        )
    }

    /// The command for the test app of a toolkit, with this title.
    pub fn probe(&self, toolkit: Toolkit, title: &str) -> Command {
        if toolkit == Toolkit::Chromium {
            return self.chromium(&format!("file://{APPS}/page.html"));
        }
        // The system's own Python, which has the toolkits' bindings.
        let mut command = self.program("/usr/bin/python3");
        command
            .arg(format!(
                "{APPS}/{}.py",
                format!("{toolkit:?}").to_lowercase()
            ))
            .arg(title);
        command
    }

    pub fn chromium(&self, url: &str) -> Command {
        let mut command = self.program("chromium");
        command.args([
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--password-store=basic",
        ]);
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--enable-logging=stderr",
        ]);
        command.args((self.run("id -u").trim() == "0").then_some("--no-sandbox"));
        command
            .arg(format!(
                "--user-data-dir={}",
                self.project.path("../chromium").display()
            ))
            .arg(url);
        command
    }
}

impl Deref for Stage {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.place
    }
}

impl Stage {
    pub fn new() -> Self {
        Self::with(&PrivateOptions::default())
    }

    pub fn with(options: &PrivateOptions) -> Self {
        Self::in_place(Place::new(options))
    }

    /// `settings` are added to sway's.
    pub fn on_sway(settings: &str) -> Self {
        let mut place = Place::with_only_a_bus();
        place.sway = Some(Sway::start(&place, settings));
        Self::in_place(place)
    }

    pub fn on_gnome(settings: &[&str]) -> Self {
        let mut place = Place::with_only_a_bus();
        Gnome::start(&mut place, settings);
        Self::in_place(place)
    }

    fn in_place(place: Place) -> Self {
        Self {
            mcp: place.serve(&["--json"]),
            place,
        }
    }

    /// A stage with one test app on it.
    pub fn of(toolkit: Toolkit) -> (Self, App) {
        let mut stage = Self::new();
        let app = stage.open(toolkit, "Probe");
        (stage, app)
    }

    pub fn open(&mut self, toolkit: Toolkit, title: &str) -> App {
        self.start(&mut self.probe(toolkit, title), title, "Save")
    }

    /// Starts an app, and waits for its window, and for the element `ready` unless that is empty.
    #[track_caller]
    pub fn start(&mut self, command: &mut Command, title: &str, ready: &str) -> App {
        let mut app = App::spawn(command);
        app.window = self.window(title);
        if !ready.is_empty() {
            self.wait_for(&app.window, ready);
        }
        app
    }

    #[track_caller]
    pub fn window(&mut self, title: &str) -> String {
        let found = self.ok("wait", json!({"query": title, "timeout_ms": 60_000}));
        text(&found["windows"][0]["window"])
    }

    #[track_caller]
    pub fn wait_for(&mut self, window: &str, query: &str) {
        self.ok(
            "wait",
            json!({"window": window, "query": query, "timeout_ms": 60_000}),
        );
    }

    pub fn send(&mut self, tool: &str, arguments: Value) -> u64 {
        self.mcp.send(
            "tools/call",
            json!({"name": format!("desktop_{tool}"), "arguments": arguments}),
        )
    }

    /// The JSON of a reply or a failure.
    pub fn answer(&mut self, id: u64) -> Value {
        parse_json(
            self.mcp.answer(id)["result"]["content"][0]["text"]
                .as_str()
                .unwrap(),
        )
    }

    /// Like any client, it waits when it is told to.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        loop {
            let id = self.send(tool, arguments.clone());
            let answer = self.answer(id);
            match answer["retry_after_ms"].as_u64() {
                Some(wait) => std::thread::sleep(Duration::from_millis(wait)),
                None => return answer,
            }
        }
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let answer = self.call(tool, arguments.clone());
        assert!(answer["code"].is_null(), "{tool} {arguments}: {answer}");
        answer
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, code: &str) -> Value {
        let answer = self.call(tool, arguments.clone());
        assert_eq!(answer["code"], code, "{tool} {arguments}: {answer}");
        answer
    }

    #[track_caller]
    pub fn gated(&mut self, tool: &str, arguments: Value) -> Value {
        self.refused(tool, arguments, "destructive_action_gated")
    }

    #[track_caller]
    pub fn elements(&mut self, window: &str, all: bool) -> Vec<Value> {
        let mut observed = self.ok("observe", json!({"window": window, "all": all}));
        serde_json::from_value(observed["elements"].take()).unwrap()
    }

    pub fn names(&mut self, window: &str) -> Vec<String> {
        self.elements(window, false)
            .iter()
            .map(|it| text(&it["name"]))
            .collect()
    }

    /// The control with this name, on screen or else off it.
    #[track_caller]
    pub fn element(&mut self, window: &str, name: &str) -> Value {
        let is_it =
            |it: &Value| it["name"] == name && it["role"] != "text" && it["role"] != "container";
        let found = [false, true]
            .into_iter()
            .find_map(|all| self.elements(window, all).into_iter().find(is_it));
        found.unwrap_or_else(|| panic!("no {name} among {:?}", self.names(window)))
    }

    /// The arguments that name this control, with `more`.
    #[track_caller]
    pub fn on(&mut self, window: &str, name: &str, more: Value) -> Value {
        with(
            json!({"window": window, "element": self.element(window, name)["element"]}),
            more,
        )
    }

    /// The arguments that name the point in the middle of this control.
    #[track_caller]
    pub fn at(&mut self, window: &str, name: &str) -> Value {
        let bounds = &self.element(window, name)["bounds"];
        let middle = |start: &str, length: &str| {
            bounds[start].as_i64().unwrap() + bounds[length].as_i64().unwrap() / 2
        };
        json!({"window": window, "x": middle("x", "width"), "y": middle("y", "height")})
    }

    #[track_caller]
    pub fn click(&mut self, window: &str, name: &str) -> Value {
        let arguments = self.on(window, name, json!({}));
        self.ok("click", arguments)
    }

    #[track_caller]
    pub fn set(&mut self, window: &str, name: &str, value: impl Into<Value>) -> Value {
        let arguments = self.on(window, name, json!({"value": value.into()}));
        self.ok("set_value", arguments)
    }

    #[track_caller]
    pub fn type_into(&mut self, window: &str, name: &str, text: &str) -> Value {
        let arguments = self.on(window, name, json!({"text": text}));
        self.ok("type", arguments)
    }

    #[track_caller]
    pub fn press(&mut self, window: &str, key: &str) -> Value {
        self.ok("keypress", json!({"window": window, "key": key}))
    }

    /// How `desktop_list_windows` shows this window.
    #[track_caller]
    pub fn listed(&mut self, window: &str) -> Value {
        let windows = self.ok("list_windows", json!({}));
        windows["windows"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["window"] == window)
            .unwrap()
            .clone()
    }

    /// Moves a window, and waits until it is there.
    pub fn put(&mut self, app: &App, x: i64, y: i64) {
        self.run(&format!("xdotool windowmove {} {x} {y}", app.xid()));
        until(|| {
            let frame = &self.listed(&app.window)["frame"];
            (frame["x"].as_i64().unwrap() - x).abs() < 30
                && (frame["y"].as_i64().unwrap() - y).abs() < 60
        });
    }

    #[track_caller]
    pub fn capture(&mut self, arguments: Value) -> Picture {
        let reply = self.ok("capture", arguments);
        let picture = Picture::decode(&STANDARD.decode(text(&reply["png_base64"])).unwrap());
        assert_eq!(
            [&reply["width"], &reply["height"]],
            [picture.width, picture.height]
        );
        picture
    }

    /// The keymap, and which keys and buttons are down.
    pub fn input_state(&self) -> String {
        let devices = ["keyboard", "pointer"].map(|kind| {
            Run::of(
                self.program("xinput")
                    .arg("query-state")
                    .arg(format!("Virtual core XTEST {kind}")),
                b"",
            )
            .ok()
        });
        let down = devices
            .iter()
            .flat_map(|it| it.lines())
            .filter(|it| it.contains("=down"));
        self.run("xmodmap -pke") + &down.collect::<String>()
    }
}

#[derive(PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
}

impl Picture {
    pub fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png))
            .read_info()
            .unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let png::OutputInfo { width, height, .. } = reader.next_frame(&mut rgb).unwrap();
        Self { width, height, rgb }
    }

    /// The share of its pixels that have this colour.
    pub fn share_of(&self, colour: [u8; 3]) -> f64 {
        self.rgb.chunks(3).filter(|it| **it == colour).count() as f64
            / f64::from(self.width * self.height)
    }
}

/// A running app. Killed when dropped.
pub struct App {
    pub window: String,
    child: Child,
    lines: Receiver<String>,
}

impl App {
    pub fn spawn(command: &mut Command) -> Self {
        let child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = child.unwrap_or_else(|error| {
            panic!("cannot start {command:?}, so run scripts/test: {error}")
        });
        let (sender, lines) = channel();
        let streams: [Box<dyn Read + Send>; 2] = [
            Box::new(child.stdout.take().unwrap()),
            Box::new(child.stderr.take().unwrap()),
        ];
        for stream in streams {
            let sender = sender.clone();
            std::thread::spawn(move || {
                for line in BufReader::new(stream).lines().map_while(Result::ok) {
                    match line.split_once("got: ") {
                        Some((_, said)) => {
                            drop(sender.send(said.split(" :tog").next().unwrap().to_owned()))
                        }
                        None => eprintln!("{line}"),
                    }
                }
            });
        }
        Self {
            window: String::new(),
            child,
            lines,
        }
    }

    /// Waits until the app says `wanted`, and returns what it said before that, less edits of text.
    #[track_caller]
    pub fn until(&self, wanted: &str) -> Vec<String> {
        let mut said = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line == wanted => break,
                Ok(line) => said.push(line),
                Err(_) => panic!(
                    "the app never got {wanted:?}, only {:?}",
                    &said[said.len().saturating_sub(5)..]
                ),
            }
        }
        said.retain(|it| !it.contains('='));
        said
    }

    /// Waits until the app says `wanted`, with no control activated before it.
    #[track_caller]
    pub fn gets(&self, wanted: &str) {
        assert_eq!(self.until(wanted), [""; 0], "before {wanted}");
    }

    #[track_caller]
    pub fn next(&self) -> String {
        self.lines
            .recv_timeout(PATIENCE)
            .expect("the app got nothing")
    }

    pub fn xid(&self) -> u64 {
        self.window
            .parse::<carve_desktop::WindowHandle>()
            .unwrap()
            .window_id
    }

    pub fn signal(&self, name: &str) {
        Run::of(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -s {name} {}", self.child.id())),
            b"",
        )
        .ok();
    }
}

impl Deref for App {
    type Target = str;

    fn deref(&self) -> &str {
        &self.window
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn text(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is not text"))
        .to_owned()
}

pub fn with(mut arguments: Value, more: Value) -> Value {
    arguments
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    arguments
}

#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Whether a reply's `changes` hold one of this kind, for an element with this name or a window with this title.
pub fn reports(reply: &Value, change: &str, name: &str) -> bool {
    let mut changes = reply["changes"].as_array().unwrap().iter();
    changes.any(|it| it["change"] == change && (it["name"] == name || it["title"] == name))
}
