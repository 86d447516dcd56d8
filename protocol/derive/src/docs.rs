//! A type's rustdoc as data.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Fields};

use crate::options::summary;

pub fn expand(item: &DeriveInput) -> TokenStream {
    let of_fields = |prefix: &str, fields: &Fields| -> Vec<_> {
        let named = fields.iter().filter_map(|field| Some((field.ident.as_ref()?, &field.attrs)));
        named.map(|(name, attrs)| (format!("{prefix}{name}"), summary(attrs))).collect()
    };
    let mut docs = vec![(String::new(), summary(&item.attrs))];
    match &item.data {
        Data::Struct(data) => docs.extend(of_fields("", &data.fields)),
        Data::Enum(data) => {
            for variant in &data.variants {
                docs.push((variant.ident.to_string(), summary(&variant.attrs)));
                docs.extend(of_fields(&format!("{}.", variant.ident), &variant.fields));
            }
        }
        Data::Union(_) => {}
    }
    let (name, (paths, docs)): (_, (Vec<_>, Vec<_>)) = (&item.ident, docs.into_iter().unzip());
    quote! {
        impl #name {
            pub(crate) fn doc(path: &str) -> &'static str {
                match path { #(#paths => #docs,)* _ => "" }
            }
        }
    }
}
