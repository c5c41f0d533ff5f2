//! One function for each table.

use std::time::Duration;

use carve_desktop::{Bounds, Look, Shot};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Bench;
use super::apps::{App, Kind};
use super::peers::{Cua, Library};
use crate::Result;
use crate::carve::{Client, Format};
use crate::measure::{Answer, ensure, race};
use crate::report::{Growth, Size, Table, Timed, Versus};

type Job = fn(&Bench) -> Result<Table>;

pub const ALL: &[(&str, Job)] = &[
    ("Observe", observe),
    ("Capture", capture),
    ("Each interface, on gtk3-widget-factory", interfaces),
    ("A long table, and input", alone),
    ("Growth", growth),
    ("Bytes", bytes),
];

const APPS: [(&str, Kind); 4] = [
    ("gtk3-widget-factory", Kind::Gtk3),
    ("gtk4-widget-factory", Kind::Gtk4),
    ("featherpad", Kind::Qt),
    ("Chromium, 2,000 controls", Kind::Chromium(2000)),
];

/// The roles that pyatspi gives to controls.
const CONTROLS: &[&str] = &[
    "push button",
    "toggle button",
    "check box",
    "radio button",
    "combo box",
    "text",
    "spin button",
    "slider",
    "scroll bar",
    "page tab",
    "table column header",
    "table cell",
    "link",
    "menu item",
];

fn names_its_control(app: &App, answer: &Answer) -> Result<Duration> {
    let wanted = app.kind.marks().1;
    answer.check(|text| ensure(text.contains(wanted), format!("{wanted} is missing")))
}

fn look(client: &mut impl Client, app: &App) -> Result<Duration> {
    names_its_control(app, &client.call("desktop_observe", app.arguments())?)
}

/// A PNG's width and height are its 17th to 24th bytes.
fn is_its_picture(app: &App, answer: &Answer) -> Result<Duration> {
    use base64::Engine;
    answer.check(|text| {
        let png = base64::engine::general_purpose::STANDARD.decode(text)?;
        let size =
            [app.window.frame.width, app.window.frame.height].map(|it| (it as u32).to_be_bytes());
        ensure(
            png.get(16..24) == Some(size.as_flattened()),
            "it has another size",
        )
    })
}

fn observe(bench: &Bench) -> Result<Table> {
    let mut rows = Vec::new();
    for (name, kind) in APPS {
        let (app, mut carve) = (bench.open(kind)?, bench.carve.mcp(Format::Text)?);
        let first = look(&mut carve, &app)?;
        let (mut cua, mut whole) = (Cua::start(bench)?, bench.carve.mcp(Format::Json)?);
        let (mut xa11y, mut pyatspi) = (
            Library::start(bench, "xa11y")?,
            Library::start(bench, "pyatspi")?,
        );
        let everything = json!({"window": app.arguments()["window"], "all": true});
        let [own, all, peers @ ..] = race(
            bench.runs,
            [
                &mut || look(&mut carve, &app),
                &mut || {
                    names_its_control(&app, &whole.call("desktop_observe", everything.clone())?)
                },
                // Cut short, it may not reach the control.
                &mut || {
                    cua.look(&app)?
                        .check(|text| ensure(text.contains("[5]"), "it lists nothing"))
                },
                &mut || names_its_control(&app, &xa11y.look(&app)?),
                &mut || names_its_control(&app, &pyatspi.look(&app)?),
            ],
        )?;
        let peers = ["cua-driver", "xa11y", "pyatspi"].into_iter().zip(peers);
        let fastest = peers
            .clone()
            .min_by_key(|&(_, time)| time)
            .ok_or("no peer")?;
        rows.extend(peers.map(|peer| Versus::new(name, own, peer).goal(5.0)));
        rows.push(Versus::new("… with `all`", all, fastest));
        rows.push(Versus::new("… start and first look, once", first, fastest));
    }
    Ok(Table::from_iter(rows))
}

fn capture(bench: &Bench) -> Result<Table> {
    let mut rows = Vec::new();
    // The GTK 4 window is wider than cua-driver's pictures.
    for (name, kind) in [APPS[0], APPS[2], APPS[3]] {
        let (app, mut carve, mut cua) = (
            bench.open(kind)?,
            bench.carve.mcp(Format::Text)?,
            Cua::start(bench)?,
        );
        let [own, peer] = race(
            bench.runs,
            [
                &mut || {
                    is_its_picture(
                        &app,
                        &carve.content("desktop_capture", app.arguments(), "data")?,
                    )
                },
                &mut || is_its_picture(&app, &cua.capture(&app)?),
            ],
        )?;
        rows.push(Versus::new(name, own, ("cua-driver", peer)).goal(3.0));
    }
    Ok(Table::from_iter(rows))
}

