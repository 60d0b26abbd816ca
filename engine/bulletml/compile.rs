//! A pattern's XML to its program.

use std::collections::BTreeMap;

use roxmltree::{Node, NodeId};
use rustc_hash::FxHashMap;

use super::program::{Base, Bullet, Command, Fire, Launch, Number, Op, Reference, Setting};
use super::{Channel, Expression, Pattern};
use crate::assets::Content;
use crate::assets::xml::{self, elements};
use crate::diagnostics::{Fault, SourceText, unknown};

const MAX_PARAMS: usize = 9;
const BASES: [(&str, Base); 4] = [
    ("aim", Base::Aim),
    ("absolute", Base::Absolute),
    ("relative", Base::Relative),
    ("sequence", Base::Sequence),
];

impl Pattern {
    pub fn load(path: &str, content: &Content) -> Result<Self, Fault> {
        let bytes = content.as_ref().map_err(|error| Fault::in_file(path, error.to_string()))?;
        let text = super::encoding::decode(path, bytes)?;
        let pattern = compile(SourceText { file: path, text: &text })?;
        let pattern = Self { path: path.to_owned(), text, ..pattern };
        super::cycles::check(&pattern).map(|()| pattern)
    }
}

/// Names are compared without their namespace, so any will do.
fn name<'a>(node: Node<'_, 'a>) -> &'a str {
    node.tag_name().name()
}

/// An element's attribute, and the elements that it may hold, apart by spaces.
fn grammar(element: &str) -> (&'static str, &'static str) {
    match element {
        "bulletml" => ("type", "action bullet fire"),
        "action" => (
            "label",
            "repeat fire fireRef changeSpeed changeDirection accel wait vanish action actionRef",
        ),
        "bullet" => ("label", "direction speed action actionRef"),
        "fire" => ("label", "direction speed bullet bulletRef"),
        "actionRef" | "bulletRef" | "fireRef" => ("label", "param"),
        "repeat" => ("", "times action actionRef"),
        "changeDirection" => ("", "direction term"),
        "changeSpeed" => ("", "speed term"),
        "accel" => ("", "horizontal vertical term"),
        "direction" | "speed" | "horizontal" | "vertical" => ("type", ""),
        _ => ("", ""),
    }
}

fn compile(source: SourceText) -> Result<Pattern, Fault> {
    let document = xml::parse(source)?;
    let root = document.root_element();
    let mut compiler = Compiler {
        source,
        newlines: source.text.match_indices('\n').map(|(at, _)| at).collect(),
        pattern: Pattern::default(),
        indexes: FxHashMap::default(),
        labels: BTreeMap::new(),
    };
    if name(root) != "bulletml" {
        return Err(compiler.fault(root, "a pattern starts with `<bulletml>`"));
    }
    root.descendants().filter(Node::is_element).try_for_each(|node| compiler.check(node))?;
    let kinds = [("none", false), ("vertical", false), ("horizontal", true)];
    compiler.pattern.is_horizontal = compiler.type_of(root, &kinds)?.unwrap_or(false);
    let [actions, fires, bullets] =
        ["action", "fire", "bullet"].map(|kind| compiler.index(root, kind));
    for action in actions {
        let start = compiler.pattern.ops.len();
        compiler.pattern.actions.push(start);
        let is_top = action.attribute("label").is_some_and(|label| label.starts_with("top"));
        compiler.pattern.tops.extend(is_top.then_some(start));
        compiler.commands(action)?;
        compiler.pattern.ops.push(Op::Return);
    }
    compiler.pattern.fires =
        fires.into_iter().map(|each| compiler.fire(each)).collect::<Result<_, _>>()?;
    compiler.pattern.bullets =
        bullets.into_iter().map(|each| compiler.bullet(each)).collect::<Result<_, _>>()?;
    match elements(root).next() {
        Some(first) if compiler.pattern.tops.is_empty() => {
            Err(compiler.fault(first, "nothing would run: no action's label starts with `top`"))
        }
        _ => Ok(compiler.pattern),
    }
}

struct Compiler<'a> {
    source: SourceText<'a>,
    newlines: Vec<usize>,
    pattern: Pattern,
    /// Of each labelled action, fire and bullet, among its kind.
    indexes: FxHashMap<NodeId, usize>,
    /// By kind and label.
    labels: BTreeMap<(&'a str, &'a str), usize>,
}

