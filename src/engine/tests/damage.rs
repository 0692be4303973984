//! A database that is damaged, or that a later release wrote, is refused at the start by the name of what is at fault.

use std::io::Write;

use super::{Disk, checkpoint, kill, large_import, prelude::*, sign_in, today};

/// A checkpoint as of batch 2, of `sign`'s settings and one tile. Batches 3 to 7 follow: a sign-in, two that
/// number the import's ids, the import, which is staged, and a sign-in.
async fn written_disk() -> Disk {
    let disk = Disk::new();
    let engine = disk.start().await;
    sign_in(&engine, "1").await.unwrap();
    checkpoint(&engine, false).await.unwrap();
    sign_in(&engine, "2").await.unwrap();
    engine.execute_large(large_import(today() - 1)).await.unwrap();
    sign_in(&engine, "3").await.unwrap();
    kill(engine).await;
    disk
}

async fn refusal(disk: &Disk) -> String {
    disk.start_watched(|_| Ok(())).await.err().expect("the start is refused").to_string()
}

/// Flips the first, a middle and the last byte of one value in turn.
async fn assert_flips_are_refused(table: &str, column: &str, row: &str, expected: &str) {
    let disk = written_disk().await;
    let select = format!("SELECT {column} FROM {table} WHERE {row}");
    let intact: Vec<u8> = disk.connect().query_row(&select, [], |row| row.get(0)).unwrap();
    for index in [0, intact.len() / 2, intact.len() - 1] {
        let mut flipped = intact.clone();
        flipped[index] ^= 0x10;
        let update = format!("UPDATE {table} SET {column} = ?1 WHERE {row}");
        assert_eq!(disk.connect().execute(&update, [flipped]), Ok(1));
        assert_eq!(refusal(&disk).await, expected, "byte {index}");
    }
}

async fn refusal_without(rows: &str) -> String {
    let disk = written_disk().await;
    assert_eq!(disk.connect().execute(&format!("DELETE FROM {rows}"), []), Ok(1));
    refusal(&disk).await
}

/// Chooses the checkpoint's record that is not the settings.
fn the_tile() -> String {
    let settings = format::encode(&RecordKey::Activity(Name::SIGN));
    format!("key != x'{}'", settings.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

#[tokio::test]
async fn a_flipped_byte_in_a_batch_is_refused() {
    assert_flips_are_refused("journal", "body", "seq = 3", "batch 3 of the journal is damaged").await;
    assert_flips_are_refused("journal", "body", "seq = 7", "batch 7 of the journal is damaged").await;
}

#[tokio::test]
async fn a_flipped_byte_in_a_staged_part_is_refused() {
    assert_flips_are_refused("parts", "bytes", "number = 1", "batch 6 of the journal is damaged").await;
}

#[tokio::test]
async fn a_flipped_byte_in_a_tile_is_refused() {
    let expected = "tile 0 of 2025-01-15 (Signed) in activity `sign` is damaged";
    assert_flips_are_refused("records", "bytes", &the_tile(), expected).await;
}

#[tokio::test]
async fn a_missing_batch_or_part_is_refused() {
    for (rows, batch) in [("journal WHERE seq = 2", 2), ("journal WHERE seq = 3", 3), ("parts WHERE number = 0", 6)] {
        assert_eq!(refusal_without(rows).await, format!("batch {batch} of the journal is damaged"));
    }
}

#[tokio::test]
async fn a_missing_record_is_refused() {
    let refusal = refusal_without(&format!("records WHERE {}", the_tile())).await;
    assert_eq!(refusal, "the checkpoint, with 1 of its 2 records, is damaged");
}

#[tokio::test]
async fn a_batch_of_a_later_version_is_refused_by_name() {
    let (disk, version) = (written_disk().await, VERSION + 1);
    let body = seal_as(version, b"batch", b"an unknown event");
    disk.connect().execute("INSERT INTO journal (seq, hash, body) VALUES (8, 0, ?1)", [body]).unwrap();
    let expected = format!("batch 8 of the journal has format version {version}, which needs a newer daybit");
    assert_eq!(refusal(&disk).await, expected);
}

#[tokio::test]
async fn an_event_with_an_unknown_tag_needs_a_newer_daybit() {
    let unknown = [&[MARKER, 0x7e][..], &[1; 500_000]].concat();
    for is_staged in [false, true] {
        let disk = written_disk().await;
        let engine = disk.start().await;
        let last = engine.read_context().await.unwrap().position;
        engine.stop().await.unwrap();
        let staged = is_staged.then(|| engine.store.stage(|out| out.write_all(&unknown), &|| 0).unwrap());
        let (lock, inline) = (engine.store.lock_for_append(&|| 0).unwrap(), if is_staged { &[] } else { &unknown[..] });
        lock.append(last, staged.as_ref(), inline, &[], &FeedWrites::default()).unwrap();
        drop(engine);
        assert_eq!(refusal(&disk).await, "batch 8 of the journal holds a kind of data that needs a newer daybit");
    }
}

#[tokio::test]
async fn a_record_of_a_later_version_is_refused_by_name() {
    let version = VERSION + 1;
    let settings_key = format::encode(&RecordKey::Activity(Name::SIGN));
    for (key, name) in [(settings_key, "the settings of activity `sign`"), (b"an unknown key".to_vec(), "a record")] {
        let disk = written_disk().await;
        let sealed = seal_as(version, &key, b"an unknown record");
        disk.connect().execute("INSERT INTO records (key, stage, bytes) VALUES (?1, 1000, ?2)", (key, sealed)).unwrap();
        assert_eq!(refusal(&disk).await, format!("{name} has format version {version}, which needs a newer daybit"));
    }
}
