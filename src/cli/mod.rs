//! The command line: flags, start-up, and the commands that call a running service.

mod backup;
mod client;
mod databases;
mod export;
mod import;
mod import_redis;
mod in_process;
mod secret_files;
mod serve;
mod serve_flags;
mod system_zone;
mod zone_rules;

use std::{io::Write, process::ExitCode};

use clap::{Parser, Subcommand, error::ErrorKind};

pub use self::in_process::serve_in_process;
use crate::access::without_password_of;

/// A durable sign-in and attendance service on bitmaps. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 110, after_help = serve_flags::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve_flags::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    #[command(after_help = serve_flags::EXAMPLES)]
    Serve(Box<serve_flags::Serve>),
    /// Send a file of sign-ins or members to a running service
    Import(import::Import),
    /// Write an activity's days to standard output, as CSV or NDJSON
    Export(export::Export),
    /// Save a workspace of a running service to one consistent file
    Backup(backup::Save),
    /// Fill an empty database, or make a workspace, from a backup
    Restore(backup::Restore),
    /// Copy sign-ins out of a live Redis
    ImportRedis(import_redis::ImportRedis),
    /// Exit with 0 if the service is ready
    Health(client::Client),
    /// Print the OpenAPI description of the routes
    Openapi,
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(serve) => serve.run(),
        Command::Import(import) => import.run(),
        Command::Export(export) => export.run(),
        Command::Backup(save) => save.run(),
        Command::Restore(restore) => restore.run(),
        Command::ImportRedis(import) => import.run(),
        Command::Health(client) => client.check_health(),
        Command::Openapi => Ok(std::io::stdout().write_all(crate::http::openapi().as_bytes())?),
    }
}

/// True if clap's message quotes a word that stands after a key flag. In `--admin-key A, B` the stray word is a key
/// too, so the message must not be printed.
fn quotes_a_key(error: &clap::Error) -> bool {
    let (message, words) = (error.to_string(), std::env::args_os().map(|word| word.display().to_string()));
    let mut rest = words.skip_while(|word| !(word.starts_with("--") && word.contains("-key"))).skip(1);
    error.use_stderr() && rest.any(|word| !word.starts_with("--") && message.contains(&format!("'{word}'")))
}

/// The message without the password of any URL among the arguments and variables. Everything that a failure prints
/// passes through here, since a URL that is given in the wrong place is quoted as a file's name or as a stray word.
fn without_passwords(message: String) -> String {
    let arguments = std::env::args_os().map(|word| word.display().to_string());
    let values = arguments.map(|word| match word.split_once('=') {
        Some((flag, value)) if flag.starts_with("--") => value.into(),
        _ => word,
    });
    let variables = std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"DAYBIT_"));
    let given = values.chain(variables.map(|(_, value)| value.display().to_string()));
    // An extra database comes after its name, and a variable can hold several.
    let given = given.flat_map(|text| {
        let named = text.split(' ').filter_map(|one| Some(one.split_once('=')?.1.to_string()));
        [text.clone()].into_iter().chain(Vec::from_iter(named.filter(|url| url.contains("://"))))
    });
    given.fold(message, |message, text| without_password_of(&text, &message))
}

/// Prints clap's help or its complaint, which quote variables and arguments.
fn exit_with(error: clap::Error) -> ! {
    let shown = without_passwords(error.to_string());
    if shown == error.to_string() {
        // Only clap's own printing has colours.
        error.exit();
    }
    let _ =
        if error.use_stderr() { write!(std::io::stderr(), "{shown}") } else { write!(std::io::stdout(), "{shown}") };
    std::process::exit(error.exit_code())
}

pub fn main() -> ExitCode {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds with nothing but a C compiler")]
    rustls::crypto::ring::default_provider().install_default().expect("no other provider is installed");
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli),
        // A bad value is reported in one line, like any other failure, and without clap's hint about --help.
        Err(error) if error.kind() == ErrorKind::ValueValidation => {
            let message = without_passwords(error.to_string());
            Err(anyhow::anyhow!("{}", message.lines().next().unwrap_or_default().trim_start_matches("error: ")))
        }
        Err(error) if error.kind() != ErrorKind::InvalidValue && quotes_a_key(&error) => {
            Err(anyhow::anyhow!("a word after a key belongs to no flag: separate keys by commas, with no spaces"))
        }
        Err(error) => exit_with(error),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("daybit: {}", without_passwords(format!("{error:#}")));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
