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

/// Text from an app or a plugin on one line, with no escape sequence that the terminal would obey.
pub fn plain(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n")
}

pub fn warn(text: &str) {
    note!("{} {}", console::style("warning:").yellow().for_stderr(), plain(text));
}

/// "1 step", "2 steps".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
