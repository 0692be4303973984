//! Reads a file of members. A column that the file lacks keeps what is recorded, and an empty cell clears it.

use std::io::Read;

use compact_str::{CompactString, format_compact};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Importing,
    bad_rows::{BadRows, Undecoded},
    contents::Sample,
    date_order::{ByDateOrder, date_in_order, day_in_range},
    findings::{ColumnUse, column_name, column_uses, settle, unused_columns},
    header::{self, Choice, columns_named, has_a_date},
    user_column::{self, Users},
    words::Kind,
};
use crate::{
    files::{
        BadRow, DateOrder, Doubt, FileError, ImportOptions, Warning,
        error::quoted,
        room::make_room_for_file,
        stamp::{self, parse_date_cell},
        table::{Row, RowKind, Table, with_table},
    },
    ledger::{Day, Member, MemberPatch, UserId},
    limits,
};

/// A member as the file gives them. A field is null if its cell is empty, or the file lacks its column.
#[derive(Debug, Serialize, ToSchema)]
pub struct PreviewMember {
    pub user: UserId,
    #[schema(value_type = Option<String>)]
    pub name: Option<CompactString>,
    pub joined: Option<Day>,
    pub left: Option<Day>,
}

/// What a file of members held, and how it was understood.
#[derive(Debug)]
pub struct Roster {
    /// Each user is in it once.
    pub members: Vec<(UserId, MemberPatch)>,
    pub columns: Vec<ColumnUse>,
    pub preview: Vec<PreviewMember>,
    pub bad_rows: Vec<BadRow>,
    pub warnings: Vec<Warning>,
}

/// The members and the bad rows that were read so far.
#[derive(Clone, Default)]
struct MemberRows {
    members: Vec<(UserId, MemberPatch)>,
    bad: BadRows,
}

struct Columns {
    /// One column, or those of first and of last names.
    name: Vec<usize>,
    joined: Option<usize>,
    left: Option<usize>,
}

impl Columns {
    fn find(header: &Row, sample: Sample, options: &ImportOptions) -> Result<Columns, FileError> {
        let named = |kind| columns_named(header, kind).next();
        let chosen =
            |role, given, kind| Choice::new(role, given).optional(header, sample.width(header), || named(kind));
        let name = match chosen("name", &options.name_column, Kind::UserName)? {
            None if options.name_column.is_none() => {
                [Kind::FirstName, Kind::LastName].into_iter().filter_map(named).collect()
            }
            whole => Vec::from_iter(whole),
        };
        Ok(Columns {
            name,
            joined: chosen("joined", &options.joined_column, Kind::Joined)?,
            left: chosen("left", &options.left_column, Kind::Left)?,
        })
    }

    fn used_as(&self, column: usize) -> Option<&'static str> {
        let dates = [(self.joined, "joined"), (self.left, "left")];
        self.name
            .contains(&column)
            .then_some("name")
            .or(dates.into_iter().find(|(used, _)| *used == Some(column)).map(|(_, role)| role))
    }

    /// A column of dates under an unknown name may be when people joined or left.
    fn unused_dates(&self, unused: &[usize], header: &Row, sample: Sample, options: &ImportOptions) -> Vec<Warning> {
        let is_open = self.joined.is_none() && options.joined_column.is_none()
            || self.left.is_none() && options.left_column.is_none();
        let could_be = |column: &&usize| {
            sample.has_mostly(**column, stamp::is_written_date) && !Kind::Birth.is_in(header.cell(**column))
        };
        let warn = |column: &usize| {
            let name = quoted(&column_name(header, *column));
            unused_columns(format!(
                "the column {name} was passed over, but holds dates. Set `joined_column` and `left_column` to their columns, or to `none`"
            ))
        };
        unused.iter().filter(|_| is_open).filter(could_be).map(warn).collect()
    }

    fn patch(&self, row: &Row, order: DateOrder) -> Result<MemberPatch, String> {
        let parts = self.name.iter().map(|column| row.cell(*column)).filter(|part| !part.is_empty());
        let name = parts.map(CompactString::from).reduce(|first, last| format_compact!("{first} {last}"));
        let [joined, left] =
            [self.joined, self.left].map(|column| column.map(|column| day_in(row.cell(column), order)).transpose());
        let patch = MemberPatch { name: (!self.name.is_empty()).then_some(name), joined: joined?, left: left? };
        // Saving the member would refuse the same values, but could not say which line they are on.
        Member::default().patched(&patch).map(|_| patch).map_err(|why| why.to_string())
    }
}

pub fn read_roster(input: impl Read, importing: Importing) -> Result<Roster, FileError> {
    let options = importing.options;
    let classify = |row: &Row| if is_header(row, options) { RowKind::Header } else { RowKind::Other };
    with_table(input, options, importing.make_room, &classify, &|table| read_table(table, importing))
}

fn is_header(row: &Row, options: &ImportOptions) -> bool {
    !has_a_date(row) && user_column::is_named_in(row, options)
}

