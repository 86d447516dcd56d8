//! The macro that declares a wire type. Internal to guestwire.
//!
//! It only lists a type's members. The logic lives in the `wire` module of `guestwire-protocol`.

mod names;
mod object;
mod options;
mod placement;
mod tagged;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Ident, Item, ItemEnum};

use options::Options;

/// Declares a JSON object, a choice between objects, or a set of strings.
///
/// Every declared type is `#[non_exhaustive]`, `Debug`, `Clone`, `PartialEq` and serde-ready, and
/// has a place for whatever this release cannot type. An option that would have no effect where it
/// stands is an error.
///
/// # A struct: one object
///
/// Fields stand in emitted order, and a key is the field's name in camel case. A field is required
/// unless it is an `Option`, and there can be 64. The struct gets `new`, and a `with_*` setter for each `Option`.
///
/// | On a field | Meaning |
/// |---|---|
/// | `#[wire("key")]` | The key, where camel case is wrong |
/// | `#[wire(before = "type")]` | Written ahead of that tag |
/// | `#[wire(also_before = "data")]` | Some producer writes it ahead of that key instead. This only speeds up reading |
/// | `#[wire(new)]` | Optional to read, but real consumers need it, so `new` asks for it |
/// | `#[wire(init = 1)]` | Optional to read, and `new` sets it to this |
/// | `#[wire(now)]` | A time that a guest's writer fills in when it is unset |
/// | `#[wire(skim)]` | No verdict or total depends on it, so a skimming reader only checks it |
/// | `#[wire(skim_tail = test)]` | They depend only on the start of a long text within it, if that start passes the test |
///
/// `#[wire("name", tag = "type")]` on the struct itself gives it a fixed tag.
/// With `#[wire(snake_case)]` on a struct or an enum, a key is the field's name as it stands.
/// With `#[wire(open)]` on a struct, the keys that it does not declare are free-form: they are kept
/// and written back, but are not drift.
///
/// # An enum of structs: a choice
///
/// `#[wire(tag = "type")]` names the key that chooses, and `#[wire("name")]` is a variant's value
/// of it. An object without that key takes the first variant marked `#[wire(has = "key")]` whose
/// key it has. `shared(field: Type)` adds an accessor for a field that all variants have;
/// a variant marked `nested` holds a further choice with the same accessor. One object can have
/// two tags at most.
///
/// `#[wire(any_of = "a b c")] Variant(Listed<Payload>)` takes each of these values of the tag, for
/// types that are known by name and need no struct of their own.
///
/// # An enum of unit variants: a set of strings
///
/// Each variant has `#[wire("name")]`. With `#[wire(open)]` on the enum, other strings are not drift.
#[proc_macro_attribute]
pub fn wire(
    args: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let options = syn::parse_macro_input!(args as Options);
    let item = syn::parse_macro_input!(item as Item);
    expand(&options, item).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(options: &Options, item: Item) -> syn::Result<TokenStream> {
    placement::check(options, &item)?;
    match item {
        Item::Struct(item) => object::expand(options, item),
        Item::Enum(item) if is_set_of_strings(&item) => names::expand(options, item),
        Item::Enum(item) => tagged::expand(options, item),
        other => Err(syn::Error::new_spanned(other, "expected a struct or an enum")),
    }
}

fn is_set_of_strings(item: &ItemEnum) -> bool {
    item.variants.iter().all(|variant| variant.fields.is_empty())
}

/// `generics` with the bounds that the wire traits need.
fn bounded(generics: &Generics) -> Generics {
    let mut generics = generics.clone();
    for param in generics.type_params_mut() {
        param.bounds.push(syn::parse_quote!(crate::wire::Wire));
    }
    generics
}

/// `Serialize` and `Deserialize`, both by way of the wire form.
fn serde_impls(name: &Ident, generics: &Generics) -> TokenStream {
    let (params, args, _) = generics.split_for_impl();
    let bare_params = &generics.params;
    quote! {
        impl #params serde::Serialize for #name #args {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                crate::wire::serialize(self, serializer)
            }
        }
        impl<'de, #bare_params> serde::Deserialize<'de> for #name #args {
            fn deserialize<De: serde::Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
                crate::wire::deserialize(deserializer)
            }
        }
    }
}

/// What structs and tagged enums share: the public ways in and out of JSON.
fn document_impls(name: &Ident, generics: &Generics) -> TokenStream {
    let (params, args, _) = generics.split_for_impl();
    let serde = serde_impls(name, generics);
    quote! {
        impl #params #name #args {
            /// Reads one JSON document. A leading BOM is accepted.
            ///
            /// # Errors
            ///
            /// If `json` is not JSON, or is JSON that this type cannot hold.
            #[inline]
            pub fn from_json(json: &str) -> Result<Self, crate::DecodeError> {
                crate::wire::decode_document(json)
            }
        }
        impl #params crate::WireForm for #name #args {}
        #serde
    }
}

/// Wraps a type's shape in its name, so that a schema defines it once.
fn named_shape(name: &Ident, doc: &str, shape: &TokenStream) -> TokenStream {
    let name = name.to_string();
    quote! {
        fn define() -> crate::wire::Shape { #shape }
        crate::wire::Shape::Named { module: module_path!(), name: #name, doc: #doc, define }
    }
}

/// The variant that every wire enum ends with.
fn fallback_variant(payload: &TokenStream, accessor: &str) -> syn::Variant {
    let note = format!(
        "a later release may give this its own variant; use `_` with a guard on `{accessor}`"
    );
    syn::parse_quote! {
        /// Whatever this release cannot type, kept whole and written back.
        #[deprecated(note = #note)]
        Unknown(#payload)
    }
}

/// A key as it is spelled ahead of its value.
fn spelled_key(key: &str) -> String {
    format!("\"{key}\":")
}

/// A tag and its value, as JSON spells them.
fn tag_member(key: &str, value: &str) -> String {
    format!("\"{key}\":\"{value}\"")
}

/// Shows a tag to the `sink` of `visit_members`.
fn visit_tag(key: &str, value: &str) -> TokenStream {
    let member = tag_member(key, value);
    quote!(sink.tag(#key, #member);)
}

/// The `T` of `Wrapper<T>`.
fn inside<'a>(wrapper: &str, ty: &'a syn::Type) -> Option<&'a syn::Type> {
    match ty {
        // A type that came through `macro_rules` is wrapped in an invisible group.
        syn::Type::Group(group) => inside(wrapper, &group.elem),
        syn::Type::Path(path) => {
            let last = path.path.segments.last().filter(|last| last.ident == wrapper)?;
            let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else {
                return None;
            };
            let syn::GenericArgument::Type(inner) = arguments.args.first()? else { return None };
            Some(inner)
        }
        _ => None,
    }
}