impl<'a> Compiler<'a> {
    fn fault(&self, node: Node, message: impl AsRef<str>) -> Fault {
        self.source.fault_at(node.range(), message)
    }

    fn line(&self, node: Node) -> u32 {
        self.newlines.partition_point(|at| *at < node.range().start) as u32 + 1
    }

    /// Checks an element's attributes and the names of its children.
    fn check(&self, node: Node) -> Result<(), Fault> {
        let (element, (attribute, children)) = (name(node), grammar(name(node)));
        // Tools keep their own notes on the root, and in their own namespaces.
        let mut attributes = node.attributes().filter(|each| each.namespace().is_none());
        if let Some(other) =
            attributes.find(|each| each.name() != attribute && element != "bulletml")
        {
            let what = format!("attribute of `<{element}>`,");
            return Err(
                self.fault(node, unknown(&what, other.name(), attribute.split_whitespace()))
            );
        }
        for child in node.children() {
            let takes_text = children.is_empty() && element != "vanish";
            if child.is_element() && !children.split(' ').any(|each| each == name(child)) {
                let what = format!("element in `<{element}>`,");
                return Err(
                    self.fault(child, unknown(&what, name(child), children.split_whitespace()))
                );
            } else if child.is_text() && !takes_text {
                let stray = child.text().unwrap_or_default().trim();
                if !stray.is_empty() {
                    let written = self.source.text.get(child.range()).unwrap_or_default().trim();
                    let message =
                        format!("`<{element}>` holds elements, not the text `{stray:.40}`");
                    return Err(self.source.fault_at(self.source.span_of(written), message));
                }
            }
        }
        Ok(())
    }

    /// Numbers what can be referred to, wherever it is. Of two with one label, the later counts.
    fn index(&mut self, root: Node<'a, 'a>, kind: &'static str) -> Vec<Node<'a, 'a>> {
        let is_wanted =
            |node: &Node| name(*node) == kind && (kind != "action" || node.has_attribute("label"));
        let found: Vec<_> = root.descendants().filter(is_wanted).collect();
        for (index, node) in found.iter().enumerate() {
            self.indexes.insert(node.id(), index);
            self.labels.extend(node.attribute("label").map(|label| ((kind, label), index)));
        }
        found
    }

    /// The child with one of these names, of which there may be only one.
    fn optional(
        &self,
        parent: Node<'a, 'a>,
        names: &[&str],
    ) -> Result<Option<Node<'a, 'a>>, Fault> {
        let mut found = elements(parent).filter(|child| names.contains(&name(*child)));
        match (found.next(), found.next()) {
            (_, Some(second)) => {
                Err(self
                    .fault(second, format!("`<{}>` takes only one `<{}>`", name(parent), names[0])))
            }
            (first, None) => Ok(first),
        }
    }

    fn required(&self, parent: Node<'a, 'a>, names: &[&str]) -> Result<Node<'a, 'a>, Fault> {
        let missing = || format!("`<{}>` needs `<{}>`", name(parent), names.join(">` or `<"));
        self.optional(parent, names)?.ok_or_else(|| self.fault(parent, missing()))
    }

    fn type_of<T: Copy>(&self, node: Node, types: &[(&str, T)]) -> Result<Option<T>, Fault> {
        let Some(given) = node.attribute("type") else { return Ok(None) };
        let found = types.iter().find(|(name, _)| *name == given).map(|(_, value)| Some(*value));
        let what = format!("type of `<{}>`,", name(node));
        found
            .ok_or_else(|| self.fault(node, unknown(&what, given, types.iter().map(|each| each.0))))
    }

    fn number(&self, node: Node) -> Result<Number, Fault> {
        let text: String =
            node.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        let expression = Expression::parse(&text).map_err(|cause| {
            self.fault(
                node,
                format!("bad expression `{:.60}` in `<{}>`: {cause}", text.trim(), name(node)),
            )
        })?;
        Ok(Number { expression, line: self.line(node) })
    }

    fn setting(&self, node: Node) -> Result<Setting, Fault> {
        // The first of each is its default.
        let bases = if name(node) == "direction" { &BASES[..] } else { &BASES[1..] };
        Ok(Setting {
            base: self.type_of(node, bases)?.unwrap_or(bases[0].1),
            value: self.number(node)?,
        })
    }

    fn launch(&self, node: Node<'a, 'a>) -> Result<Launch, Fault> {
        let setting =
            |name| self.optional(node, &[name])?.map(|child| self.setting(child)).transpose();
        Ok([setting("direction")?, setting("speed")?])
    }

