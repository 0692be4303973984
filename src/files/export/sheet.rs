//! The attendance sheet as a CSV or xlsx file.

use std::{
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
};

use chrono::Datelike;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use crate::{
    files::formula,
    ledger::Status,
    reports::{Sheet, SheetRow},
};

pub fn write_csv(sheet: &Sheet, out: &mut dyn Write) -> io::Result<()> {
    // Without the byte order mark, Excel reads the file in the system's code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let days = sheet.days.days().map(|day| day.to_string());
    csv.write_record(
        ["user", "name"].map(String::from).into_iter().chain(days).chain(SheetRow::TOTALS.map(String::from)),
    )?;
    for (row, _) in sheet.rows() {
        csv.write_field(&*formula::escape(&row.user.to_string()))?;
        csv.write_field(&*formula::escape(row.name.as_deref().unwrap_or_default()))?;
        row.statuses.iter().try_for_each(|status| csv.write_field(<&str>::from(*status)))?;
        csv.write_record(row.totals().map(|total| total.to_string()))?;
    }
    csv.flush()
}

/// For each kind of day: its symbol, its meaning, and its text and fill colours.
/// The symbols keep the kinds apart when the sheet is printed without colour.
const SYMBOLS: [(&str, &str, u32, u32); 6] = [
    ("✓", "signed", 0x1B6B3A, 0xD9F2E1),
    ("L", "late", 0x8A5300, 0xFFE9B8),
    ("E", "excused", 0x1D4F91, 0xDCE9FA),
    ("A", "absent", 0xA61B1B, 0xFBDADA),
    ("–", "off", 0x8A9099, 0xF0F1F3),
    ("·", "pending", 0x8A9099, 0xFFFFFF),
];
const TOTALS: [&str; 7] = ["Required", "Signed", "On days off", "Late", "Excused", "Absent", "Pending"];
const FIRST_DAY_COLUMN: u16 = 2;
const HEADER_ROW: u32 = 2;
const ROWS_BETWEEN_FLUSHES: u32 = 256;

/// The index in `SYMBOLS` of a day with that status.
fn symbol_index(status: Status, late: bool) -> usize {
    match status {
        Status::Signed => usize::from(late),
        Status::Excused | Status::Frozen => 2,
        Status::Absent => 3,
        Status::Off => 4,
        Status::Pending => 5,
    }
}

struct Styles {
    text: Format,
    number: Format,
    header: Format,
    symbols: [Format; 6],
}

impl Styles {
    fn new() -> Styles {
        let cell = Format::new()
            .set_border(FormatBorder::Thin)
            .set_border_color(0xD5D9DE)
            .set_align(FormatAlign::VerticalCenter);
        let number = cell.clone().set_align(FormatAlign::Center);
        Styles {
            // The format is text, so that editing the cell does not turn `007` into 7.
            text: cell.set_num_format("@"),
            header: number.clone().set_bold().set_text_wrap().set_font_color(0xFFFFFF).set_background_color(0x27364B),
            symbols: SYMBOLS.map(|(_, _, ink, fill)| number.clone().set_font_color(ink).set_background_color(fill)),
            number,
        }
    }
}

/// The rows wait in a temporary file until all are made. Meanwhile `out` is flushed now and then, so that it can end
/// the work by failing.
pub fn write_xlsx(sheet: &Sheet, out: &mut (dyn Write + Send)) -> io::Result<()> {
    let mut out = FailsOnce { out, failure: None };
    let write = || {
        let mut workbook = Workbook::new();
        write_page(workbook.add_worksheet_with_constant_memory()?, sheet, &mut out)?;
        workbook.save_to_writer(&mut out)
    };
    let written = panic::catch_unwind(AssertUnwindSafe(write));
    match (out.failure, written) {
        (Some(failure), _) => Err(failure),
        (None, Ok(Err(XlsxError::TempFileError(_, cause)))) => Err(temporary_folder_failed(&cause)),
        (None, Ok(written)) => written.map_err(io::Error::other),
        // The library panics if a write to its temporary file fails, with the system's error in the message.
        (None, Err(panicked)) => match panicked.downcast_ref::<String>().filter(|message| message.contains("Os {")) {
            Some(message) => Err(temporary_folder_failed(message)),
            None => panic::resume_unwind(panicked),
        },
    }
}

fn temporary_folder_failed(cause: &dyn std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "a workbook needs room in the temporary folder `{}`: set TMPDIR to one that can be written, or download \
         sheet.csv ({cause})",
        std::env::temp_dir().display()
    ))
}

