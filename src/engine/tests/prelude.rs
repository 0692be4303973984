//! What the engine's tests use of the crate.

pub(super) use crate::{
    bits::{Bits, Scan},
    engine::{Backup, Clock, Engine, EngineError, clock::real_seconds, loaded::LoadedLedger},
    ledger::{
        Command, Cost, Day, DayRef, Decision, Dictionary, Event, Ledger, Name, NumericIds, RecordKey, Refusal, Signing,
        Timestamp, UserId,
        activities::{
            commands::Configure,
            settings::{MakeUpUpdate, SettingsPatch},
        },
        bitmaps::bit_commands::SetBit,
        core::digest::Digest,
        format::{self, MARKER, VERSION},
        punches::facts::Verdict,
        signing::{
            bulk::{MergePunches, UploadSource},
            make_up::MakeUp,
            receipt::Receipt,
            sign_in::SignIn,
            upload::Punches,
            upload_collector::PunchCollector,
        },
        users::erasure::EraseUser,
        workplace::corrections::{CorrectDay, RequestedCorrection},
    },
    limits,
    store::{Database, FeedWrites, Lane, Manifest, Param, Row, Sqlite, Store, StoreError, Transaction, seal_as},
};
