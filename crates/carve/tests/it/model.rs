//! Random edits, outside changes, undos, redos and restarts, beside a model of what should happen.

use serde_json::json;

use crate::support::Project;

const FILES: usize = 2;
const SLOTS: usize = 8;

/// A file is a row of functions that each return a number. A change sets some of them.
type Values = [[u32; SLOTS]; FILES];

struct Assignment {
    file: usize,
    slot: usize,
    old: u32,
    new: u32,
}

fn text(values: &[u32]) -> String {
    Vec::from_iter(
        values
            .iter()
            .enumerate()
            .map(|(slot, value)| format!("def f{slot}():\r\n    return {value}\r\n")),
    )
    .join("\r\n\r\n")
}

fn run(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut fresh = 100..;
    let mut values: Values = [[(); SLOTS]; FILES].map(|file| file.map(|()| fresh.next().unwrap()));
    let project = Project::new(&[]);
    (0..FILES).for_each(|file| project.write(&format!("{file}.py"), text(&values[file])));
    let mut tools = project.tools();
    let (mut done, mut undone): (Vec<Vec<Assignment>>, Vec<_>) = (Vec::new(), Vec::new());
    for step in 0..120 {
        let slot = random.usize(..SLOTS);
        match random.u8(..20) {
            0..7 => {
                let files = (0..FILES).skip(random.usize(..FILES));
                let change = Vec::from_iter(files.map(|file| Assignment {
                    file,
                    slot,
                    old: values[file][slot],
                    new: fresh.next().unwrap(),
                }));
                let update = |it: &Assignment| json!({"tool": "update", "kwargs": {"node_id": format!("{}.py::f{slot}", it.file), "snippet": format!("def f{slot}():\n    return {}", it.new)}});
                tools.ok(
                    "batch",
                    json!({"operations": Vec::from_iter(change.iter().map(update))}),
                );
                change.iter().for_each(|it| values[it.file][slot] = it.new);
                done.push(change);
                undone.clear();
            }
            7..9 => {
                let file = random.usize(..FILES);
                values[file][slot] = fresh.next().unwrap();
                project.write(&format!("{file}.py"), text(&values[file]));
            }
            9 => {
                drop(tools);
                tools = project.tools();
            }
            choice => {
                let (tool, from, to) = if choice < 16 {
                    ("undo", &mut done, &mut undone)
                } else {
                    ("redo", &mut undone, &mut done)
                };
                match from
                    .pop_if(|change| change.iter().all(|it| values[it.file][it.slot] == it.new))
                {
                    Some(mut change) => {
                        tools.ok(tool, json!({}));
                        for it in &mut change {
                            (values[it.file][it.slot], it.old, it.new) = (it.old, it.new, it.old);
                        }
                        to.push(change);
                    }
                    None => drop(tools.refused(
                        tool,
                        json!({}),
                        if from.is_empty() {
                            "not_found"
                        } else {
                            "conflict"
                        },
                    )),
                }
            }
        }
        for (file, values) in values.iter().enumerate() {
            assert_eq!(
                project.read(&format!("{file}.py")),
                text(values),
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn the_files_match_the_model() {
    (0..6).for_each(run);
}

#[test]
fn git_can_apply_every_diff() {
    let (project, mut random) = (Project::new(&[]), fastrand::Rng::with_seed(5));
    let tools = project.tools();
    project.git(&["init"]);
    for _ in 0..200 {
        let mut lines = Vec::from_iter(
            (0..random.usize(1..12)).map(|_| ["a", "ab", "é", "è", ""][random.usize(..5)]),
        );
        let end = ["z", "z\n"][random.usize(..2)];
        project.write("a.txt", lines.join("\n") + end);
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..lines.len());
            lines.splice(
                at..at + random.usize(..2),
                ["new", "a"].into_iter().take(random.usize(1..3)),
            );
        }
        let wanted = lines.join("\n") + end;
        let reply = tools.ok(
            "update",
            json!({"node_id": "a.txt", "snippet": wanted, "dry_run": true}),
        );
        project.write("../change.diff", reply["diff"].as_str().unwrap());
        project.git(&["apply", "../change.diff"]);
        assert_eq!(project.read("a.txt"), wanted);
    }
}
