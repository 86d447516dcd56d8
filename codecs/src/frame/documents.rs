//! Lines, and among them the JSON documents that hold records: indented objects, and arrays of objects.
//!
//! An indented object or an array's element is one frame, with its comma and line ending. An
//! array's brackets are frames of their own, so an array is never held whole.

use super::end::{End, Shape};
use super::lines;
use super::value::{self, MAX_GAP, ValueEnd, is_blank};

/// What is known of the stream between two frames.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Context {
    array: Option<Array>,
    /// Lines that are indented deeper than this are what is left of a damaged value. The objects
    /// among them were nested in a record, and must not pass for records.
    debris: Option<usize>,
    is_mid_line: bool,
}

/// An array whose closing bracket has not come.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Array {
    /// The indentation of the line that opened it.
    indent: usize,
    /// The indentation of the array's elements, once one has started a line.
    element_indent: Option<usize>,
    awaits_comma: bool,
    /// Whether an element was a record of a known type. Other arrays are a guest's own output.
    has_record: bool,
}

#[derive(Debug, Clone, Copy, Default)]
enum State {
    #[default]
    BetweenFrames,
    InLine,
    InValue(value::Scanner),
    /// Past a value or a bracket, where a comma and the line's ending can follow.
    InTrailer {
        shape: Shape,
        lines: u64,
    },
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Scanner {
    state: State,
    context: Context,
    /// The context ahead of the last frame.
    before: Context,
}

/// What a line opens.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Opening {
    Array,
    IndentedObject,
    /// A member whose value is an array, in an object whose start was not seen.
    NestedArray,
    Nothing,
}

impl Scanner {
    /// The scanner as it was before it started the last frame.
    pub fn ahead_of_last_frame(&self) -> Self {
        Self { state: State::BetweenFrames, context: self.before, before: self.before }
    }

    /// Whether lines without a bracket are plain lines here, and change nothing.
    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::BetweenFrames) && self.context == Context::default()
    }

    /// Whether the current frame is known to be a plain line.
    pub fn is_in_line(&self) -> bool {
        matches!(self.state, State::InLine)
    }

    /// Says that the last frame was a record of a known type.
    pub fn note_record(&mut self) {
        if let Some(array) = &mut self.context.array {
            array.has_record = true;
        }
    }

    /// Finds the end of the frame that starts at offset `bom`. The first `room` bytes of the buffer
    /// have not been dropped.
    #[inline]
    pub fn scan(
        &mut self,
        buffer: &[u8],
        bom: usize,
        scanned: &mut usize,
        room: usize,
        eof: bool,
    ) -> Option<End> {
        if self.is_idle() && buffer.starts_with(b"{\"") {
            self.before = self.context;
            let end = lines::scan(buffer, scanned, eof);
            if end.is_none() {
                self.state = State::InLine;
            }
            return end;
        }
        self.scan_any(buffer, bom, scanned, room, eof)
    }

    #[inline(never)]
    fn scan_any(
        &mut self,
        buffer: &[u8],
        bom: usize,
        scanned: &mut usize,
        room: usize,
        eof: bool,
    ) -> Option<End> {
        let end = loop {
            match &mut self.state {
                State::BetweenFrames => {
                    let (before, start) = (self.context, buffer.get(bom..)?);
                    let Some((state, length)) = self.context.start_frame(start, eof)? else {
                        self.before = before;
                        if self.context.array.take().is_some_and(|array| array.has_record) {
                            let shape = Shape::CutArray;
                            return Some(End {
                                at: 0,
                                ending: 0,
                                lines: 0,
                                cut_short: true,
                                shape,
                            });
                        }
                        continue;
                    };
                    (self.before, self.state, *scanned) = (before, state, bom + length);
                }
                State::InLine => break lines::scan(buffer, scanned, eof),
                State::InValue(value) => match value.scan(buffer, scanned, room, eof)? {
                    ValueEnd::Whole { lines } => {
                        self.context.await_comma(true);
                        self.state = State::InTrailer { shape: Shape::Value, lines };
                    }
                    ValueEnd::Torn(end) => {
                        self.context.debris = Some(value.indent);
                        // Unless elements have lines of their own, no later line can hold one.
                        let array = self.context.array;
                        self.context
                            .await_comma(array.is_some_and(|it| it.element_indent.is_none()));
                        break Some(end);
                    }
                },
                &mut State::InTrailer { shape, lines } => {
                    let trailer = trailer(&buffer[*scanned..], shape == Shape::Value, eof)?;
                    if trailer.contains(&b',') {
                        self.context.await_comma(false);
                    }
                    let ends_line = trailer.ends_with(b"\n");
                    (self.state, self.context.is_mid_line) = (State::BetweenFrames, !ends_line);
                    let (at, ending) = (*scanned + trailer.len(), trailer.len());
                    let lines = lines + u64::from(ends_line);
                    return Some(End { at, ending, lines, cut_short: false, shape });
                }
            }
        };
        if end.is_some() || eof {
            (self.state, self.context.is_mid_line) = (State::BetweenFrames, false);
        }
        end
    }
}

