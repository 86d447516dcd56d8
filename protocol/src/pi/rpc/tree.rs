//! The session tree of `get_tree`.
//!
//! On the wire it nests two levels deeper for every entry of a conversation. Here it is a flat list,
//! so that reading, writing, comparing and dropping it never recurse.

use std::ops::Index;

use crate::pi::Entry;
use crate::wire::{self, DriftReport, Encode, Extra, Member, Reader, Shape, Stop, Wire};
use crate::{Text, Timestamp};

/// Drift below this depth is reported once, at the subtree, since a pointer grows with its depth.
const MAX_POINTER_DEPTH: usize = 64;

/// A session's entries as a forest. Index it with a [`NodeId`].
///
/// ```
/// use guestwire_protocol::pi::{SessionInfoEntry, rpc::Tree};
///
/// let mut tree = Tree::default();
/// let root = tree.push(None, SessionInfoEntry::new("aaaaaaaa"));
/// tree.push(Some(root), SessionInfoEntry::new("bbbbbbbb"));
/// let depths: Vec<usize> = tree.walk().map(|(depth, _)| depth).collect();
/// assert_eq!(depths, [0, 1]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    roots: Vec<NodeId>,
}

/// A node's place in its [`Tree`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// One entry of a [`Tree`].
#[derive(Debug, Clone)]
pub struct Node {
    /// The entry.
    pub entry: Entry,
    /// The entry's bookmark.
    pub label: Option<Text>,
    /// When the bookmark was set.
    pub label_timestamp: Option<Timestamp>,
    children: Vec<NodeId>,
    extra: Extra,
}

impl Node {
    /// The entries that follow this one. More than one is a fork.
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }

    fn labels(&self) -> impl Iterator<Item = (&'static str, &dyn Encode)> {
        let label = self.label.as_ref().map(|it| it as &dyn Encode);
        let time = self.label_timestamp.as_ref().map(|it| it as &dyn Encode);
        [("label", label), ("labelTimestamp", time)]
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.or_else(|| self.extra.ill_typed(key))?)))
    }

    fn report_own_drift(&self, report: &mut DriftReport) {
        for (key, value) in [("entry", &self.entry as &dyn Encode)].into_iter().chain(self.labels())
        {
            report.at_field(key, |report| value.report_drift(report));
        }
        self.extra.report_unknown(report);
    }
}

impl Tree {
    /// The entries that have no parent.
    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    /// Adds `entry` as the last child of `parent`, or as the last root.
    ///
    /// # Panics
    ///
    /// If `parent` is of another tree and out of this one's range.
    pub fn push(&mut self, parent: Option<NodeId>, entry: impl Into<Entry>) -> NodeId {
        let id = NodeId(self.nodes.len());
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent.0].children).push(id);
        let extra = Extra::default();
        self.nodes.push(Node {
            entry: entry.into(),
            label: None,
            label_timestamp: None,
            children: Vec::new(),
            extra,
        });
        id
    }

    /// Every node with its depth, each ahead of its children.
    pub fn walk(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.walk_from(&self.roots)
    }

    fn walk_from<'a>(&'a self, roots: &'a [NodeId]) -> impl Iterator<Item = (usize, &'a Node)> {
        let mut levels = vec![roots.iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(&id) = levels.last_mut()?.next() else {
                    levels.pop();
                    continue;
                };
                levels.push(self[id].children.iter());
                return Some((levels.len() - 2, &self[id]));
            }
        })
    }

    fn report_level(&self, level: &[NodeId], depth: usize, report: &mut DriftReport) {
        if depth == MAX_POINTER_DEPTH {
            let mut deeper = DriftReport::default();
            self.walk_from(level).for_each(|(_, node)| node.report_own_drift(&mut deeper));
            if let Some(first) = deeper.finish().into_iter().next() {
                report.add(first.kind);
            }
            return;
        }
        for (index, &id) in level.iter().enumerate() {
            report.at_index(index, |report| {
                self[id].report_own_drift(report);
                report.at_field("children", |report| {
                    self.report_level(&self[id].children, depth + 1, report)
                });
            });
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl std::ops::IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        fn flat(tree: &Tree) -> impl Iterator<Item = impl PartialEq> {
            tree.walk()
                .map(|(depth, it)| (depth, &it.entry, &it.label, &it.label_timestamp, &it.extra))
        }
        flat(self).eq(flat(other))
    }
}

