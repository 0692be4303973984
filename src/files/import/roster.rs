//! Reads a file of members. A column that the file lacks keeps what is recorded, and an empty cell clears it.

use std::io::Read;

use super::{
    date_order::{Readings, day_of, ordered},
    header::{self, Names, Wanted, columns_named},
    user_cell::Ids,
};
use crate::{
    files::{
        DateOrder, FileError, ImportOptions,
        error::{BadRows, quoted},
        stamp::parse_stamp,
        table::{MemoryCheck, Opening, Row, with_table},
    },
    ledger::{Day, Member, MemberPatch, UserId},
    limits,
};

const NAME: Names = &["name", "full name", "employee name", "student name", "姓名", "이름"];
const JOINED: Names = &["joined", "join date", "hire date", "start date", "入职日期", "입사일"];
const LEFT: Names = &["left", "leave date", "end date", "离职日期", "퇴사일"];

type Members = Vec<(UserId, MemberPatch)>;

#[derive(Clone, Default)]
struct Tally {
    members: Members,
    bad: BadRows,
}

pub fn read_roster(input: impl Read, options: &ImportOptions, check_memory: MemoryCheck) -> Result<Members, FileError> {
    let wanted = [Wanted::user(options.user_column.as_deref())];
    let is_header = |row: &Row| header::is_header(row, &wanted);
    let opening = |row: &Row| if is_header(row) { Opening::Header } else { Opening::Other };
    with_table(input, options, check_memory, &opening, |mut table| {
        let head = table.head();
        let names_a_date = |row: &Row| [JOINED, LEFT].iter().any(|names| columns_named(row, names).next().is_some());
        let index = head.iter().position(|row| is_header(row) || (wanted[0].number().is_some() && names_a_date(row)));
        let index = index.ok_or_else(|| header::unknown_columns(head, &wanted))?;
        let header = table.take_header(index)?;
        let [name, joined, left] = [NAME, JOINED, LEFT].map(|names| columns_named(&header, names).next());
        let user = wanted[0].column_in(&header).ok_or_else(|| header::unknown_columns(&[header], &wanted))?;

        let users = Ids::new(options.exact_ids, false);
        let (mut tallies, mut row) = (Readings::<Tally>::new(options.date_order), Row::default());
        while table.read(&mut row)? {
            if table.rows() > limits::MEMBERS as u64 {
                return Err(FileError::TooLarge(format!("the limit for a roster is {} members", limits::MEMBERS)));
            }
            row.check_encoding([Some(user), name, joined, left].into_iter().flatten())?;
            let [name, joined, left] = [name, joined, left].map(|column| column.map(|column| row.cell(column)));
            for cell in [joined, left].into_iter().flatten() {
                parse_stamp(cell).map_or(Ok(()), |stamp| tallies.witness(stamp.date, row.line, cell))?;
            }
            for (order, tally) in tallies.each() {
                let user = row.check_shape(table.most_cells()).and_then(|()| users.read(row.cell(user)));
                match user.and_then(|user| Ok((user, patch(name, joined, left, order)?))) {
                    Ok(member) => tally.members.push(member),
                    Err(cause) => tally.bad.add(row.line, &cause),
                }
            }
        }
        let Tally { members, bad } = tallies.finish()?;
        bad.skipped(options.skip_bad_rows).map(|_| members)
    })
}

fn patch(
    name: Option<&str>,
    joined: Option<&str>,
    left: Option<&str>,
    order: DateOrder,
) -> Result<MemberPatch, String> {
    let patch = MemberPatch {
        name: name.map(|name| (!name.is_empty()).then(|| name.into())),
        joined: joined.map(|cell| day_in(cell, order)).transpose()?,
        left: left.map(|cell| day_in(cell, order)).transpose()?,
    };
    // Saving would refuse the same, but without the line.
    Member::default().patched(&patch).map(|_| patch).map_err(|why| why.to_string())
}

/// The date as it is written, whatever time follows it.
fn day_in(cell: &str, order: DateOrder) -> Result<Option<Day>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let stamp = parse_stamp(cell).ok_or_else(|| format!("{} is not a date that can be read", quoted(cell)))?;
    day_of(ordered(stamp.date, order, cell)?, cell).map(Some)
}
