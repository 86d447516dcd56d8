//! `#[wire]` on an enum of structs.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, ItemEnum, Type};

use crate::options::{Options, document, summary};
use crate::{document_impls, fallback_variant, inside, named_shape};

struct Variant {
    ident: Ident,
    payload: Type,
    /// The tag's value, or else the key whose presence chooses the variant.
    word: String,
    by_tag: bool,
    nested: bool,
    doc: String,
}

impl Variant {
    fn take(variant: &mut syn::Variant, tag: &str) -> syn::Result<Self> {
        let options = Options::take(&mut variant.attrs)?;
        let (by_tag, payload) = (options.name.is_some(), variant.fields.iter().next());
        let (Some(word), Some(payload)) =
            (options.name.or(options.has), payload.map(|it| it.ty.clone()))
        else {
            return Err(syn::Error::new_spanned(
                variant,
                "expected `#[wire(\"name\")] Variant(Payload)`",
            ));
        };
        let doc = summary(&variant.attrs);
        let spelling = if by_tag {
            format!("`\"{tag}\": \"{word}\"`")
        } else {
            format!("no tag, but a key `{word}`")
        };
        document(&mut variant.attrs, &spelling);
        Ok(Self {
            ident: variant.ident.clone(),
            payload,
            word,
            by_tag,
            nested: options.nested,
            doc,
        })
    }

    fn read_arm(&self) -> TokenStream {
        let Self { ident, word, .. } = self;
        quote!(#word => Some(crate::wire::Object::read_members(object).map(Self::#ident)),)
    }
}

pub fn expand(options: &Options, mut item: ItemEnum) -> syn::Result<TokenStream> {
    let tag = options.tag.as_deref().unwrap_or_default();
    let variants = item
        .variants
        .iter_mut()
        .map(|it| Variant::take(it, tag))
        .collect::<syn::Result<Vec<_>>>()?;
    item.variants.push(fallback_variant(&quote!(crate::Unknown), "tag()"));

    let name = &item.ident;
    let conversions = variants.iter().map(|Variant { ident, payload, .. }| {
        let unboxed = inside("Box", payload).unwrap_or(payload);
        quote!(impl From<#unboxed> for #name { fn from(it: #unboxed) -> Self { Self::#ident(it.into()) } })
    });
    let accessors = accessors(options, &variants);
    let traits = trait_impls(options, &item, &variants);
    let document = document_impls(name, &item.generics);
    Ok(quote! {
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        #item
        #[allow(deprecated)]
        const _: () = {
            impl #name { #accessors }
            #(#conversions)* #traits #document
        };
    })
}

fn accessors(options: &Options, variants: &[Variant]) -> TokenStream {
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let tag = options.tag.as_ref().map(|tag| {
        let doc = format!(
            "The value of `{tag}`, whether or not this release knows it. Empty if there is none."
        );
        let values =
            variants.iter().map(|variant| if variant.by_tag { variant.word.as_str() } else { "" });
        quote! {
            #[doc = #doc]
            pub fn tag(&self) -> &str {
                match self { #(Self::#idents(_) => #values,)* Self::Unknown(it) => it.tag() }
            }
        }
    });
    let shared = options.shared.iter().map(|(field, ty)| {
        let key = options.key_of(field);
        let doc = format!("The `{key}` that every variant has, an unknown one included.");
        let values = variants.iter().map(|it| {
            if it.nested { quote!(it.#field()) } else { quote!(it.#field.clone().into()) }
        });
        quote! {
            #[doc = #doc]
            pub fn #field(&self) -> Option<#ty> {
                match self {
                    #(Self::#idents(it) => #values,)*
                    Self::Unknown(it) => it.field(#key),
                }
            }
        }
    });
    quote!(#tag #(#shared)*)
}

fn trait_impls(options: &Options, item: &ItemEnum, variants: &[Variant]) -> TokenStream {
    let name = &item.ident;
    let tag = options.tag.as_ref().map_or(quote!(None), |tag| quote!(Some(#tag)));
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let tag_member = crate::spelled_member(options.tag.as_deref().unwrap_or_default());
    let (by_tag, by_key): (Vec<_>, Vec<_>) = variants.iter().partition(|variant| variant.by_tag);
    let (tag_values, keys) = (by_tag.iter().map(|it| &it.word), by_key.iter().map(|it| &it.word));
    let (tag_arms, key_arms) =
        (by_tag.iter().map(|it| it.read_arm()), by_key.iter().map(|it| it.read_arm()));
    let tags = variants.iter().map(|Variant { word, by_tag, .. }| {
        options.tag.as_ref().filter(|_| *by_tag).map(|tag| quote!(sink.tag(#tag, #word);))
    });
    let shapes = variants.iter().map(|Variant { payload, word, by_tag, doc, .. }| {
        let chosen_by = if *by_tag { quote!(Tag) } else { quote!(Key) };
        quote!(Variant { chosen_by: ChosenBy::#chosen_by(#word), doc: #doc, shape: <#payload>::object_shape() })
    });
    let tag_counts = variants.iter().map(|Variant { payload, by_tag, .. }| {
        let own = by_tag.then(|| quote!(+ 1));
        quote!(<#payload>::TAG_COUNT #own)
    });
    let shape = quote!(Shape::Choice { tag: #tag, variants: vec![#(#shapes),*] });
    let shape = named_shape(name, &summary(&item.attrs), &shape);
    quote! {
        use crate::wire::{Choice, ChosenBy, Members, Object, Shape, Sink, Stop, Variant};

        #[allow(unused_variables)]
        impl Choice for #name {
            const TAG: Option<&'static str> = #tag;
            const TAG_MEMBER: &'static str = #tag_member;
            const TAG_VALUES: &'static [&'static str] = &[#(#tag_values),*];
            const KEYS: &'static [&'static str] = &[#(#keys),*];
            #[inline(always)]
            fn read_by_tag(value: &str, object: &mut Members<'_, '_>) -> Option<Result<Self, Stop>> {
                match value { #(#tag_arms)* _ => None }
            }
            fn read_by_key(key: &str, object: &mut Members<'_, '_>) -> Option<Result<Self, Stop>> {
                match key { #(#key_arms)* _ => None }
            }
        }
        // An associated constant is evaluated only where it is used.
        const _: usize = #name::TAG_COUNT;
        impl Object for #name {
            const TAG_COUNT: usize = crate::wire::most_tags(&[#(#tag_counts),*]);
            const FALLBACK: Option<fn(crate::Unknown) -> Self> = Some(Self::Unknown);
            fn read_members(object: &mut Members<'_, '_>) -> Result<Self, Stop> {
                crate::wire::read_choice(object)
            }
            fn visit_members(&self, sink: &mut dyn Sink) {
                match self { #(Self::#idents(it) => { #tags it.visit_members(sink) })* Self::Unknown(_) => {} }
            }
            fn stamp_members(&mut self, now: std::time::SystemTime) {
                match self { #(Self::#idents(it) => it.stamp_members(now),)* Self::Unknown(_) => {} }
            }
            fn fallback(&self) -> Option<&crate::Unknown> {
                match self { #(Self::#idents(it) => it.fallback(),)* Self::Unknown(it) => Some(it) }
            }
            fn object_shape() -> Shape {
                #shape
            }
        }
    }
}