/// A node whose closing brace is still to come.
#[derive(Default)]
struct OpenNode {
    entry: Option<Entry>,
    children: Option<Vec<NodeId>>,
    label: Option<Text>,
    label_timestamp: Option<Timestamp>,
    extra: Extra,
    /// The finished nodes of the list that it stands in.
    siblings: Vec<NodeId>,
}

impl OpenNode {
    /// Reads members up to the bracket that opens `children` (`true`), or to the closing brace.
    fn read_until_children(
        &mut self,
        reader: &mut Reader<'_>,
        mut first: bool,
    ) -> Result<bool, Stop> {
        while reader.has_next(std::mem::take(&mut first), b'}')? {
            let (spelled, _) = reader.spelled_key()?;
            match Reader::unescape(spelled).as_str() {
                "children" => return reader.open(b'[').map(|()| true),
                "entry" => self.extra.read_field(reader, "entry", &mut self.entry)?,
                "label" => self.extra.read_field(reader, "label", &mut self.label)?,
                "labelTimestamp" => {
                    self.extra.read_field(reader, "labelTimestamp", &mut self.label_timestamp)?
                }
                _ => self.extra.keep_unknown(spelled, reader.raw()?),
            }
        }
        Ok(false)
    }
}

wire::blank_by_default!(Tree);

impl Wire for Tree {
    fn read_into(&mut self, reader: &mut Reader<'_>) -> Result<(), Stop> {
        reader.open(b'[')?;
        let (mut nodes, mut ancestors, mut list) = (Vec::new(), Vec::<OpenNode>::new(), Vec::new());
        loop {
            let is_new = reader.has_next(list.is_empty(), b']')?;
            let mut node = if is_new {
                reader.count_element()?;
                reader.open(b'{')?;
                OpenNode { siblings: std::mem::take(&mut list), ..OpenNode::default() }
            } else if let Some(parent) = ancestors.pop() {
                OpenNode { children: Some(std::mem::take(&mut list)), ..parent }
            } else {
                *self = Self { nodes, roots: list };
                return Ok(());
            };
            if node.read_until_children(reader, is_new)? {
                ancestors.push(node);
                continue;
            }
            let OpenNode {
                entry: Some(entry),
                children: Some(children),
                label,
                label_timestamp,
                extra,
                siblings,
            } = node
            else {
                return Err(Stop::Shape);
            };
            list = siblings;
            list.push(NodeId(nodes.len()));
            nodes.push(Node { entry, label, label_timestamp, children, extra });
        }
    }

    fn shape() -> Shape {
        let define = || {
            let member = |key, doc, required, shape| Member { key, doc, required, shape };
            Shape::Object(vec![
                member("entry", "The entry.", true, Entry::shape()),
                member("children", "The entries that follow this one.", true, Self::shape()),
                member("label", "The entry's bookmark.", false, Shape::String),
                member("labelTimestamp", "When the bookmark was set.", false, Shape::String),
            ])
        };
        Shape::List(Box::new(Shape::Named {
            module: module_path!(),
            name: "Node",
            doc: "One entry of a tree.",
            define,
        }))
    }
}

impl Encode for Tree {
    fn write(&self, out: &mut String) {
        fn close(node: &Node, out: &mut String) {
            out.push(']');
            for (key, value) in node.labels() {
                out.extend([",\"", key, "\":"]);
                value.write(out);
            }
            node.extra.write_unknown(out);
            out.push('}');
        }
        let mut ancestors = Vec::new();
        out.push('[');
        for (depth, node) in self.walk() {
            if depth < ancestors.len() {
                ancestors.drain(depth..).rev().for_each(|done| close(done, out));
                out.push(',');
            }
            out.push_str("{\"entry\":");
            node.entry.write(out);
            out.push_str(",\"children\":[");
            ancestors.push(node);
        }
        ancestors.into_iter().rev().for_each(|done| close(done, out));
        out.push(']');
    }

    fn report_drift(&self, report: &mut DriftReport) {
        self.report_level(&self.roots, 0, report);
    }
}

wire::serde_by_wire_form!(Tree);