fn interfaces(bench: &Bench) -> Result<Table> {
    let (app, desktop) = (bench.open(Kind::Gtk3)?, bench.desktop.desktop());
    let (mut cli, mut http) = (bench.carve.cli(Format::Json)?, bench.carve.http()?);
    let shoot = |client: &mut dyn Client| {
        let width = format!(r#""width":{}"#, app.window.frame.width);
        client
            .call("desktop_capture", app.arguments())?
            .check(|text| ensure(text.contains(&width), "no picture"))
    };
    let (mut cli_again, mut http_again) = (bench.carve.cli(Format::Json)?, bench.carve.http()?);
    let handle = app.window.handle;
    let times = race(
        bench.runs,
        [
            &mut || {
                names_its_control(
                    &app,
                    &Answer::timed("observe".into(), || {
                        Ok(desktop.observe(handle, &Look::default())?.to_string())
                    })?,
                )
            },
            &mut || look(&mut http, &app),
            &mut || look(&mut cli, &app),
            &mut || {
                let png = Answer::timed("capture".into(), || {
                    Ok(desktop
                        .capture(handle, &Shot::default())?
                        .to_png()?
                        .len()
                        .to_string())
                })?;
                png.check(|length| ensure(length.parse::<usize>()? > 10_000, "no picture"))
            },
            &mut || shoot(&mut http_again),
            &mut || shoot(&mut cli_again),
        ],
    )?;
    let names = [
        "Observe, library",
        "Observe, HTTP",
        "Observe, CLI",
        "Capture, library",
        "Capture, HTTP",
        "Capture, CLI",
    ];
    Ok(names
        .into_iter()
        .zip(times)
        .map(|(work, time)| Timed {
            work,
            time,
            goal: None,
        })
        .collect())
}

fn alone(bench: &Bench) -> Result<Table> {
    let (table, mut carve) = (bench.open(Kind::Table)?, bench.carve.mcp(Format::Json)?);
    let first = look(&mut carve, &table)?;
    let [later] = race(bench.runs, [&mut || look(&mut carve, &table)])?;
    let form = bench.open(Kind::Form)?;
    let found = carve.call(
        "desktop_observe",
        json!({"window": form.arguments()["window"], "query": "Gift"}),
    )?;
    let gift = serde_json::from_str::<Value>(found.text())?["elements"][0]["element"].take();
    let mut input = |tool, mut arguments: Value| {
        // Below the rate limit.
        std::thread::sleep(Duration::from_millis(125));
        arguments["window"] = form.arguments()["window"].take();
        carve
            .call(tool, arguments)?
            .check(|text| ensure(text.contains(r#""change":"changed""#), "nothing changed"))
    };
    let [key] = race(
        bench.runs,
        [&mut || input("desktop_type", json!({"text": "word "}))],
    )?;
    let [click] = race(
        bench.runs,
        [&mut || input("desktop_click", json!({"element": gift}))],
    )?;
    let goal = Some(Duration::from_millis(500));
    Ok(Table::from_iter([
        Timed {
            work: "Start and first look at 100,000 rows, once",
            time: first,
            goal,
        },
        Timed {
            work: "Later looks",
            time: later,
            goal,
        },
        Timed {
            work: "Type a word, and list what changed",
            time: key,
            goal: None,
        },
        Timed {
            work: "Click a checkbox, and list what changed",
            time: click,
            goal: None,
        },
    ]))
}

fn growth(bench: &Bench) -> Result<Table> {
    let time = |controls| -> Result<Duration> {
        let (app, mut carve) = (
            bench.open(Kind::Chromium(controls))?,
            bench.carve.mcp(Format::Text)?,
        );
        let wait = json!({"window": app.arguments()["window"], "query": app.kind.marks().1, "timeout_ms": 60_000});
        carve.call("desktop_wait", wait)?;
        Ok(race(bench.runs, [&mut || look(&mut carve, &app)])?[0])
    };
    Ok(Table::from_iter([Growth(
        "Observe a page of 2,000 and 20,000 controls",
        [time(2000)?, time(20_000)?],
    )]))
}

fn bytes(bench: &Bench) -> Result<Table> {
    let (app, mut carve, mut cua) = (
        bench.open(Kind::Gtk3)?,
        bench.carve.mcp(Format::Text)?,
        Cua::start(bench)?,
    );
    let text = carve.call("desktop_observe", app.arguments())?.text().len();
    let png = |answer: Answer| answer.text().len() / 4 * 3;
    let picture = png(carve.content("desktop_capture", app.arguments(), "data")?);
    let mut tools = carve.request("tools/list", json!({}))?["tools"].take();
    tools.as_array_mut().ok_or("no tools")?.retain(|it| {
        it["name"]
            .as_str()
            .is_some_and(|it| it.starts_with("desktop_"))
    });
    let controls = no_control_is_left_out(bench, &app)?;
    eprintln!(
        "All {controls} controls that pyatspi finds showing in gtk3-widget-factory are listed."
    );
    Ok(Table::from_iter([
        Size {
            what: "gtk3-widget-factory as text, against half of cua-driver's",
            bytes: text,
            goal: cua.look(&app)?.text().len() / 2,
        },
        Size {
            what: "Its PNG, against cua-driver's",
            bytes: picture,
            goal: png(cua.capture(&app)?),
        },
        Size {
            what: "The desktop tools in the MCP list",
            bytes: tools.to_string().len(),
            goal: 9000,
        },
    ]))
}

/// Counts them.
fn no_control_is_left_out(bench: &Bench, app: &App) -> Result<usize> {
    #[derive(Debug, Deserialize)]
    struct Node {
        role: String,
        showing: bool,
        bounds: Option<[f64; 4]>,
    }
    let nodes: Vec<Node> =
        serde_json::from_str(Library::start(bench, "pyatspi")?.look(app)?.text())?;
    let map = bench
        .desktop
        .desktop()
        .observe(app.window.handle, &Look::default())?;
    let controls = Vec::from_iter(
        nodes
            .iter()
            .filter(|it| it.showing && CONTROLS.contains(&it.role.as_str())),
    );
    for control in &controls {
        let [x, y, width, height] = control.bounds.ok_or("a control has no bounds")?;
        ensure(
            map.elements()
                .any(|it| it.bounds == Bounds::new(x, y, width, height)),
            format!("{control:?} is left out"),
        )?;
    }
    Ok(controls.len())
}
