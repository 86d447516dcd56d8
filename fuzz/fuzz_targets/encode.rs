//! Records with hostile strings encode to exactly one record, and text to none.
#![no_main]

use arbitrary::{Result, Unstructured};
use guestwire_codecs::{Control, Decoder, Encoder, ItemKind};
use guestwire_fuzz::generate;
use guestwire_protocol::{AnyRecord, Format, Record, Text, WireForm, agentctl, compose, thyme};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = run(&mut Unstructured::new(bytes));
});

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let format = *input.choose(Format::ALL)?;
    let mut record = generate::record(format, input)?;
    assert_eq!(record.drift(), []);
    record.fill_time(std::time::UNIX_EPOCH);
    check_record(&record);
    check_record(&built(input)?);
    check_text(format, input.arbitrary()?);
    Ok(())
}

/// A record from the constructors, with a string that was joined from pieces.
fn built(input: &mut Unstructured<'_>) -> Result<AnyRecord> {
    let text: Text = [generate::text(input)?, generate::text(input)?].iter().collect();
    Ok(match input.choose_index(3)? {
        0 => AnyRecord::Compose(
            compose::RuntimeLog::new(text).with_payload(generate::payload(input)?).into(),
        ),
        1 => AnyRecord::Thyme(thyme::Log::new(&*text, &text).into()),
        _ => AnyRecord::AgentctlSse(
            agentctl::Envelope::new(&text, agentctl::Failure::new(&text)).into(),
        ),
    })
}

fn check_record(record: &AnyRecord) {
    let mut wire = Vec::new();
    Encoder::new(record.format()).encode(record, &mut wire).unwrap();
    let items: Vec<_> = Decoder::new(record.format()).decode_all(&wire).map(|it| it.kind).collect();
    assert_eq!(items, [ItemKind::Record(record.clone())]);

    // The line readers of real hosts split at any of these.
    let lines =
        str::from_utf8(&wire).unwrap().matches(['\n', '\r', '\u{2028}', '\u{2029}']).count();
    let framing = match record.format() {
        Format::AgentctlSse => 3,
        Format::Alineo | Format::AgentskitSse => 2,
        _ => 1,
    };
    assert_eq!(lines, framing);
}

fn check_text(format: Format, text: &str) {
    let mut wire = Vec::new();
    if Encoder::new(format).encode_text(text, &mut wire).is_err() {
        return assert!(wire.is_empty());
    }
    // The second copy is not at the start of a stream, and follows whatever the first left open.
    for item in Decoder::new(format).decode_all(&wire.repeat(2)) {
        assert!(
            matches!(item.kind, ItemKind::Text(_) | ItemKind::Control(Control::Blank)),
            "{item:?}"
        );
    }
}
