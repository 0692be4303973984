//! The push protocol of ZKTeco's punch terminals and their kin, known as ADMS or iclock. The terminal is the client.
//!
//! A terminal takes a reply that starts with `OK` to mean that it need not send the same again. No refusal starts so.

mod handshake;
mod punches;

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{FromRequestParts, State},
    http::{header, request::Parts},
    routing::{get, post},
};
use http_body_util::BodyExt;

use super::{App, extract::body_timed_out, problem::Problem};
use crate::{
    files::punch_log,
    ledger::{AddressRange, Serial, Terminal, Timestamp, Zone, commands::NoteContact},
    limits,
};

pub fn register(mut router: Router<App>) -> Router<App> {
    // Some firmware adds `.aspx` to each path.
    for ending in ["", ".aspx"] {
        router = router
            .route(&format!("/iclock/cdata{ending}"), get(handshake::shake_hands).post(receive_table))
            .route(&format!("/iclock/fdata{ending}"), post(pass_over))
            .route(&format!("/iclock/getrequest{ending}"), get(handshake::poll))
            .route(&format!("/iclock/devicecmd{ending}"), post(pass_over))
            .route(&format!("/iclock/ping{ending}"), get(pass_over).post(pass_over));
    }
    router
}

/// A request from a terminal that is set up, and that comes from one of its addresses.
struct Visit {
    serial: Serial,
    terminal: Arc<Terminal>,
    /// The zone of its clock.
    zone: Zone,
    now: Timestamp,
    table: Option<String>,
}

impl FromRequestParts<App> for Visit {
    type Rejection = Problem;

    async fn from_request_parts(Parts { uri, headers, .. }: &mut Parts, app: &App) -> Result<Visit, Problem> {
        // A page could otherwise punch through the browser of somebody on the terminals' network.
        if headers.contains_key(header::ORIGIN) || headers.contains_key("sec-fetch-site") {
            return Err(Problem::forbidden("these routes are for punch terminals, and not for browsers"));
        }
        let parameter = |wanted: &str| {
            let mut pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
            pairs.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.into_owned())
        };
        let address = app.access.caller_address(headers);
        let stranger = || {
            let from = address.map_or("this address".into(), |address| address.to_canonical().to_string());
            Problem::forbidden(format!("no terminal with this serial is allowed from {from}"))
        };
        let serial: Serial = parameter("SN").and_then(|serial| serial.parse().ok()).ok_or_else(stranger)?;
        let visit = app.engine.read(|ledger, now| {
            let is_allowed = |terminal: &&Arc<Terminal>| {
                address.is_some_and(|address| AddressRange::any_holds(&terminal.setup.allow_from, address))
            };
            let Some(terminal) = ledger.doors.terminal(&serial).filter(is_allowed).cloned() else { return Ok(None) };
            let zone =
                terminal.setup.time_zone.unwrap_or(ledger.activities.get(&terminal.setup.activity)?.settings.time_zone);
            Ok(Some(Visit { serial, terminal, zone, now, table: parameter("table") }))
        });
        visit.await?.ok_or_else(stranger)
    }
}

impl Visit {
    async fn note(&self, app: App, contact: NoteContact) -> Result<(), Problem> {
        if contact.is_news_for(&self.terminal, self.now) {
            app.engine.execute(contact).await?;
        }
        Ok(())
    }

    /// Only `last_seen` hangs on it, so a failure is no reason to refuse the request.
    async fn note_plainly(&self, app: App) {
        self.note(app, NoteContact::plain(self.serial.clone())).await.ok();
    }
}

async fn receive_table(State(app): State<App>, visit: Visit, body: Body) -> Result<String, Problem> {
    let table = visit.table.as_deref().unwrap_or_default().to_ascii_uppercase();
    let lines = match table.as_str() {
        // Acknowledging it could lose punches.
        "" => return Err(Problem::invalid("`table` is missing")),
        "ATTLOG" => punches::receive(app, visit, body).await?,
        "OPTIONS" | "ERRORLOG" | "ATTPHOTO" => return pass_over(State(app), visit, body).await.map(String::from),
        _ => discard(app, visit, body).await?,
    };
    Ok(format!("OK: {lines}"))
}

async fn pass_over(State(app): State<App>, visit: Visit, body: Body) -> Result<&'static str, Problem> {
    discard(app, visit, body).await.map(|_| "OK")
}

/// Counts a body's lines. It may hold passwords, fingerprints and photos, so nothing of it is kept or logged.
async fn discard(app: App, visit: Visit, mut body: Body) -> Result<u64, Problem> {
    let (mut lines, mut bytes, mut is_line_blank) = (0, 0, true);
    while let Some(frame) =
        tokio::time::timeout(app.body_timeout, body.frame()).await.map_err(|_| body_timed_out(app))?
    {
        let data = frame.map_err(std::io::Error::other)?.into_data().unwrap_or_default();
        bytes += data.len() as u64;
        if bytes > limits::UPLOAD_BYTES {
            return Err(Problem::too_large(format!("an upload has at most {} MiB", limits::UPLOAD_BYTES >> 20)));
        }
        for byte in &data {
            lines += u64::from(is_line_blank && !punch_log::is_blank(byte));
            is_line_blank = *byte == b'\n' || is_line_blank && punch_log::is_blank(byte);
        }
    }
    visit.note_plainly(app).await;
    Ok(lines)
}