fn read_table(mut table: Table, importing: Importing) -> Result<Roster, FileError> {
    let (options, user_choice) = (importing.options, user_column::choice(importing.options));
    if options.user.is_some() {
        return Err(FileError::Invalid("`user` is for a file of one person's sign-ins, and not for a roster".into()));
    }
    let names_a_date =
        |row: &Row| [Kind::Joined, Kind::Left].into_iter().any(|kind| columns_named(row, kind).next().is_some());
    let index = table
        .head()
        .iter()
        .position(|row| is_header(row, options) || (user_choice.index().is_some() && names_a_date(row)));
    let Some(index) = index else {
        return Err(header::missing(header::likeliest_header(table.head(), names_a_date)?, &[user_choice]));
    };
    let (header, max_cells) = (table.take_header(index)?, table.max_cells());
    let sample = Sample(table.head());
    let users = Users::new(user_column::find(&header, sample, options), sample, false, importing);
    let users = users.ok_or_else(|| header::missing(&header, &[user_choice]))?;
    let columns = Columns::find(&header, sample, options)?;
    let used_as = |column| if Some(column) == users.column() { Some("user") } else { columns.used_as(column) };
    let (used, unused): (Vec<usize>, Vec<usize>) =
        (0..sample.width(&header)).partition(|column| used_as(*column).is_some());
    let mut warnings = columns.unused_dates(&unused, &header, sample, options);
    // Each member has one row, so ids that count up are nothing odd, and only another column of ids casts doubt on them.
    let id_columns: Vec<usize> =
        unused.into_iter().filter(|column| user_column::looks_like_ids(*column, &header, sample)).collect();
    warnings.extend(user_column::doubt(&users, &id_columns, &header, sample, options));
    let column_uses = column_uses(&header, sample.width(&header), used_as);

    let (mut by_order, mut row, mut undecoded) =
        (ByDateOrder::<MemberRows>::new(options.date_order), Row::default(), Undecoded::default());
    while table.read(&mut row)? {
        if table.rows_read() > limits::MEMBERS as u64 {
            return Err(FileError::TooLarge(format!("the limit for a roster is {} members", limits::MEMBERS)));
        }
        let user = undecoded
            .check(&row, used.iter().copied())
            .and_then(|()| row.check_shape(max_cells))
            .and_then(|()| users.read(&row));
        for cell in [columns.joined, columns.left].into_iter().flatten().map(|column| row.cell(column)) {
            parse_date_cell(cell).map_or(Ok(()), |stamp| by_order.observe_date(stamp.date, row.line, cell))?;
        }
        for (order, rows) in by_order.candidates() {
            match user.clone().and_then(|user| Ok((user, columns.patch(&row, order)?))) {
                Ok(member) => rows.members.push(member),
                Err(cause) => rows.bad.add(row.line, &cause),
            }
        }
    }
    undecoded.finish(table.rows_read(), options)?;
    let MemberRows { mut members, bad } = by_order.finish()?;
    let rest_is_understood = warnings.is_empty() && 2 * bad.count <= table.rows_read();
    make_room_for_file(importing.make_room, (members.len() * size_of::<usize>()) as u64)?;
    warnings.extend(keep_last_rows(&mut members).into_iter().chain(table.other_sheets_warning()));
    let preview = members.iter().take(limits::PREVIEW_ROWS).cloned().map(|(user, patch)| PreviewMember {
        user,
        name: patch.name.flatten(),
        joined: patch.joined.flatten(),
        left: patch.left.flatten(),
    });
    let (preview, bad_rows) = (preview.collect(), bad.list_or_refuse(options, rest_is_understood)?);
    Ok(Roster { members, columns: column_uses, preview, bad_rows, warnings: settle(warnings, options.strict)? })
}

/// Leaves only each user's last row, and warns if an earlier one differed from it.
fn keep_last_rows(members: &mut Vec<(UserId, MemberPatch)>) -> Option<Warning> {
    let mut by_user: Vec<u32> = (0..members.len() as u32).collect();
    by_user.sort_by_key(|index| &members[*index as usize].0);
    let (mut is_last, mut differing) = (vec![true; members.len()], Vec::new());
    for pair in by_user.windows(2) {
        let (earlier, later) = (&members[pair[0] as usize], &members[pair[1] as usize]);
        is_last[pair[0] as usize] = earlier.0 != later.0;
        differing.extend((earlier.0 == later.0 && earlier.1 != later.1).then_some(&earlier.0));
    }
    differing.dedup();
    let warning = differing.first().map(|first| Warning {
        code: Doubt::RepeatedUsers,
        detail: format!(
            "{} of the ids, such as {}, have rows that differ, and the last row counts. Mend the file, or set `user_column` to \
             a column that tells people apart",
            differing.len(),
            quoted(&first.to_string())
        ),
    });
    let mut is_last = is_last.into_iter();
    members.retain(|_| is_last.next().unwrap_or(true));
    warning
}

/// The date as it is written in the cell, ignoring any time after it. A blank cell gives `None`.
fn day_in(cell: &str, order: DateOrder) -> Result<Option<Day>, String> {
    if stamp::is_blank(cell) {
        return Ok(None);
    }
    let stamp = parse_date_cell(cell).ok_or_else(|| format!("{} is not a date that can be read", quoted(cell)))?;
    day_in_range(date_in_order(stamp.date, order, cell)?, cell).map(Some)
}
