//! What is made of a stream's activities for other programs: events, AG-UI, OTLP and translations.
#![no_main]

use guestwire_fuzz::activities::follow;
use guestwire_fuzz::{Case, exports, recipe};
use guestwire_host::Activity;
use guestwire_protocol::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let stream = recipe::stream(&case);
    let case = Case { stream: &stream, ..case };
    match case.check % 4 {
        0 => follow(&case).iter().for_each(check_serde),
        1 => exports::check_ag_ui(&follow(&case)),
        2 if case.format == Format::Pi => {
            exports::check_translations(
                &case.decoder().decode_all(case.stream).collect::<Vec<_>>(),
            );
        }
        _ => exports::check_otlp(case.format, &follow(&case), case.seed % 2 == 1),
    }
});

fn check_serde(activity: &Activity) {
    for json in [activity.to_json(), serde_json::to_string(activity).unwrap()] {
        assert_eq!(&serde_json::from_str::<Activity>(&json).unwrap(), activity, "{json}");
    }
}
