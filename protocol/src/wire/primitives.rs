//! Standard types on the wire.

use std::str::FromStr;

use super::{DriftReport, Encode, Reader, Shape, Stop, Wire};
use crate::json;

super::blank_by_default!(bool, f64, u64, i64, Option<T>, Vec<T>);

impl Wire for bool {
    #[inline]
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        *self = reader.eat_word("true");
        if *self || reader.eat_word("false") { Ok(()) } else { Err(Stop::Shape) }
    }

    fn shape() -> Shape {
        Shape::Boolean
    }
}

impl Encode for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }
}

/// Refuses -0 and overflow, which `JSON.stringify` could not write back, so they are kept as text.
#[inline(never)]
fn double(reader: &mut Reader<'_>) -> Result<f64, Stop> {
    let writable = |number: &f64| number.is_finite() && number.to_bits() != (-0.0_f64).to_bits();
    reader.number()?.parse().ok().filter(writable).ok_or(Stop::Shape)
}

impl Wire for f64 {
    #[inline]
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        *self = match reader.small_integer() {
            Some(number) => number as Self,
            None => double(reader)?,
        };
        Ok(())
    }

    fn shape() -> Shape {
        Shape::Number
    }
}

impl Encode for f64 {
    fn write(&self, out: &mut String) {
        json::write_f64(*self, out);
    }
}

/// JavaScript has one number type, so `5.0` and `1e3` are integers too.
#[cold]
fn any_integer<T: FromStr + TryFrom<i64>>(reader: &mut Reader<'_>) -> Result<T, Stop> {
    const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
    let spelled = reader.clone().number()?;
    let number = double(reader)?;
    let is_exact = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER;
    spelled
        .parse()
        .ok()
        .or_else(|| T::try_from(number as i64).ok().filter(|_| is_exact))
        .ok_or(Stop::Shape)
}

macro_rules! integer {
    ($type:ty, signed: $signed:literal) => {
        impl Wire for $type {
            #[inline]
            fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
                *self = match reader.small_integer() {
                    Some(number) => number as Self,
                    None => any_integer(reader)?,
                };
                Ok(())
            }

            fn shape() -> Shape {
                Shape::Integer { signed: $signed }
            }
        }

        impl Encode for $type {
            fn write(&self, out: &mut String) {
                out.push_str(itoa::Buffer::new().format(*self));
            }
        }
    };
}
integer!(u64, signed: false);
integer!(i64, signed: true);

/// A value that can be `null`. A field that can be absent as well is an `Option` of this.
impl<T: Wire> Wire for Option<T> {
    #[inline]
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        if reader.eat_word("null") { Ok(()) } else { self.insert(T::blank()).read_into(reader) }
    }

    fn shape() -> Shape {
        Shape::Either(vec![T::shape(), Shape::Null])
    }
}

impl<T: Encode> Encode for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }

    fn report_drift(&self, report: &mut DriftReport) {
        if let Some(value) = self {
            value.report_drift(report);
        }
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        reader.open(b'[')?;
        while reader.has_next(self.is_empty(), b']')? {
            reader.count_element()?;
            let index = self.len();
            // Unlike `push`, this builds the element in its place.
            self.resize_with(index + 1, T::blank);
            self[index].read_into(reader)?;
        }
        Ok(())
    }

    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, element) in self.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "," });
            element.write(out);
        }
        out.push(']');
    }

    fn report_drift(&self, report: &mut DriftReport) {
        for (index, element) in self.iter().enumerate() {
            report.at_index(index, |report| element.report_drift(report));
        }
    }
}
