//! [`proptest`](mod@proptest) strategies for records and noisy streams, to test a host with.
//!
//! Records come from the declarations of the types, so each is right in shape, but a stream of them
//! follows no order. Strings and payloads hold what JavaScript can write: lone surrogates, U+2028,
//! markers, numbers beyond `u64`.
//!
//! ```
//! use guestwire_codecs::{Decoder, Item};
//! use guestwire_conformance::strategies::noisy_stream;
//! use guestwire_protocol::format::Thyme;
//! use proptest::prelude::*;
//!
//! proptest!(|(stream in noisy_stream(Thyme))| {
//!     let items = Decoder::new(Thyme).decode_all(&stream.bytes);
//!     prop_assert_eq!(items.filter_map(Item::into_record).collect::<Vec<_>>(), stream.records);
//! });
//! ```

mod json;
mod shapes;
mod stream;

use guestwire_codecs::Encoder;
use guestwire_protocol::{Json, WireFormat};
use proptest::prelude::*;
use proptest::strategy::Union;
use shapes::Generator;
pub use stream::{NoisyStream, chunks, noisy_stream};

/// Records of every type of `format`, with no drift.
pub fn record<F: WireFormat>(format: F) -> BoxedStrategy<F::Record> {
    let writable = move |(marker, json): (Option<&str>, String)| {
        let record = format.decode(marker, &json).ok()?;
        Encoder::new(format).encode(&record, &mut Vec::new()).ok().map(|()| record)
    };
    marked_json(format, false)
        .prop_filter_map("lacks the key that marks a record", writable)
        .boxed()
}

/// A record's marker and JSON as a newer or a broken producer might write them.
///
/// Most have unknown keys, types or strings, ill-typed values or missing fields somewhere.
/// [`WireFormat::decode`] takes them all.
pub fn drifted_json<F: WireFormat>(format: F) -> BoxedStrategy<(Option<&'static str>, Json)> {
    let read = |(marker, json): (_, String)| {
        (marker, Json::from_json(&json).expect("the generator writes JSON"))
    };
    marked_json(format, true).prop_map(read).boxed()
}

fn marked_json(
    format: impl WireFormat,
    drifts: bool,
) -> impl Strategy<Value = (Option<&'static str>, String)> {
    let mut generator = Generator::new(drifts);
    let shapes = format.format().shapes().into_iter();
    Union::new(shapes.map(|(marker, shape)| (Just(marker), generator.value(&shape))))
}
