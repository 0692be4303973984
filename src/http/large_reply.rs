//! JSON replies that can be large. They are written off the async threads, into memory that is reserved piece by piece
//! and given back as the caller reads it.

use std::{
    collections::VecDeque,
    convert::Infallible,
    io::{self, Write},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use axum::{
    body::{Body, Bytes, HttpBody},
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use hyper::body::{Frame, SizeHint};
use serde::{Serialize, Serializer};

use super::{App, extract::on_json_thread, problem::Problem};
use crate::{
    bits::StopFlag,
    engine::{EngineError, MemoryBudget, ReadContext, Reservation},
    ledger::Name,
};

/// A reply that fits in one piece is small, and needs no reservation.
const PIECE_BYTES: usize = 32 << 10;

pub type LargeReply = Result<WrittenJson, Problem>;

/// Runs a report, and writes its reply in the same turn.
pub async fn report_as_json<T: Serialize>(
    app: &App,
    report: impl FnOnce(&ReadContext) -> Result<T, Problem> + Send + 'static,
) -> LargeReply {
    report_on_as_json(app, &[], report).await
}

/// The same for a report that reads the streaks or statuses of these activities. See `Engine::report_on`.
pub async fn report_on_as_json<T: Serialize>(
    app: &App,
    activities: &[Name],
    report: impl FnOnce(&ReadContext) -> Result<T, Problem> + Send + 'static,
) -> LargeReply {
    let memory = app.engine.memory_budget.clone();
    app.engine
        .report_on(activities, move |context| {
            Ok(report(context).and_then(|value| write(&memory, &value, &context.stop)))
        })
        .await?
}

/// Writes a small value at once, and a large one on another thread.
pub async fn as_json<T: Serialize + Send + 'static>(app: &App, value: T) -> LargeReply {
    let mut small = OnePiece(Vec::new());
    if serde_json::to_writer(&mut small, &value).is_ok() {
        return Ok(WrittenJson { pieces: VecDeque::from([small.0.into()]), reservation: None });
    }
    let memory = app.engine.memory_budget.clone();
    on_json_thread(move || write(&memory, &value, &StopFlag::default())).await
}

/// A list whose entries are made one by one while it is written, so that they are never all in memory.
pub struct LazyList<T> {
    numbers: Vec<u64>,
    entry: Box<dyn Fn(u64) -> T + Send>,
}

impl<T> LazyList<T> {
    pub fn new(numbers: Vec<u64>, entry: impl Fn(u64) -> T + Send + 'static) -> LazyList<T> {
        LazyList { numbers, entry: Box::new(entry) }
    }
}

impl<T: Serialize> Serialize for LazyList<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.numbers.iter().map(|number| (self.entry)(*number)))
    }
}

/// Fails once what is written is no longer small.
struct OnePiece(Vec<u8>);

impl Write for OnePiece {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > PIECE_BYTES {
            return Err(io::ErrorKind::WriteZero.into());
        }
        self.0.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(memory: &Arc<MemoryBudget>, value: &impl Serialize, stop: &StopFlag) -> LargeReply {
    let mut writer = PieceWriter { memory, stop, piece: Vec::new(), written: WrittenJson::default() };
    serde_json::to_writer(&mut writer, value).map_err(|error| {
        io::Error::from(error).downcast::<Problem>().unwrap_or_else(|_| EngineError::Panicked.into())
    })?;
    writer.written.pieces.push_back(writer.piece.into());
    Ok(writer.written)
}

struct PieceWriter<'a> {
    memory: &'a Arc<MemoryBudget>,
    stop: &'a StopFlag,
    piece: Vec<u8>,
    written: WrittenJson,
}

impl PieceWriter<'_> {
    #[cold]
    fn start_next_piece(&mut self) -> Result<(), Problem> {
        if self.stop.is_set() {
            return Err(Problem::caller_gone());
        }
        let reservation = self.written.reservation.get_or_insert_with(|| self.memory.empty_reservation());
        reservation.grow(PIECE_BYTES as u64)?;
        let full = std::mem::replace(&mut self.piece, Vec::with_capacity(PIECE_BYTES));
        reservation.mark_allocated();
        self.written.pieces.push_back(full.into());
        Ok(())
    }

    #[cold]
    fn write_across_pieces(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[self.write(bytes)?..];
        }
        Ok(())
    }
}

impl Write for PieceWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == PIECE_BYTES {
            self.start_next_piece().map_err(io::Error::other)?;
        }
        self.piece.write(&bytes[..bytes.len().min(PIECE_BYTES - self.piece.len())])
    }

    /// serde_json writes a few bytes at a time, so the usual case has to be inlined.
    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.piece.len() + bytes.len() > PIECE_BYTES {
            return self.write_across_pieces(bytes);
        }
        self.piece.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A reply's body, as far as it has not been sent.
#[derive(Default)]
pub struct WrittenJson {
    pieces: VecDeque<Bytes>,
    reservation: Option<Reservation>,
}

impl HttpBody for WrittenJson {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let piece = self.pieces.pop_front();
        let unsent_bytes = (self.pieces.len() * PIECE_BYTES) as u64;
        self.reservation.iter_mut().for_each(|reservation| reservation.shrink_to(unsent_bytes));
        Poll::Ready(piece.map(|piece| Ok(Frame::data(piece))))
    }

    fn is_end_stream(&self) -> bool {
        self.pieces.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        // All pieces but the last are full.
        let bytes = self.pieces.back().map_or(0, |last| (self.pieces.len() - 1) * PIECE_BYTES + last.len());
        SizeHint::with_exact(bytes as u64)
    }
}

impl IntoResponse for WrittenJson {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], Body::new(self)).into_response()
    }
}