/// The state in which a frame goes on, and how many of its bytes lead there.
/// `None` if the open array stops ahead of that frame.
type Start = Option<(State, usize)>;

impl Context {
    /// Decides how the frame at the start of `bytes` begins. If that needs more bytes, it returns
    /// `None` and changes nothing.
    fn start_frame(&mut self, bytes: &[u8], eof: bool) -> Option<Start> {
        const LINE: Start = Some((State::InLine, 0));
        let gap = bytes.iter().take(MAX_GAP).take_while(|byte| is_blank(byte)).count();
        let Some(&first) = bytes.get(gap) else {
            let stops_array = bytes.is_empty() && self.array.is_some();
            return eof.then_some(if stops_array { None } else { LINE });
        };
        if self.debris.is_some_and(|indent| gap > indent) {
            return Some(LINE);
        }
        let opening = Opening::of(&bytes[gap..], eof)?;
        let punctuation =
            |length| Some((State::InTrailer { shape: Shape::Punctuation, lines: 0 }, length));
        let value = |indent| Some((State::InValue(value::Scanner::new(indent)), gap));
        let line_ending = match bytes[gap..] {
            [b'\r'] if !eof && self.array.is_some() => return None,
            [b'\n', ..] | [b'\r', b'\n', ..] => true,
            _ => false,
        };
        if opening == Opening::Array || matches!(first, b'{' | b'}' | b']') {
            self.debris = None;
        }
        Some(match (&mut self.array, first, opening) {
            (Some(_), ..) if line_ending => punctuation(gap),
            (Some(_), b']', _) => {
                self.array = None;
                punctuation(gap + 1)
            }
            (Some(array), b',', _) => {
                array.awaits_comma = false;
                punctuation(gap + 1)
            }
            (Some(array), ..) if self.is_mid_line && !array.awaits_comma && first != b'\r' => {
                value(array.indent)
            }
            (Some(array), b'{', _) => {
                let indent = *array.element_indent.get_or_insert(gap);
                // Where a comma is missing, only indentation shows that the array goes on.
                let goes_on = gap >= indent && (!array.awaits_comma || gap > array.indent);
                if goes_on { value(gap) } else { None }
            }
            (Some(array), _, Opening::Array) if gap > array.indent => value(gap),
            (Some(_), _, Opening::Array) => None,
            (None, _, Opening::Array) => {
                let array = Array {
                    indent: gap,
                    element_indent: None,
                    awaits_comma: false,
                    has_record: false,
                };
                self.array = Some(array);
                punctuation(gap + 1)
            }
            (None, _, Opening::IndentedObject) => value(gap),
            (_, _, Opening::NestedArray) => {
                self.debris = Some(gap);
                LINE
            }
            _ => LINE,
        })
    }

    fn await_comma(&mut self, awaits_comma: bool) {
        if let Some(array) = &mut self.array {
            array.awaits_comma = awaits_comma;
        }
    }
}

impl Opening {
    /// What `bytes` opens, which start past a line's indentation. `None` if that takes more bytes.
    fn of(bytes: &[u8], eof: bool) -> Option<Self> {
        let window = &bytes[..bytes.len().min(MAX_GAP)];
        let undecided = (eof || window.len() == MAX_GAP).then_some(Self::Nothing);
        let (opening, object) = match window {
            [b'[', rest @ ..] => (Self::Array, rest.trim_ascii_start()),
            [b'{', ..] => (Self::IndentedObject, window),
            [b'"', ..] => {
                let Some(end) = memchr::memchr(b'\n', window) else { return undecided };
                let opens_array = window[..end].trim_ascii_end().ends_with(b": [");
                return Some(if opens_array { Self::NestedArray } else { Self::Nothing });
            }
            _ => return Some(Self::Nothing),
        };
        let members = match object {
            [] => return undecided,
            [b'{', members @ ..] => members,
            _ => return Some(Self::Nothing),
        };
        let Some(key) = members.iter().position(|byte| !byte.is_ascii_whitespace()) else {
            return undecided;
        };
        let opens =
            members[key] == b'"' && (opening == Self::Array || members[..key].contains(&b'\n'));
        Some(if opens { opening } else { Self::Nothing })
    }
}

/// The comma, blanks and line ending that `bytes` starts with. `None` if that takes more bytes.
fn trailer(bytes: &[u8], takes_comma: bool, eof: bool) -> Option<&[u8]> {
    let comma = usize::from(takes_comma && bytes.starts_with(b","));
    let is_space = |byte: &&u8| is_blank(byte) || **byte == b'\r';
    let end = comma + bytes[comma..].iter().take(MAX_GAP).take_while(is_space).count();
    match bytes.get(end) {
        None => eof.then_some(bytes),
        Some(b'\n') => Some(&bytes[..=end]),
        Some(_) => Some(&bytes[..end]),
    }
}
