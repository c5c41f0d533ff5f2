//! `carve demo`: an agent's round from a crash on screen to its fix, on a private desktop.
//!
//! It is a client of a real server, and takes each ID from an earlier reply.

mod client;
mod needs;

use std::io;
use std::path::Path;
use std::time::Duration;

use carve_tools::{Code, Failure, SETTINGS_FILE};
use clap::Command;
use serde_json::json;

use self::client::Client;
use super::shared::Shared;
use super::write_lines;
use crate::server::Signals;

pub const NAME: &str = "demo";
const APP: &str = include_str!("bill.py");
const BUTTON: &str = "Split the bill";
const MENDED: &str = "Each pays 320.00";

pub fn command() -> Command {
    Command::new(NAME)
        .about("Watch the tools launch a buggy app, crash it, find the bug and fix it")
        .defer(|it| it.args(Shared::flags().map(|flag| flag.hide(true))))
}

/// Prints each step, and returns the last word.
pub fn run() -> Result<String, Failure> {
    let python = needs::python()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(cannot_prepare)?;
    // Ctrl-C then ends only the server, so that the next step fails and the scratch folder is removed.
    let mut signals = runtime
        .block_on(async { Signals::listen() })
        .map_err(cannot_prepare)?;
    perform(python).map_err(|failure| {
        let signal =
            async { tokio::time::timeout(Duration::from_millis(10), signals.next()).await };
        match runtime.block_on(signal) {
            Ok(()) => Failure::new(Code::Cancelled, "The demo was interrupted."),
            Err(_) => failure,
        }
    })
}

fn perform(python: &str) -> Result<String, Failure> {
    let scratch = tempfile::Builder::new()
        .prefix("carve-demo-")
        .tempdir()
        .map_err(cannot_prepare)?;
    let project = scratch.path().join("bill");
    write_project(&project, python).map_err(cannot_prepare)?;
    let mut client =
        Client::start(&project, &scratch.path().join("home")).map_err(needs::with_advice)?;
    say(&format!(
        "A small GTK app with a bug is in {}, and gets a desktop of its own.",
        project.display()
    ));

    say("\n1. Launch the app");
    let (window, button) = launch(&mut client, false)?;

    say("\n2. Click its button, and see it crash");
    let clicked = client.show(
        "desktop_click",
        json!({"window": window, "element": button}),
    )?;
    let frames = clicked.split_once("frames:\n").map_or("", |it| it.1);
    let culprit = frames
        .lines()
        .rfind(|it| it.contains("::"))
        .and_then(first_word);
    let culprit = culprit.ok_or_else(|| unexpected("a stack trace"))?;

    say("\n3. Locate the button's code");
    client.show(
        "desktop_locate",
        json!({"window": window, "element": button}),
    )?;

    say("\n4. Fix the function that failed");
    let fix = json!({"node_id": culprit, "old_text": "float(text)", "snippet": "float(text.replace(\",\", \"\"))"});
    client.show("update", fix)?;

    say("\n5. Relaunch");
    let (window, button) = launch(&mut client, true)?;

    say("\n6. Confirm");
    client.show(
        "desktop_click",
        json!({"window": window, "element": button}),
    )?;
    client.call("desktop_wait", &json!({"window": window, "query": MENDED}))?;
    Ok(format!(
        "\nFixed: the window says \"{MENDED}\". To give an agent these tools, name your app under [apps]\n\
        in carvesettings.toml, and have it run: carve serve --mcp --desktop private --allow-custom-tools"
    ))
}

fn write_project(folder: &Path, python: &str) -> io::Result<()> {
    std::fs::create_dir(folder)?;
    std::fs::write(folder.join("bill.py"), APP)?;
    std::fs::write(
        folder.join(SETTINGS_FILE),
        format!("[apps]\nbill = \"{python} bill.py\"\n"),
    )
}

/// The IDs of the window and of its button.
fn launch(client: &mut Client, restart: bool) -> Result<(String, String), Failure> {
    let arguments = match restart {
        true => json!({"app": "bill", "restart": true}),
        false => json!({"app": "bill"}),
    };
    let launched = client.show("desktop_launch", arguments)?;
    let window = launched
        .split_once("window ")
        .and_then(|it| first_word(it.1));
    let window = window.ok_or_else(|| unexpected("a window"))?;
    let elements = client.show("desktop_observe", json!({"window": window}))?;
    let button = elements
        .lines()
        .find(|it| it.contains(BUTTON))
        .and_then(first_word);
    Ok((
        window.to_owned(),
        button.ok_or_else(|| unexpected("the button"))?.to_owned(),
    ))
}

fn first_word(text: &str) -> Option<&str> {
    text.split_whitespace().next()
}

fn say(text: &str) {
    let _ = write_lines(io::stdout().lock(), text);
}

fn unexpected(missing: &str) -> Failure {
    Failure::new(
        Code::Internal,
        format!("The demo expected {missing} in that reply. Run `carve doctor`."),
    )
}

fn cannot_prepare(error: io::Error) -> Failure {
    Failure::new(Code::Io, format!("Cannot prepare the demo: {error}."))
}
