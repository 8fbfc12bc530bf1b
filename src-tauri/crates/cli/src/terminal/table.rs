//! Columns for people.

use textwrap::core::display_width;

use super::inert;

/// Rows under their headings, with every cell made inert.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut lines = vec![headings.map(str::to_owned)];
    lines.extend(rows.into_iter().map(|row| row.map(|cell| inert(&cell))));
    let widths: [usize; N] = std::array::from_fn(|column| {
        lines.iter().map(|cells| display_width(&cells[column])).max().unwrap_or_default()
    });
    let line = |cells: &[String; N]| {
        let padded = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width - display_width(cell) + 2)
        };
        cells.iter().zip(widths).map(padded).collect::<String>().trim_end().to_owned()
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}
