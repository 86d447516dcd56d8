//! Reading the times that a stream's records give.

use std::time::{Duration, SystemTime};

use guestwire_protocol::Timestamp;

const SECOND_LEN: usize = "2026-12-26T10:00:00".len();

/// Parses timestamps. It caches the latest second, since most records share it with the one before.
#[derive(Debug, Clone, Default)]
pub struct Clock(Option<([u8; SECOND_LEN], SystemTime)>);

impl Clock {
    /// The same result as [`Timestamp::instant`].
    pub fn instant(&mut self, stamp: &Timestamp) -> Option<SystemTime> {
        let Some((second, millis)) = split(stamp) else { return stamp.instant() };
        if let Some((_, start)) = self.0.filter(|(latest, _)| latest == second) {
            return start.checked_add(millis);
        }
        let instant = stamp.instant()?;
        self.0 = instant.checked_sub(millis).map(|start| (*second, start));
        Some(instant)
    }
}

/// Splits a timestamp that ends like `.123Z` into its whole second and its milliseconds.
fn split(stamp: &Timestamp) -> Option<(&[u8; SECOND_LEN], Duration)> {
    let (second, [b'.', digits @ .., b'Z']) = stamp.as_str().as_bytes().split_first_chunk()? else {
        return None;
    };
    let add = |sum: u32, digit| Some(10 * sum + char::from(digit).to_digit(10)?);
    let millis = <[u8; 3]>::try_from(digits).ok()?.into_iter().try_fold(0, add)?;
    Some((second, Duration::from_millis(millis.into())))
}

#[cfg(test)]
mod tests {
    use super::{Clock, Timestamp};

    #[test]
    fn a_time_is_the_same_whichever_came_before() {
        let seconds = ["2026-12-26T10:00:00", "2026-12-26T10:00:01", "2016-12-31T23:59:60"];
        let odd_seconds =
            ["1969-12-31T23:59:59", "2026-02-30T10:00:00", "2026-12-26 10:00:00", "é"];
        let rests =
            [".000Z", ".999Z", ".042Z", ".5Z", "Z", ".123456Z", ".12xZ", ".123+01:00", ".123"];
        let spell = |second| rests.map(|rest| Timestamp::from(format!("{second}{rest}").as_str()));
        let stamps: Vec<_> = seconds.into_iter().chain(odd_seconds).flat_map(spell).collect();
        for before in &stamps {
            for stamp in &stamps {
                let mut clock = Clock::default();
                assert_eq!(clock.instant(before), before.instant());
                assert_eq!(clock.instant(stamp), stamp.instant(), "{stamp} after {before}");
            }
        }
    }
}
