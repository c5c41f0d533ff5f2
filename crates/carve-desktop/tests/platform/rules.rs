//! The rules, as far as they need no tree.

use carve_desktop::CarDesktopError::*;
use carve_desktop::{Action, Input, KillSwitch, MouseButton, WindowHandle};

use crate::editor::{Editor, click, eventually, key, take_desktop, text};
use crate::system;

#[test]
#[ignore = "takes over the desktop"]
fn refused_input_never_arrives() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    let WindowHandle { pid, window_id } = editor.handle;
    let stranger = Input::new(WindowHandle::new(pid + 1, window_id), text("lost"));
    assert!(matches!(editor.send(&stranger), Err(WindowNotFound { .. })));
    assert!(matches!(
        editor.refusal(key(system::SWITCH_APP)),
        InputDiverted { .. }
    ));
    for point in [(-1.0, 50.0), (50.0, 9000.0)] {
        let outside = click(point, MouseButton::Left, 1);
        assert!(matches!(editor.refusal(outside), OutOfTargetWindow { .. }));
    }
    assert!(matches!(
        editor.refusal(key(system::QUIT)),
        DestructiveActionGated { .. }
    ));
    editor.act(text("kept"));
    editor.assert_holds("kept");
}

#[cfg(windows)]
#[test]
#[ignore = "takes over the desktop"]
fn a_window_that_waits_for_its_dialog_takes_nothing() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    let opened = editor.send(&editor.request(key("ctrl+o")));
    assert!(
        matches!(opened, Ok(_) | Err(AppNotResponding)),
        "{opened:?}"
    );
    let own = carve_desktop::WindowFilter::by_pid(editor.handle.pid);
    let is_dialog = |it: &carve_desktop::Window| it.info.handle != editor.handle && it.focused;
    let dialog = eventually(|| {
        editor
            .desktop
            .windows(&own)
            .ok()?
            .into_iter()
            .find(is_dialog)
    });
    let dialog = dialog.unwrap().info.handle;
    let refusal = editor.refusal(text("lost")).to_string();
    assert!(refusal.contains(&dialog.to_string()), "{refusal}");
    // The dialog is too busy to answer while it lists the files.
    let cancel = || editor.send(&Input::new(dialog, key("Escape")));
    eventually(|| (!matches!(cancel(), Err(AppNotResponding))).then_some(())).unwrap();
    eventually(|| editor.window().focused.then_some(())).unwrap();
    editor.act(text("kept"));
    editor.assert_holds("kept");
}

#[test]
#[ignore = "takes over the desktop"]
fn a_burst_is_rate_limited() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    let burst = Input {
        dry_run: true,
        ..Input::new(editor.handle, Action::Focus)
    };
    let attempt = || (0..20).find_map(|_| editor.desktop.input(&burst, &|| false).err());
    let refusals = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(attempt))
            .map(|it| it.join().unwrap())
    });
    let refusal = refusals.into_iter().flatten().next().unwrap();
    assert!(matches!(refusal.cause, RateLimited) && refusal.retry_after.is_some());
}

#[test]
#[ignore = "takes over the desktop"]
fn a_dry_run_posts_nothing_and_raises_nothing() {
    let _turn = take_desktop();
    let (back, front) = (Editor::open("same"), Editor::open(""));
    front.act(Action::Focus);
    for action in [text("lost"), click(back.blank_spot(), MouseButton::Left, 1)] {
        let dry_run = Input {
            dry_run: true,
            ..back.request(action)
        };
        back.send(&dry_run).unwrap();
    }
    assert!(front.window().focused);
    back.act(text("the "));
    back.assert_holds("the same");
}

#[test]
#[ignore = "takes over the desktop"]
fn our_own_escapes_do_not_trip_the_kill_switch() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    // Side by side, since one request may take longer than a double press.
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| editor.act(key("Escape")));
        }
    });
    assert!(!KillSwitch::open().unwrap().is_tripped());
}

#[test]
#[ignore = "takes over the desktop"]
fn escape_twice_cuts_text_short_and_latches() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    editor.act(Action::Focus);
    let lines = "xxxxxxx\n".repeat(1500);
    let endless = editor.request(text(&lines));
    let picture = || {
        editor
            .desktop
            .capture(editor.handle, &Default::default())
            .unwrap()
            .rgba
    };
    let blank = picture();
    let stopped = std::thread::scope(|scope| {
        let typing = scope.spawn(|| editor.desktop.input(&endless, &|| false));
        let differences = || picture().iter().zip(&blank).filter(|(a, b)| a != b).count();
        eventually(|| (differences() > 1500).then_some(())).unwrap();
        system::press_escape_twice();
        typing.join().unwrap().unwrap_err()
    });
    assert!(matches!(stopped.cause, KillSwitchActivated), "{stopped:?}");
    assert!(stopped.was_posted && stopped.typed < lines.len());
    assert!(matches!(editor.refusal(text("lost")), KillSwitchActivated));
    assert!(!picture().is_empty(), "looking still works");

    KillSwitch::open().unwrap().resume().unwrap();
    editor.assert_holds(&lines[..stopped.typed]);
}
