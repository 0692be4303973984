//! Copies a workspace's tables, row for row, to another database of either kind.

use super::{
    Result, Store,
    sql::{Database, Lane, Param, Row},
};

/// What one transaction writes, unless a single row is larger.
const STEP_BYTES: usize = 4 << 20;
const FIRST_STEP_ROWS: usize = 64;
const MOST_STEP_ROWS: usize = 8_192;
const ROWS_PER_INSERT: usize = 64;

#[derive(Clone, Copy)]
enum Kind {
    Int,
    Bytes,
    Text,
}

use Kind::{Bytes, Int, Text};

pub(super) struct Table {
    pub name: &'static str,
    pub columns: &'static str,
    kinds: &'static [Kind],
    /// How many of the first columns are its key. A table with none has one row.
    key_columns: usize,
}

const fn table(name: &'static str, key_columns: usize, columns: &'static str, kinds: &'static [Kind]) -> Table {
    Table { name, columns, kinds, key_columns }
}

/// The tables that are left out concern replicas or a file, or only the main database.
pub(super) const TABLES: &[Table] = &[
    table("journal", 1, "seq, hash, stage, body", &[Int, Int, Int, Bytes]),
    table("manifest", 0, "seq, hash, records, last_stage, taken_at", &[Int; 5]),
    table("stages", 1, "id, owner, touched_at, abandoned", &[Int; 4]),
    table("parts", 2, "stage, number, bytes", &[Int, Int, Bytes]),
    table("records", 2, "key, stage, bytes, fingerprint", &[Bytes, Int, Bytes, Bytes]),
    table("audit", 2, "seq, place, activity, user_number, note, details", &[Int, Int, Text, Int, Bytes, Bytes]),
    table("forgotten", 2, "seq, place, activity, user_number", &[Int, Int, Text, Int]),
    table("clock", 0, "trusted_at", &[Int]),
    table("feed", 2, "activity, seq, hash, entries", &[Text, Int, Int, Bytes]),
    table("feed_starts", 1, "activity, seq, place, hash", &[Text, Int, Int, Int]),
    table("feed_erasures", 2, "user_number, seq", &[Int, Int]),
    table("webhooks", 1, "id, activity, setup, progress, owner, owned_until", &[Int, Text, Bytes, Bytes, Int, Int]),
    table("erasure_lists", 3, "target, seq, part, users", &[Text, Int, Int, Bytes]),
];

enum Value {
    Int(Option<i64>),
    Bytes(Option<Vec<u8>>),
    Text(Option<String>),
}

impl Value {
    fn param(&self) -> Param<'_> {
        match self {
            Value::Int(number) => Param::Int(*number),
            Value::Bytes(bytes) => Param::Bytes(bytes.as_deref()),
            Value::Text(text) => text.as_deref().map_or(Param::NoText, Param::Text),
        }
    }

    fn bytes(&self) -> usize {
        if let Value::Bytes(Some(bytes)) = self { bytes.len() } else { size_of::<Value>() }
    }
}

/// Such as `($4, $5, $6)`.
fn placeholders(first: usize, count: usize) -> String {
    format!("({})", Vec::from_iter((first..first + count).map(|number| format!("${number}"))).join(", "))
}

impl Table {
    fn read(&self, row: &dyn Row) -> Result<Vec<Value>> {
        let value = |(column, kind): (usize, &Kind)| match kind {
            Int => row.optional_int(column).map(Value::Int),
            Bytes => row.optional_bytes(column).map(|bytes| Value::Bytes(bytes.map(Vec::from))),
            Text => row.optional_text(column).map(|text| Value::Text(text.map(String::from))),
        };
        self.kinds.iter().enumerate().map(value).collect()
    }

    /// Its parameters are the key to go on after, unless it is for the first rows.
    fn select(&self, is_first: bool, limit: usize) -> String {
        let Table { name, columns, key_columns, .. } = *self;
        let key = Vec::from_iter(columns.split(", ").take(key_columns.max(1))).join(", ");
        let after = if is_first { String::new() } else { format!("WHERE ({key}) > {}", placeholders(1, key_columns)) };
        format!("SELECT {columns} FROM {name} {after} ORDER BY {key} LIMIT {limit}")
    }

    fn write(&self, target: &Store, rows: &[Vec<Value>], is_first: bool) -> Result<()> {
        let (mut sql, Table { name, columns, kinds, .. }) = (target.database.begin(Lane::Bulk)?, self);
        if is_first {
            // A new database starts with a few rows of its own.
            sql.execute(&format!("DELETE FROM {name}"), &[])?;
        }
        for rows in rows.chunks(ROWS_PER_INSERT) {
            let tuples = Vec::from_iter((0..rows.len()).map(|row| placeholders(1 + row * kinds.len(), kinds.len())));
            let params = Vec::from_iter(rows.iter().flatten().map(Value::param));
            sql.execute(&format!("INSERT INTO {name} ({columns}) VALUES {}", tuples.join(", ")), &params)?;
        }
        sql.commit()
    }
}

impl Store {
    /// Copies everything as of one moment into a new database. `between_steps` can stop it.
    pub fn copy_to(&self, target: &Store, mut between_steps: impl FnMut() -> Result<()>) -> Result<()> {
        let mut source = self.database.begin(Lane::Read)?;
        for table in TABLES {
            let (mut after, mut limit) = (Vec::<Value>::new(), FIRST_STEP_ROWS);
            loop {
                between_steps()?;
                let (mut rows, mut bytes, is_first) = (Vec::new(), 0, after.is_empty());
                let key = Vec::from_iter(after.iter().map(Value::param));
                source.query(&table.select(is_first, limit), &key, &mut |row| {
                    if bytes < STEP_BYTES {
                        let values = table.read(row)?;
                        bytes += values.iter().map(Value::bytes).sum::<usize>();
                        rows.push(values);
                    }
                    Ok(())
                })?;
                table.write(target, &rows, is_first)?;
                let has_more = rows.len() == limit || bytes >= STEP_BYTES;
                limit = if bytes < STEP_BYTES { MOST_STEP_ROWS.min(2 * limit) } else { rows.len() };
                let Some(last) = rows.pop().filter(|_| has_more) else { break };
                after = last.into_iter().take(table.key_columns).collect();
            }
        }
        let mut sql = target.database.begin(Lane::Bulk)?;
        // Whoever was writing these stays behind.
        sql.execute("UPDATE stages SET abandoned = 1", &[])?;
        sql.commit()
    }
}