    /// An action, fire or bullet that is written in place, or a reference to one.
    fn reference(&self, node: Node<'a, 'a>) -> Result<Reference, Fault> {
        let Some(kind) = name(node).strip_suffix("Ref") else {
            return Ok(Reference { index: self.indexes[&node.id()], params: None });
        };
        let missing = || self.fault(node, format!("`<{kind}Ref>` needs a `label`"));
        let label = node.attribute("label").ok_or_else(missing)?;
        let index = *self.labels.get(&(kind, label)).ok_or_else(|| {
            let labels = self.labels.keys().filter(|key| key.0 == kind).map(|key| key.1);
            self.fault(node, unknown(&format!("{kind} label"), label, labels))
        })?;
        if let Some(extra) = elements(node).nth(MAX_PARAMS) {
            return Err(
                self.fault(extra, format!("a reference takes at most {MAX_PARAMS} parameters"))
            );
        }
        let params = elements(node).map(|param| self.number(param)).collect::<Result<_, _>>()?;
        Ok(Reference { index, params: Some(params) })
    }

    fn fire(&self, node: Node<'a, 'a>) -> Result<Fire, Fault> {
        let bullet = self.reference(self.required(node, &["bullet", "bulletRef"])?)?;
        Ok(Fire { line: self.line(node), launch: self.launch(node)?, bullet })
    }

    fn bullet(&mut self, node: Node<'a, 'a>) -> Result<Bullet, Fault> {
        let first = self.pattern.ops.len();
        for kind in ["action", "actionRef"] {
            for action in elements(node).filter(|child| name(*child) == kind) {
                self.command(action)?;
                self.pattern.ops.push(Op::NextAction);
            }
        }
        let last = self.pattern.ops[first..].last_mut();
        let start = last.map(|last| *last = Op::Return).map(|()| first);
        Ok(Bullet {
            label: node.attribute("label").map(str::to_owned),
            launch: self.launch(node)?,
            start,
        })
    }

    fn commands(&mut self, action: Node<'a, 'a>) -> Result<(), Fault> {
        if action.first_element_child().is_none() {
            self.pattern.ops.push(Op::Command(Command::Nothing, self.line(action)));
        }
        elements(action).try_for_each(|child| self.command(child))
    }

    fn command(&mut self, node: Node<'a, 'a>) -> Result<(), Fault> {
        let command = match name(node) {
            "action" if !node.has_attribute("label") => return self.commands(node),
            "action" | "actionRef" => Command::Call(self.reference(node)?),
            "fire" | "fireRef" => Command::Fire(self.reference(node)?),
            "wait" => Command::Wait(self.number(node)?),
            "repeat" => Command::Repeat(self.number(self.required(node, &["times"])?)?),
            "vanish" => Command::Vanish,
            _ => {
                let term = self.number(self.required(node, &["term"])?)?;
                Command::Change { term, changes: self.changes(node)?.into() }
            }
        };
        self.pattern.ops.push(Op::Command(command, self.line(node)));
        if name(node) == "repeat" {
            let body = self.pattern.ops.len();
            self.command(self.required(node, &["action", "actionRef"])?)?;
            self.pattern.ops.push(Op::Again(body));
        }
        Ok(())
    }

    fn changes(&self, node: Node<'a, 'a>) -> Result<Vec<(Channel, Setting)>, Fault> {
        let only =
            |channel, name| Ok(vec![(channel, self.setting(self.required(node, &[name])?)?)]);
        let sides = match (name(node), self.pattern.is_horizontal) {
            ("changeDirection", _) => return only(Channel::Direction, "direction"),
            ("changeSpeed", _) => return only(Channel::Speed, "speed"),
            (_, false) => {
                [(Channel::ExtraX, "horizontal", false), (Channel::ExtraY, "vertical", false)]
            }
            (_, true) => {
                [(Channel::ExtraX, "vertical", false), (Channel::ExtraY, "horizontal", true)]
            }
        };
        let mut changes = Vec::new();
        for (channel, name, is_negated) in sides {
            let Some(side) = self.optional(node, &[name])? else { continue };
            let mut setting = self.setting(side)?;
            if is_negated {
                setting.value.expression = setting.value.expression.negated();
            }
            changes.push((channel, setting));
        }
        Ok(changes)
    }
}
