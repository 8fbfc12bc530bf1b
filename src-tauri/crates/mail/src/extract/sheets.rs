//! Excel workbooks as lines of tab-separated values.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, SheetType, Xlsx};

use super::{MAX_TEXT_BYTES, office};

/// The columns that Excel has.
const MAX_COLUMNS: u32 = 16_384;

/// Cells are read one by one, since a sheet with two far corners would not fit in memory as a grid.
pub(super) fn read(bytes: &[u8]) -> Option<String> {
    office::open(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).ok()?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut text = String::new();
    for sheet in sheets {
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).ok()?;
        let mut last = None;
        while let Some(cell) = cells.next_cell().ok()? {
            let value = written(cell.get_value().clone().into());
            if value.is_empty() {
                continue;
            }
            if last.is_none() {
                text.extend(["\n\n[Sheet ", &sheet.name, "]"]);
            }
            let (row, column) = cell.get_position();
            let tabs = match last.replace((row, column)) {
                Some((last_row, last_column)) if last_row == row => {
                    column.saturating_sub(last_column).max(1)
                }
                _ => {
                    text.push('\n');
                    column
                }
            };
            text.extend([&*"\t".repeat(tabs.min(MAX_COLUMNS) as usize), &value]);
            if text.len() > MAX_TEXT_BYTES {
                return Some(text);
            }
        }
    }
    Some(text)
}

fn written(value: Data) -> String {
    match value {
        Data::DateTime(moment) => moment_text(moment),
        // Excel shows 15 digits, which hides the noise in sums such as 0.1 + 0.2.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        other => other.to_string().replace(['\t', '\r', '\n'], " "),
    }
}

fn moment_text(moment: ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
        let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let text = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
    text.trim_end_matches(" 00:00:00").to_owned()
}
