//! Lists the windows, reads one, and rehearses a click on each of its buttons.
//!
//! ```sh
//! cargo run -p carve-desktop --example look -- 'part of a title'
//! ```

use std::time::Duration;

use carve_desktop::{
    CarDesktopError, ClickRequest, MouseButton, Role, WindowFilter, default_backend,
};

fn main() -> Result<(), CarDesktopError> {
    pollster::block_on(look(std::env::args().nth(1).unwrap_or_default()))
}

async fn look(title: String) -> Result<(), CarDesktopError> {
    let backend = default_backend();
    let windows = backend
        .list_windows(WindowFilter::by_title_contains(title))
        .await?;
    for window in &windows {
        println!(
            "{} {:?} of {}",
            window.handle, window.title, window.owner_name
        );
    }
    let Some(window) = windows.first() else {
        return Ok(());
    };
    let map = backend.observe_window(window.handle).await?;
    println!("\n{map}\nIts picture: {:?}", map.frame);

    for button in map.elements().filter(|it| it.role == Role::Button) {
        let click = ClickRequest {
            window: window.handle,
            element_id: Some(button.id.clone()),
            point: None,
            button: MouseButton::Left,
            modifiers: Vec::new(),
            unsafe_ok: false,
            dry_run: true,
        };
        match backend.click(click).await {
            Ok(()) => println!("{button}: would be clicked"),
            Err(refusal) => println!("{button}: {refusal}"),
        }
        // Even a dry run counts towards the 8 events a second.
        std::thread::sleep(Duration::from_millis(125));
    }
    Ok(())
}
