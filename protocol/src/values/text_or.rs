use crate::Text;
use crate::wire::{self, Blank, DriftReport, Encode, Reader, Shape, Stop, Wire};

/// A field that some producers write as a string and others as an array or object.
#[derive(Debug, Clone, PartialEq)]
pub enum TextOr<T> {
    /// The string form.
    Text(Text),
    /// The array or object form.
    Structured(T),
}

impl<T> From<&str> for TextOr<T> {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T> From<String> for TextOr<T> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T> From<&String> for TextOr<T> {
    fn from(text: &String) -> Self {
        Self::Text(text.into())
    }
}

impl<T> From<Text> for TextOr<T> {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl<T> From<Vec<T>> for TextOr<Vec<T>> {
    fn from(list: Vec<T>) -> Self {
        Self::Structured(list)
    }
}

impl<T> Blank for TextOr<T> {
    #[inline]
    fn blank() -> Self {
        Self::Text(Text::default())
    }
}

impl<T: Wire> Wire for TextOr<T> {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        if reader.peek() != Some(b'"') {
            *self = Self::Structured(T::blank());
        }
        match self {
            Self::Text(text) => reader.read_text(text),
            Self::Structured(value) => value.read_into(reader),
        }
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::String, T::shape()])
    }
}

impl<T: Encode> Encode for TextOr<T> {
    fn write(&self, out: &mut String) {
        match self {
            Self::Text(text) => text.write(out),
            Self::Structured(value) => value.write(out),
        }
    }

    fn report_drift(&self, report: &mut DriftReport) {
        if let Self::Structured(value) = self {
            value.report_drift(report);
        }
    }
}

wire::serde_by_wire_form!(TextOr<T>);
