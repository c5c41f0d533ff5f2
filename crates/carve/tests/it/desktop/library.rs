//! The library, as a program written for car-desktop would use it.

use carve_desktop::{
    CarDesktopError, ClickRequest, DisplayId, Key, KeyPressRequest, Modifier, MouseButton, Role,
    TypeRequest, UiMap, WindowFilter, default_backend,
};

use super::stage::{Stage, Toolkit};
use crate::support::Run;

pub const INSIDE: &str = "CARVE_TEST_INSIDE";

/// The library finds its desktop in the environment, so this test runs itself again with one.
#[test]
fn a_ported_program_works() {
    if std::env::var_os(INSIDE).is_some() {
        return pollster::block_on(ported_program()).unwrap();
    }
    let (stage, app) = Stage::of(Toolkit::Gtk3);
    let mut again = stage.program(std::env::current_exe().unwrap().to_str().unwrap());
    Run::of(
        again
            .args(["--exact", "desktop::library::a_ported_program_works"])
            .env(INSIDE, "1"),
        b"",
    )
    .ok();
    app.gets("Name=hi");
    app.gets("Open");
    app.gets("Save");
}

async fn ported_program() -> carve_desktop::Result<()> {
    let backend = default_backend();
    assert!(backend.permissions().await?.accessibility);
    assert!(
        backend
            .list_windows(WindowFilter::by_title_contains("probe"))
            .await?
            .is_empty()
    );
    let window = backend
        .list_windows(WindowFilter::by_title_contains("Probe"))
        .await?[0]
        .handle;
    let before = backend.observe_window(window).await?;
    assert_eq!(before.frame.as_ref().unwrap().validate(), Ok(()));
    assert_eq!(
        backend.capture_display(DisplayId::PRIMARY).await?.width,
        1600
    );

    backend.focus_window(window).await?;
    backend
        .type_text(TypeRequest {
            window,
            text: "hi".into(),
            dry_run: false,
        })
        .await?;
    backend
        .keypress(KeyPressRequest {
            window,
            key: Key::Char('o'),
            modifiers: vec![Modifier::Control],
            dry_run: false,
        })
        .await?;
    let click = |name| ClickRequest {
        window,
        element_id: None,
        point: Some(before.find(Role::Button, name).unwrap().bounds.center()),
        button: MouseButton::Left,
        modifiers: Vec::new(),
        unsafe_ok: false,
        dry_run: false,
    };
    let refusal = backend.click(click("Delete")).await;
    assert!(
        matches!(refusal, Err(CarDesktopError::DestructiveActionGated { label }) if label == "Delete")
    );
    backend.click(click("Save")).await?;

    let stored: UiMap = serde_json::from_str(&serde_json::to_string(&before).unwrap()).unwrap();
    let diff = stored.diff(&backend.observe_window(window).await?);
    assert!(
        diff.changed
            .iter()
            .any(|it| it.now.role == "text_input" && it.now.value.as_deref() == Some("hi"))
    );

    // Another backend has the same buckets.
    let rehearsal = || KeyPressRequest {
        window,
        key: Key::Tab,
        modifiers: Vec::new(),
        dry_run: true,
    };
    for _ in 0..1000 {
        if let Err(refusal) = default_backend().keypress(rehearsal()).await {
            assert!(matches!(refusal, CarDesktopError::RateLimited));
            return Ok(());
        }
    }
    panic!("it was never limited");
}
