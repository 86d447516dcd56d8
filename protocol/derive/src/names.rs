//! `#[wire]` on an enum of unit variants.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ItemEnum;

use crate::options::{Options, document, summary};
use crate::{fallback_variant, named_shape, serde_impls};

pub fn expand(options: &Options, mut item: ItemEnum) -> syn::Result<TokenStream> {
    let (mut idents, mut values) = (Vec::new(), Vec::new());
    for variant in &mut item.variants {
        let Some(value) = Options::take(&mut variant.attrs)?.name else {
            return Err(syn::Error::new_spanned(variant, "expected `#[wire(\"name\")]`"));
        };
        document(&mut variant.attrs, &format!("`\"{value}\"`"));
        idents.push(variant.ident.clone());
        values.push(value);
    }
    item.variants.push(fallback_variant(&quote!(crate::UnknownName), "as_str()"));

    let (name, open) = (&item.ident, options.open);
    let shape = quote!(Shape::Names { values: &[#(#values),*], open: #open });
    let shape = named_shape(name, &summary(&item.attrs), &shape);
    let first = idents.first();
    let serde = serde_impls(name, &item.generics);
    Ok(quote! {
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #item
        #[allow(deprecated)]
        const _: () = {
            use crate::wire::{Blank, DriftReport, Encode, Reader, Shape, Stop, Wire};

            impl #name {
                /// The string on the wire, whether or not this release knows it.
                pub fn as_str(&self) -> &str {
                    match self { #(Self::#idents => #values,)* Self::Unknown(it) => &it.0 }
                }
                #[inline]
                fn known(value: &str) -> Option<Self> {
                    match value { #(#values => Some(Self::#idents),)* _ => None }
                }
            }
            impl From<&str> for #name {
                fn from(value: &str) -> Self {
                    Self::known(value).unwrap_or_else(|| Self::Unknown(crate::UnknownName(value.into())))
                }
            }
            impl std::fmt::Display for #name {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.pad(self.as_str())
                }
            }
            impl Blank for #name {
                #[inline]
                fn blank() -> Self {
                    Self::#first
                }
            }
            impl Wire for #name {
                fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
                    crate::wire::read_name(self, reader, Self::known, Self::Unknown)
                }
                fn shape() -> Shape {
                    #shape
                }
            }
            impl Encode for #name {
                fn write(&self, out: &mut String) {
                    match self {
                        Self::Unknown(it) => it.0.write(out),
                        known => crate::json::write_string(known.as_str(), out),
                    }
                }
                fn report_drift(&self, report: &mut DriftReport) {
                    if !#open && matches!(self, Self::Unknown(_)) {
                        report.add(crate::DriftKind::UnknownValue);
                    }
                }
            }
            #serde
        };
    })
}