/// Discards what is written after a failure. The zip library tries to finish its archive when it is dropped, and would
/// print a second failure into the log.
struct FailsOnce<'a> {
    out: &'a mut (dyn Write + Send),
    failure: Option<io::Error>,
}

impl Write for FailsOnce<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.failure.is_some() {
            return Ok(bytes.len());
        }
        self.out.write(bytes).map_err(|error| self.failure.insert(error).kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.failure.is_some() {
            return Ok(());
        }
        self.out.flush().map_err(|error| self.failure.insert(error).kind().into())
    }
}

fn write_title_and_header(page: &mut Worksheet, sheet: &Sheet, styles: &Styles) -> Result<(), XlsxError> {
    let title = format!("Attendance {}: {}", sheet.period(" to "), sheet.activity.name);
    page.write_string_with_format(0, 0, title, &Format::new().set_bold().set_font_size(14))?;
    let note = Format::new().set_font_color(0x5B6470);
    page.write_string_with_format(1, 0, format!("As of {}", sheet.today), &note)?;
    for (column, ((symbol, meaning, ..), style)) in
        (FIRST_DAY_COLUMN..).step_by(4).zip(SYMBOLS.iter().zip(&styles.symbols))
    {
        page.write_string_with_format(1, column, *symbol, style)?.write_string_with_format(
            1,
            column + 1,
            *meaning,
            &note,
        )?;
    }

    page.set_row_height(HEADER_ROW, 32)?;
    let day_off = styles.header.clone().set_background_color(0x76849A);
    let days = sheet.days.days().map(|day| {
        let style = if sheet.activity.settings.is_workday(day) { &styles.header } else { &day_off };
        (format!("{}\n{:.2}", day.date().day(), day.date().weekday().to_string()), 4, style)
    });
    let plain = |width| move |text: &str| (text.to_string(), width, &styles.header);
    let columns = [plain(20)("User"), plain(22)("Name")].into_iter().chain(days).chain(TOTALS.map(plain(10)));
    for (column, (text, width, style)) in (0..).zip(columns) {
        page.set_column_width(column, width)?.write_string_with_format(HEADER_ROW, column, text, style)?;
    }
    Ok(())
}

fn write_page(page: &mut Worksheet, sheet: &Sheet, out: &mut dyn Write) -> Result<(), XlsxError> {
    let (styles, days) = (Styles::new(), sheet.days);
    page.set_name(sheet.month().to_string())?
        .set_freeze_panes(HEADER_ROW + 1, FIRST_DAY_COLUMN)?
        .set_screen_gridlines(false);
    page.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(HEADER_ROW, HEADER_ROW)?.set_footer("&C&P / &N");
    write_title_and_header(page, sheet, &styles)?;

    let (mut line, mut sums) = (HEADER_ROW + 1, vec![0; days.len() + TOTALS.len()]);
    for (row, _) in sheet.rows() {
        page.write_string_with_format(line, 0, row.user.to_string(), &styles.text)?;
        page.write_string_with_format(line, 1, row.name.as_deref().unwrap_or_default(), &styles.text)?;
        for (column, (day, status)) in (FIRST_DAY_COLUMN..).zip(days.days().zip(&row.statuses)) {
            let symbol = symbol_index(*status, row.late_days.contains(&day));
            page.write_string_with_format(line, column, SYMBOLS[symbol].0, &styles.symbols[symbol])?;
        }
        for (column, total) in (FIRST_DAY_COLUMN + days.len() as u16..).zip(row.totals()) {
            page.write_number_with_format(line, column, total, &styles.number)?;
        }
        let signed = row.statuses.iter().map(|status| u32::from(*status == Status::Signed));
        sums.iter_mut().zip(signed.chain(row.totals())).for_each(|(sum, value)| *sum += value);
        line += 1;
        if line.is_multiple_of(ROWS_BETWEEN_FLUSHES) {
            out.flush().map_err(XlsxError::IoError)?;
        }
    }

    let total = styles.number.clone().set_bold().set_background_color(0xE7EAEE).set_shrink();
    page.write_string_with_format(line, 0, "Total", &total)?.write_blank(line, 1, &total)?;
    for (column, sum) in (FIRST_DAY_COLUMN..).zip(sums) {
        page.write_number_with_format(line, column, sum, &total)?;
    }
    Ok(())
}
