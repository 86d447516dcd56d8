//! `#[wire]` on a struct.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Fields, Generics, Ident, ItemStruct, Type};

use crate::options::{Options, document, summary};
use crate::{bounded, document_impls, inside, named_shape, spelled_key, visit_tag};

struct Field {
    ident: Ident,
    key: String,
    /// Without the `Option`, if there is one.
    ty: Type,
    optional: bool,
    doc: String,
    options: Options,
}

pub fn expand(options: &Options, mut item: ItemStruct) -> syn::Result<TokenStream> {
    let Fields::Named(declared) = &mut item.fields else {
        return Err(syn::Error::new_spanned(&item.ident, "expected named fields"));
    };
    let fields = declared
        .named
        .iter_mut()
        .map(|field| Field::take(field, options))
        .collect::<syn::Result<Vec<_>>>()?;
    if fields.len() > u64::BITS as usize {
        return Err(syn::Error::new_spanned(&item.ident, "a struct can have 64 fields"));
    }
    declared.named.push(syn::parse_quote!(extra: crate::wire::Extra));

    let constructors = constructors(&item, &fields);
    let debug = debug(&item, &fields);
    let layout = layout(options, &item, &fields);
    let object = object_impl(options, &item, &fields);
    let document = document_impls(&item.ident, &bounded(&item.generics));
    Ok(quote! {
        #[derive(Clone, PartialEq)]
        #[non_exhaustive]
        #item
        #constructors #debug #layout #object #document
    })
}

impl Field {
    fn take(field: &mut syn::Field, owner: &Options) -> syn::Result<Self> {
        let options = Options::take(&mut field.attrs)?;
        let ident = field
            .ident
            .clone()
            .ok_or_else(|| syn::Error::new_spanned(&field, "expected a name"))?;
        let key = options.name.clone().unwrap_or_else(|| owner.key_of(&ident));
        let doc = summary(&field.attrs);
        document(&mut field.attrs, &format!("`{key}`"));
        let inner = inside("Option", &field.ty);
        Ok(Self {
            ident,
            key,
            ty: inner.unwrap_or(&field.ty).clone(),
            optional: inner.is_some(),
            doc,
            options,
        })
    }

