//! The push protocol of ZKTeco's punch terminals and their kin, known as ADMS or iclock. The terminal is the client.
//!
//! A terminal takes a reply that starts with `OK` to mean that it need not send the same again. No refusal starts so.

mod handshake;
mod punches;

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::FromRequestParts,
    http::{header, request::Parts},
    routing::{any, get, post},
};
use http_body_util::BodyExt;

use super::{App, Root, extract::body_timed_out, problem::Problem};
use crate::{
    access::Denied,
    files::punch_log,
    ledger::{
        Timestamp, Zone,
        access::{
            addresses::AddressRange,
            contact::{Contact, NoteContact},
            terminal::{Serial, Stamp, Terminal, in_access_mode},
        },
    },
    limits,
};

/// The state of these routes. A handler reaches the `App` only through a `Visit`, and so only for a known terminal.
#[derive(Clone)]
struct TerminalGuard(Root);

#[expect(clippy::disallowed_methods, reason = "this state is the guard")]
pub fn router(root: Root) -> Router {
    let mut router = Router::new();
    // Some firmware adds `.aspx` to each path.
    for ending in ["", ".aspx"] {
        router = router
            .route(&format!("/iclock/cdata{ending}"), get(handshake::shake_hands).post(receive_table))
            .route(&format!("/iclock/fdata{ending}"), post(pass_over))
            .route(&format!("/iclock/getrequest{ending}"), get(handshake::poll))
            .route(&format!("/iclock/devicecmd{ending}"), post(pass_over))
            .route(&format!("/iclock/ping{ending}"), get(pass_over).post(pass_over))
            .route(&format!("/iclock/registry{ending}"), any(refuse_access_control))
            .route(&format!("/iclock/push{ending}"), any(refuse_access_control));
    }
    router.with_state(TerminalGuard(root))
}

/// A request from a terminal that is set up, and that comes from one of its addresses.
struct Visit {
    app: App,
    serial: Serial,
    terminal: Arc<Terminal>,
    /// The zone of its clock.
    zone: Zone,
    now: Timestamp,
    table: Option<String>,
    stamp: Option<Stamp>,
    /// True if it says that it is in access-control mode.
    is_for_access_control: bool,
}

impl FromRequestParts<TerminalGuard> for Visit {
    type Rejection = Problem;

    async fn from_request_parts(
        Parts { uri, headers, .. }: &mut Parts,
        &TerminalGuard(root): &TerminalGuard,
    ) -> Result<Visit, Problem> {
        // A page could otherwise punch through the browser of somebody on the terminals' network.
        refuse_if!(headers.contains_key(header::ORIGIN) || headers.contains_key("sec-fetch-site"),
            Forbidden::terminal_route => "these routes are for punch terminals, and not for browsers");
        let parameter = |wanted: &str| {
            let mut pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
            pairs.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.into_owned())
        };
        let address = root.service.access.caller_address(headers).ok_or_else(Denied::unknown_address)?.to_canonical();
        let stranger = || {
            refusal!(Forbidden::terminal_not_allowed at "SN" =>
                "no terminal with this serial is allowed from {address}", address)
        };
        let serial: Serial = parameter("SN").and_then(|serial| serial.parse().ok()).ok_or_else(stranger)?;
        let app = root.app(root.workspaces.of_terminal(&serial).await?.ok_or_else(stranger)?);
        let visit = app.engine.read_local(|ledger, now| {
            let is_allowed = |terminal: &&Arc<Terminal>| AddressRange::any_holds(&terminal.setup.allow_from, address);
            let Some(terminal) = ledger.access.terminal(&serial).filter(is_allowed).cloned() else { return Ok(None) };
            let zone = terminal
                .setup
                .time_zone
                .unwrap_or(ledger.activities.get(&terminal.setup.activity)?.settings.zone_at(now));
            let (table, stamp) = (parameter("table"), parameter("Stamp").as_deref().and_then(Stamp::new));
            let is_for_access_control = parameter("DeviceType").is_some_and(|kind| kind.eq_ignore_ascii_case("acc"));
            Ok(Some(Visit { app: app.clone(), serial, terminal, zone, now, table, stamp, is_for_access_control }))
        });
        Ok(visit?.ok_or_else(stranger)?)
    }
}

impl Visit {
    async fn note(&self, contact: Contact) -> Result<(), Problem> {
        let contact = NoteContact { serial: self.serial.clone(), contact };
        if contact.is_news_for(&self.terminal, self.now) {
            self.app.engine.execute(contact).await?;
        }
        Ok(())
    }

    /// Only `last_seen` hangs on it, so a failure is no reason to refuse the request.
    async fn note_plainly(&self) {
        self.note(Contact::Plain).await.ok();
    }
}

async fn receive_table(visit: Visit, body: Body) -> Result<String, Problem> {
    let table = visit.table.as_deref().unwrap_or_default().to_ascii_uppercase();
    let lines = match table.as_str() {
        // Acknowledging it could lose punches.
        "" => refuse!(missing_table at "table" => "`table` is missing"),
        "ATTLOG" => punches::receive(visit, body).await?,
        // These hold the punches of a terminal in access-control mode.
        "RTLOG" | "TRANSACTION" => return Err(refuse_access_control(visit).await),
        _ if visit.is_for_access_control => return Err(refuse_access_control(visit).await),
        "TABLEDATA" if visit.terminal.status.is_in_access_mode => return Err(refuse_access_control(visit).await),
        "OPTIONS" | "ERRORLOG" | "ATTPHOTO" => return pass_over(visit, body).await.map(String::from),
        _ => discard(visit, body).await?,
    };
    Ok(format!("OK: {lines}"))
}

/// The terminal keeps its punches, and its `problem` tells an admin what to change.
async fn refuse_access_control(visit: Visit) -> Problem {
    visit.note(Contact::AccessControl).await.err().unwrap_or_else(|| in_access_mode().into())
}

async fn pass_over(visit: Visit, body: Body) -> Result<&'static str, Problem> {
    discard(visit, body).await.map(|_| "OK")
}

/// Counts a body's lines. It may hold passwords, fingerprints and photos, so nothing of it is kept or logged.
async fn discard(visit: Visit, mut body: Body) -> Result<u64, Problem> {
    let (mut lines, mut bytes, mut is_line_blank) = (0, 0, true);
    while let Some(frame) = tokio::time::timeout(visit.app.service.body_timeout, body.frame())
        .await
        .map_err(|_| body_timed_out(&visit.app))?
    {
        let data = frame.map_err(std::io::Error::other)?.into_data().unwrap_or_default();
        bytes += data.len() as u64;
        refuse_if!(bytes > limits::UPLOAD_BYTES, TooLarge::terminal_upload_too_large =>
            "an upload has at most {limit_mib} MiB", limit_mib = limits::UPLOAD_BYTES >> 20);
        for byte in &data {
            lines += u64::from(is_line_blank && !punch_log::is_blank(byte));
            is_line_blank = *byte == b'\n' || is_line_blank && punch_log::is_blank(byte);
        }
    }
    visit.note_plainly().await;
    Ok(lines)
}
