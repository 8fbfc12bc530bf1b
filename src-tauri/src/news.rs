//! What a change in the overview is worth a notification for. Each thing is told once.

use model::owner::Overview;
use model::{Code, Error, Status};

/// The notifications, each a title and a text.
pub fn between(before: &Overview, now: &Overview) -> Vec<(&'static str, String)> {
    let is_new = |(account, fault): &(&str, &Error)| {
        faults(before).all(|(earlier, told)| (earlier, told.code) != (account, fault.code))
    };
    let faults = faults(now)
        .filter(is_new)
        .map(|(_, fault)| ("Drawbridge needs you", fault.message.clone()));
    let job = now.finished.iter().filter(|_| now.finished != before.finished).map(|job| {
        let title = if job.status == Status::Done { "Finished" } else { "Not all of it was done" };
        (title, job.summary.clone())
    });
    faults.chain(job).collect()
}

/// The faults that only a person can mend, by account. Bridge comes and goes, which the tray shows.
fn faults(overview: &Overview) -> impl Iterator<Item = (&str, &Error)> {
    let accounts = overview.accounts.iter();
    let general = overview.problem.iter().map(|fault| ("", fault));
    general
        .chain(
            accounts.filter_map(|account| Some((account.id.as_str(), account.problem.as_ref()?))),
        )
        .filter(|(_, fault)| {
            !matches!(fault.code, Code::BridgeUnreachable | Code::NotConfigured | Code::Locked)
        })
}

#[cfg(test)]
mod tests {
    use model::owner::FinishedJob;

    use super::*;

    #[test]
    fn a_finished_job_is_told_once() {
        let job = FinishedJob {
            id: "1".into(),
            summary: "Move 9,000 messages".into(),
            status: Status::Partial,
        };
        let now = Overview { finished: Some(job), ..Overview::default() };
        assert_eq!(
            between(&Overview::default(), &now),
            [("Not all of it was done", "Move 9,000 messages".into())]
        );
        assert_eq!(between(&now, &now), []);
    }
}