    /// The field as an `Option<&dyn Trait>`, by way of the function `optional` of `wire` if it is one.
    fn erased(&self, optional: &str) -> TokenStream {
        let (ident, optional) = (&self.ident, format_ident!("{optional}"));
        match self.optional {
            true => quote!(crate::wire::#optional(&self.#ident)),
            false => quote!(Some(&self.#ident)),
        }
    }

    /// Reads the next value into the field at `index`.
    fn read(&self, index: usize) -> TokenStream {
        let method = match (self.options.skim, self.optional) {
            (true, _) => quote!(skim),
            (false, true) => quote!(read_optional),
            (false, false) => quote!(read_required),
        };
        let ident = &self.ident;
        let read = quote!(object.#method(#index, &mut self.#ident));
        match &self.options.skim_tail {
            Some(is_enough) => quote!(object.skim_tail(#is_enough, |object| #read)),
            None => read,
        }
    }

    /// Reads the field at `index`, if its key comes next.
    fn attempt(&self, index: usize) -> TokenStream {
        let (spelled, read) = (spelled_key(&self.key), self.read(index));
        quote!((!object.eat_key(#spelled) || #read))
    }

    /// The parameter that sets the field. Behind `impl Into`, a number literal would have no type,
    /// and the struct's type parameter could not be inferred.
    fn parameter(&self, generics: &Generics) -> TokenStream {
        let Self { ident, ty, .. } = self;
        let name = ty.to_token_stream().to_string();
        let is_scalar = ["bool", "u64", "i64", "f64"].contains(&name.as_str());
        let is_generic = generics.type_params().any(|param| param.ident == name);
        if is_scalar || is_generic || inside("Nullable", ty).is_some() {
            quote!(#ident: #ty)
        } else {
            quote!(#ident: impl Into<#ty>)
        }
    }
}

fn constructors(item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let (name, (params, args, _)) = (&item.ident, item.generics.split_for_impl());
    let parameters: Vec<_> = fields
        .iter()
        .filter(|it| !it.optional || it.options.new)
        .map(|it| it.parameter(&item.generics))
        .collect();
    let values = fields.iter().map(|Field { ident, optional, options, .. }| match &options.init {
        _ if !optional => quote!(#ident: #ident.into()),
        _ if options.new => quote!(#ident: Some(#ident.into())),
        Some(init) => quote!(#ident: Some(#init)),
        None => quote!(#ident: None),
    });
    let setters = fields.iter().filter(|it| it.optional).map(|field| {
        let (ident, parameter) = (&field.ident, field.parameter(&item.generics));
        let (setter, doc) = (format_ident!("with_{}", ident), format!("Sets `{}`.", ident.unraw()));
        quote! {
            #[doc = #doc]
            #[must_use]
            #[inline]
            pub fn #setter(mut self, #parameter) -> Self {
                crate::wire::set(&mut self.#ident, #ident);
                self
            }
        }
    });
    let default = parameters.is_empty().then(
        || quote!(impl #params Default for #name #args { #[inline] fn default() -> Self { Self::new() } }),
    );
    quote! {
        impl #params #name #args {
            /// A value with the fields that a reader needs. The `with_*` methods set the others.
            #[inline]
            pub fn new(#(#parameters),*) -> Self {
                Self { #(#values,)* extra: crate::wire::Extra::NONE }
            }
            #(#setters)*
        }
        #default
    }
}

/// A `Debug` that leaves out absent fields, since most fields of most records are absent.
fn debug(item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let mut generics = item.generics.clone();
    generics
        .type_params_mut()
        .for_each(|param| param.bounds.push(syn::parse_quote!(std::fmt::Debug)));
    let (name, (params, args, _)) = (&item.ident, generics.split_for_impl());
    let label = name.to_string();
    let labels = fields.iter().map(|field| field.ident.unraw().to_string());
    let values = fields.iter().map(|field| field.erased("shown"));
    quote! {
        impl #params std::fmt::Debug for #name #args {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::wire::debug_object(f, #label, &[#(#labels),*], &[#(#values),*], &self.extra)
            }
        }
    }
}

/// The table of the fields, and the ways to them that do not depend on their order.
fn layout(options: &Options, item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let generics = bounded(&item.generics);
    let (name, (params, args, _)) = (&item.ident, generics.split_for_impl());
    let rows = fields.iter().map(|Field { key, ty, doc, options, .. }| {
        let spelled = spelled_key(key);
        let before = options.before.as_ref().map_or(quote!(None), |tag| quote!(Some(#tag)));
        let shape = quote!(<#ty as crate::wire::Wire>::shape);
        quote!(crate::wire::Field { key: #key, spelled: #spelled, before: #before, doc: #doc, shape: #shape })
    });
    let required = fields.iter().rfold(0, |bits, field| bits << 1 | u64::from(!field.optional));
    let is_open = options.open;
    let blanks = fields.iter().map(|Field { ident, optional, .. }| match optional {
        true => quote!(#ident: None),
        false => quote!(#ident: crate::wire::Blank::blank()),
    });
    let reads = fields.iter().enumerate().map(|(index, field)| {
        let read = field.read(index);
        quote!(#index => #read)
    });
    quote! {
        impl #params #name #args {
            const LAYOUT: &'static crate::wire::Layout =
                &crate::wire::Layout { fields: &[#(#rows),*], required: #required, is_open: #is_open };
        }
        impl #params crate::wire::Blank for #name #args {
            #[inline]
            fn blank() -> Self {
                Self { #(#blanks,)* extra: crate::wire::Extra::NONE }
            }
        }
        impl #params crate::wire::Fields for #name #args {
            #[allow(unused_variables)]
            fn read_field(&mut self, index: usize, object: &mut crate::wire::Members<'_, '_>) -> bool {
                match index { #(#reads,)* _ => false }
            }
            fn extra(&mut self) -> &mut crate::wire::Extra {
                &mut self.extra
            }
        }
    }
}

/// One attempt for each field in emitted order, and for each tag that stands among them.
fn reads_in_order(options: &Options, fields: &[Field]) -> Vec<TokenStream> {
    let (mut reads, mut tag_ahead) = (Vec::new(), options.tag.as_ref());
    let ahead_of = |key: &str| -> Vec<_> {
        let is_ahead = |(_, it): &(_, &Field)| it.options.also_before.as_deref() == Some(key);
        fields.iter().enumerate().filter(is_ahead).map(|(index, it)| it.attempt(index)).collect()
    };
    for (index, field) in fields.iter().enumerate() {
        let before = field.options.before.as_ref();
        if let Some(tag) = tag_ahead.filter(|tag| before != Some(tag)) {
            let spelled = spelled_key(tag);
            reads.extend(ahead_of(tag));
            reads.push(quote!(object.try_tag(#tag, #spelled)));
        }
        tag_ahead = before;
        reads.extend(ahead_of(&field.key));
        reads.push(field.attempt(index));
    }
    reads
}

fn stamp(fields: &[Field]) -> Option<TokenStream> {
    let times = fields.iter().filter(|field| field.options.now);
    let stamps: Vec<_> = times
        .map(|Field { ident, key, .. }| {
            quote!(if self.#ident.is_none() && self.extra.ill_typed(#key).is_none() { self.#ident = Some(now.into()); })
        })
        .collect();
    (!stamps.is_empty())
        .then(|| quote!(fn stamp_members(&mut self, now: std::time::SystemTime) { #(#stamps)* }))
}

fn object_impl(options: &Options, item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let generics = bounded(&item.generics);
    let (name, (params, args, _)) = (&item.ident, generics.split_for_impl());
    let reads = reads_in_order(options, fields);
    let values = fields.iter().map(|field| field.erased("written"));
    let stamp = stamp(fields);

    let fixed_tag = options.tag.as_ref().zip(options.name.as_ref());
    let tag_count = usize::from(fixed_tag.is_some());
    let expect_tag = fixed_tag.map(|(tag, value)| quote!(object.expect_tag(#tag, #value);));
    let visit_tag = fixed_tag.map(|(tag, value)| visit_tag(tag, value));
    let mut shape = match fixed_tag {
        Some((tag, value)) => quote!(<#name #args>::LAYOUT.shape_with_tag(#tag, #value)),
        None => quote!(<#name #args>::LAYOUT.shape()),
    };
    if item.generics.params.is_empty() {
        shape = named_shape(name, &summary(&item.attrs), &shape);
    }
    quote! {
        impl #params crate::wire::Object for #name #args {
            const TAG_COUNT: usize = #tag_count;
            fn read_members(&mut self, object: &mut crate::wire::Members<'_, '_>) -> Result<(), crate::wire::Stop> {
                #expect_tag
                loop {
                    _ = object.is_at_key() #(&& #reads)*;
                    if let Some(result) = object.go_on(Self::LAYOUT, self) {
                        return result;
                    }
                }
            }
            fn visit_members(&self, sink: &mut dyn crate::wire::Sink) {
                #visit_tag
                sink.fields(Self::LAYOUT, &[#(#values),*], &self.extra);
            }
            #stamp
            fn object_shape() -> crate::wire::Shape {
                #shape
            }
        }
    }
}
