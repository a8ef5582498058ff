//! Writing to a terminal or a pipe.

/// Prints a line of the result. A reader that has gone, as with `| head`, is no reason to panic.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}

/// Prints a line of progress or a warning.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

pub use crate::model::plain::line as plain;

/// No line but the first starts at the margin, where it could pass for one of ours.
pub fn plain_lines(text: &str) -> String {
    crate::model::plain::indented(text, "  ")
}

pub fn warn(text: &str) {
    note!("{} {}", console::style("warning:").yellow().for_stderr(), plain(text));
}

/// "1 step", "2 steps".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
