//! The program that `scripts/install-check` builds against `carve-desktop` alone. It opens the
//! demo's app on a private desktop, types an amount, presses the button, and reads the result.

use std::error::Error;
use std::process::Command;
use std::time::Duration;

use carve_desktop::{
    Action, Input, Look, MouseButton, PrivateDesktop, PrivateOptions, Role, Spot, Wait,
    WindowFilter,
};

fn main() -> Result<(), Box<dyn Error>> {
    let app = std::env::args().nth(1).ok_or("give the path of bill.py")?;
    let private = PrivateDesktop::start(&PrivateOptions::default())?;
    // The app ends with its desktop.
    private
        .adopt(Command::new("/usr/bin/python3").arg(app))
        .spawn()?;

    let desktop = private.desktop();
    let wait_for = |window, query: &str| {
        let wait = Wait {
            window,
            query: query.into(),
            gone: false,
            timeout: Duration::from_secs(60),
            is_step: false,
        };
        desktop.wait(&wait, &|| false)
    };
    wait_for(None, "Dinner")?;
    let window = desktop.windows(&WindowFilter::by_title_contains("Dinner"))?[0]
        .info
        .handle;
    wait_for(Some(window), "Split the bill")?;

    let map = desktop.observe(window, &Look::default())?;
    let first = |role| {
        map.elements()
            .find(|it| it.role == role)
            .map(|it| it.id.clone())
    };
    let typing = Action::Type {
        text: "100".into(),
        element: first(Role::TextInput),
        replace: true,
    };
    let click = Action::Click {
        at: Spot::Element(first(Role::Button).ok_or("there is no button")?),
        button: MouseButton::Left,
        count: 1,
        modifiers: Vec::new(),
    };
    for action in [typing, click] {
        desktop.input(&Input::new(window, action), &|| false)?;
    }
    wait_for(Some(window), "Each pays 25.00")?;
    println!("{}", desktop.observe(window, &Look::default())?);
    Ok(())
}
