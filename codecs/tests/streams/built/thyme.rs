use guestwire_codecs::protocol::format::Thyme;
use guestwire_codecs::protocol::thyme::*;

use super::{check_but_for, records};

#[test]
fn markers() {
    let built = records![
        Callbacks::new([Hook::OnSuccess, Hook::OnSkip, Hook::OnError, Hook::OnFail]),
        Log::new(LogLevel::Info, "庭に水をやる 🌱👩‍🌾").with_timestamp(1_798_211_647_075),
        TaskResult::execute([]),
        Storage::default(),
        Stats::new(39.605852, 0, 2),
    ];
    // A log's `type` is its level, not a kind of record.
    check_but_for(Thyme, &built, &["__THYME_LOG__error", "__THYME_LOG__warn"]);
}
