//! tokio-util's codec traits.

use std::io;

use bytes::BytesMut;
use guestwire_protocol::WireFormat;
use tokio_util::codec;

use crate::{Decoder, Encoder, Item};

/// The only errors are those of the underlying reader, so a bad line never ends the stream.
///
/// ```no_run
/// # use futures_util::StreamExt;
/// # use guestwire_codecs::{Decoder, protocol::format::Pi};
/// # use tokio_util::codec::FramedRead;
/// # async fn host(mut child: tokio::process::Child) -> std::io::Result<()> {
/// let mut items = FramedRead::new(child.stdout.take().unwrap(), Decoder::new(Pi));
/// while let Some(item) = items.next().await {
///     println!("{:?}", item?.kind);
/// }
/// # Ok(()) }
/// ```
impl<F: WireFormat> codec::Decoder for Decoder<F> {
    type Item = Item<F::Record>;
    type Error = io::Error;

    #[inline]
    fn decode(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Self::Item>> {
        Ok(Decoder::decode(self, buffer))
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> io::Result<Option<Self::Item>> {
        Ok(Decoder::decode_eof(self, buffer))
    }
}

/// An [`EncodeError`](crate::EncodeError) comes inside an [`io::ErrorKind::InvalidInput`].
impl<F: WireFormat> codec::Encoder<F::Record> for Encoder<F> {
    type Error = io::Error;

    fn encode(&mut self, record: F::Record, out: &mut BytesMut) -> io::Result<()> {
        Ok(Encoder::encode(self, &record, out)?)
    }
}
