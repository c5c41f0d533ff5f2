//! Windows and pictures.

use std::time::Duration;

use carve_desktop::{
    Action, CarDesktopError, DisplayId, Frame, Shot, Wait, WindowFilter, default_backend,
};

use crate::editor::{Editor, eventually, take_desktop, text};
use crate::system;

#[test]
#[ignore = "takes over the desktop"]
fn windows_are_listed_topmost_first() {
    let _turn = take_desktop();
    let editors = [Editor::open(""), Editor::open("")];
    for [front, back] in [[&editors[0], &editors[1]], [&editors[1], &editors[0]]] {
        front.act(Action::Focus);
        let listed =
            pollster::block_on(default_backend().list_windows(WindowFilter::default())).unwrap();
        let place = |it: &Editor| {
            listed
                .iter()
                .position(|info| info.handle == it.handle)
                .unwrap()
        };
        assert!(place(front) < place(back));
        assert!(front.window().focused && !back.window().focused);
        let info = &listed[place(front)];
        assert_eq!(info.owner_name.to_lowercase(), system::APP);
        assert!(info.title.contains(&front.name) && info.on_screen);
    }
}

#[test]
#[ignore = "takes over the desktop"]
fn a_wait_ends_when_the_window_closes() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    let (desktop, handle) = (editor.desktop.clone(), editor.handle);
    let wait = |timeout| Wait {
        window: None,
        query: editor.name.clone(),
        gone: true,
        timeout: Duration::from_millis(timeout),
        is_step: false,
    };
    let (short, long) = (wait(100), wait(20_000));
    let outcome = desktop.wait(&short, &|| false);
    assert!(matches!(outcome, Err(CarDesktopError::WaitTimeout { .. })));
    std::thread::scope(|scope| {
        scope.spawn(|| drop(editor));
        desktop.wait(&long, &|| false).unwrap();
    });
    let outcome = desktop.capture(handle, &Shot::default());
    assert!(matches!(
        outcome,
        Err(CarDesktopError::WindowNotFound { .. })
    ));
}

/// How many pixels in the upper half differ from the one in the middle, which is blank paper.
fn ink(picture: &Frame) -> usize {
    let (pixels, width) = (picture.rgba.as_chunks::<4>().0, picture.width as usize);
    let middle = picture.height as usize / 2 * width + width / 2;
    pixels[..middle]
        .iter()
        .filter(|it| **it != pixels[middle])
        .count()
}

#[test]
#[ignore = "takes over the desktop"]
fn a_picture_shows_what_was_typed() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    editor.act(Action::Focus);
    let capture = || {
        editor
            .desktop
            .capture(editor.handle, &Shot::default())
            .unwrap()
    };
    let (before, frame) = (capture(), editor.window().info.frame);
    before.validate().unwrap();
    let scaled = (frame.width * f64::from(before.scale_factor)).round();
    assert_eq!(f64::from(before.width), scaled);
    editor.act(text(&"MW".repeat(20)));
    assert!(eventually(|| (ink(&capture()) > ink(&before) + 500).then_some(())).is_some());

    let main = editor.desktop.displays().unwrap()[0];
    let screen = editor.desktop.capture_display(DisplayId::PRIMARY).unwrap();
    assert_eq!(
        (screen.width.into(), screen.height.into()),
        (main.width, main.height)
    );
    assert!(ink(&screen) > 0);
}

#[test]
#[ignore = "takes over the desktop"]
fn a_covered_window_never_shows_what_covers_it() {
    let _turn = take_desktop();
    let (back, front) = (
        Editor::open(""),
        Editor::open(&format!("{}\r\n", "MW".repeat(30)).repeat(60)),
    );
    let capture = || back.desktop.capture(back.handle, &Shot::default());
    back.act(Action::Focus);
    let blank = ink(&capture().unwrap());
    front.act(Action::Focus);
    let (x, y) = back.window().info.frame.center();
    assert!(front.window().info.frame.contains_point(x, y));
    match (capture(), std::env::var_os("CARVE_WINE_DISPLAY")) {
        // Wine cannot have another process draw itself.
        (outcome, Some(_)) => assert!(outcome.unwrap_err().to_string().contains("covered")),
        (outcome, None) => assert!(ink(&outcome.unwrap()) < 2 * blank),
    }
}

#[test]
#[ignore = "takes over the desktop"]
fn the_doctor_tries_a_real_window() {
    let _turn = take_desktop();
    let editor = Editor::open("");
    editor.act(Action::Focus);
    let checks = carve_desktop::diagnose();
    for name in [
        "display",
        "capture",
        "input",
        "window capture",
        "events",
        "input to a window",
    ] {
        assert!(
            checks.iter().any(|it| it.name == name && it.passed()),
            "{name}: {checks:#?}"
        );
    }
}
