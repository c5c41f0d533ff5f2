//! Preparing a desktop, and asking how it is prepared.

use std::os::unix::net::UnixStream;
use std::time::Duration;

use futures_timer::Delay;
use x11rb::protocol::xproto::{ConnectionExt as _, Family, HostMode};
use x11rb::rust_connection::{DefaultStream, RustConnection};
use zbus::{OwnedVariant, Variant};

use super::atspi::{first, session_bus};
use crate::errors::{Error, Result};
use crate::platform::Address;

/// The bus's launcher may have to start first.
const LAUNCH: Duration = Duration::from_secs(10);

/// Lets this user's programs connect to a display of ours without its cookie.
pub(crate) fn admit_own_user(number: &str, cookie: &[u8]) -> Result<()> {
    let socket = UnixStream::connect(format!("/tmp/.X11-unix/X{number}"))
        .and_then(DefaultStream::from_unix_stream);
    let (socket, _) = socket.map_err(|error| Error::os("reach the private display", error))?;
    let conn = RustConnection::connect_to_stream_with_auth_info(
        socket,
        0,
        b"MIT-MAGIC-COOKIE-1".into(),
        cookie.into(),
    )
    .map_err(|error| Error::os("open the private display", error))?;
    let user = format!("localuser\0#{}", rustix::process::geteuid().as_raw());
    Ok(conn
        .change_hosts(
            HostMode::INSERT,
            Family::SERVER_INTERPRETED,
            user.as_bytes(),
        )?
        .check()?)
}

/// Qt and Chromium join the bus only if this is on when they start.
pub(crate) fn is_accessibility_on(address: &Address) -> Result<bool> {
    let reply = status(address, "Get", &("org.a11y.Status", "IsEnabled"))?;
    Ok(reply
        .body()
        .deserialize::<OwnedVariant>()
        .is_ok_and(|it| it.try_into() == Ok(true)))
}

pub(crate) fn switch_accessibility_on(address: &Address) -> Result<()> {
    status(
        address,
        "Set",
        &("org.a11y.Status", "IsEnabled", Variant::from(true)),
    )
    .map(drop)
}

fn status(
    address: &Address,
    method: &str,
    body: &(impl serde::Serialize + zbus::wire::DynamicType),
) -> Result<zbus::Message> {
    let call = async {
        let bus = session_bus(address.session_bus.as_deref()).await?;
        let properties = Some("org.freedesktop.DBus.Properties");
        bus.call_method(
            Some("org.a11y.Bus"),
            "/org/a11y/bus",
            properties,
            method,
            body,
        )
        .await
    };
    let reply = zbus::block_on(first(call, Delay::new(LAUNCH)));
    let reply = reply
        .ok_or("its launcher does not answer".to_owned())
        .and_then(|it| it.map_err(|error| error.to_string()));
    reply.map_err(|detail| Error::AccessibilityUnavailable { detail })
}
