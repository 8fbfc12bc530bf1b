//! Faults on the line, and the log of commands that they are matched against.

use std::collections::VecDeque;

/// How many commands the log keeps, and how many characters of each.
const LOG_LINES: usize = 10_000;
const LOG_WIDTH: usize = 4_000;

/// One of Bridge's two ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The IMAP port.
    Imap,
    /// The SMTP port.
    Smtp,
}

/// At which point of a command a fault strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// The command has no effect.
    Before,
    /// The command has its effect, and none of its answer is sent.
    After,
    /// The command has its effect, and half of its answer is sent.
    Midway,
}

/// What a fault does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Closes the connection.
    Drop,
    /// Keeps the connection open and never answers again.
    Stall,
    /// Answers NO or 554, and carries on. A refused greeting ends the connection.
    Refuse,
}

/// Something that goes wrong once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The port that it happens on.
    pub protocol: Protocol,
    /// The first words of the command, in any case and without a tag, such as `UID MOVE` or `DATA`.
    /// `.` is the end of an SMTP message, and `GREETING` a new connection.
    pub command: String,
    /// How many such commands pass unharmed first.
    pub skip: usize,
    /// At which point it strikes.
    pub when: When,
    /// What it does.
    pub action: Action,
}

/// The faults that lie in wait, and the commands seen so far.
#[derive(Default)]
pub struct Traffic {
    pub faults: Vec<Fault>,
    pub log: VecDeque<String>,
}

impl Traffic {
    /// Logs a command, and returns the fault that strikes it, if any.
    pub fn command(&mut self, protocol: Protocol, line: &str) -> Option<Fault> {
        // These carry passwords.
        let verb = ["LOGIN", "AUTHENTICATE", "AUTH"]
            .into_iter()
            .find(|verb| begins_with(line.trim_start(), verb));
        if self.log.len() == LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back(verb.unwrap_or(line).chars().take(LOG_WIDTH).collect());
        self.step(protocol, line)
    }

    /// The fault that strikes a step, if any.
    pub fn step(&mut self, protocol: Protocol, line: &str) -> Option<Fault> {
        let mut due = None;
        for (index, fault) in self.faults.iter_mut().enumerate() {
            if fault.protocol == protocol && begins_with(line, &fault.command) {
                match fault.skip.checked_sub(1) {
                    Some(left) => fault.skip = left,
                    None => due = due.or(Some(index)),
                }
            }
        }
        due.map(|index| self.faults.remove(index))
    }
}

fn begins_with(line: &str, words: &str) -> bool {
    line.split_at_checked(words.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(words) && !rest.starts_with(char::is_alphanumeric)
    })
}
