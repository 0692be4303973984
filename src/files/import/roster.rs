//! Reads a file of members. A column that the file lacks keeps what is recorded, and an empty cell clears it.

use std::io::Read;

use super::{
    bad_rows::BadRows,
    date_order::{ByDateOrder, date_in_order, day_in_range},
    header::{self, ColumnNames, RequiredColumn, columns_named},
    user_cell::IdStyle,
};
use crate::{
    files::{
        DateOrder, FileError, ImportOptions, MakeRoom,
        error::quoted,
        stamp::parse_stamp,
        table::{Row, RowKind, with_table},
    },
    ledger::{Day, Member, MemberPatch, UserId},
    limits,
};

const NAME: ColumnNames = &["name", "full name", "employee name", "student name", "姓名", "이름"];
const JOINED: ColumnNames = &["joined", "join date", "hire date", "start date", "入职日期", "입사일"];
const LEFT: ColumnNames = &["left", "leave date", "end date", "离职日期", "퇴사일"];

type Members = Vec<(UserId, MemberPatch)>;

/// The members and the bad rows that were read so far.
#[derive(Clone, Default)]
struct MemberRows {
    members: Members,
    bad: BadRows,
}

pub fn read_roster(input: impl Read, options: &ImportOptions, make_room: MakeRoom) -> Result<Members, FileError> {
    let required = [RequiredColumn::user(options.user_column.as_deref())];
    let is_header = |row: &Row| header::is_header(row, &required);
    let classify = |row: &Row| if is_header(row) { RowKind::Header } else { RowKind::Other };
    with_table(input, options, make_room, &classify, |mut table| {
        let head = table.head();
        let names_a_date = |row: &Row| [JOINED, LEFT].iter().any(|names| columns_named(row, names).next().is_some());
        let index =
            head.iter().position(|row| is_header(row) || (required[0].chosen_index().is_some() && names_a_date(row)));
        let index = index.ok_or_else(|| header::unknown_columns(head, &required))?;
        let header = table.take_header(index)?;
        let [name, joined, left] = [NAME, JOINED, LEFT].map(|names| columns_named(&header, names).next());
        let user = required[0].column_in(&header).ok_or_else(|| header::unknown_columns(&[header], &required))?;

        let id_style = IdStyle::new(options.exact_ids, false);
        let (mut by_order, mut row) = (ByDateOrder::<MemberRows>::new(options.date_order), Row::default());
        while table.read(&mut row)? {
            if table.rows_read() > limits::MEMBERS as u64 {
                return Err(FileError::TooLarge(format!("the limit for a roster is {} members", limits::MEMBERS)));
            }
            row.check_encoding([Some(user), name, joined, left].into_iter().flatten())?;
            let [name, joined, left] = [name, joined, left].map(|column| column.map(|column| row.cell(column)));
            for cell in [joined, left].into_iter().flatten() {
                parse_stamp(cell).map_or(Ok(()), |stamp| by_order.observe_date(stamp.date, row.line, cell))?;
            }
            for (order, rows) in by_order.candidates() {
                let user = row.check_shape(table.max_cells()).and_then(|()| id_style.read(row.cell(user)));
                match user.and_then(|user| Ok((user, member_patch(name, joined, left, order)?))) {
                    Ok(member) => rows.members.push(member),
                    Err(cause) => rows.bad.add(row.line, &cause),
                }
            }
        }
        let MemberRows { members, bad } = by_order.finish()?;
        bad.count_or_refuse(options.skip_bad_rows).map(|_| members)
    })
}

fn member_patch(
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
    // Saving the member would refuse the same values, but could not say which line they are on.
    Member::default().patched(&patch).map(|_| patch).map_err(|why| why.to_string())
}

/// The date as it is written in the cell, ignoring any time after it. An empty cell gives `None`.
fn day_in(cell: &str, order: DateOrder) -> Result<Option<Day>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let stamp = parse_stamp(cell).ok_or_else(|| format!("{} is not a date that can be read", quoted(cell)))?;
    day_in_range(date_in_order(stamp.date, order, cell)?, cell).map(Some)
}
