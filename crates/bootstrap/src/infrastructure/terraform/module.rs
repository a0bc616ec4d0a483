//! One call of a module. Each of its values is worked out when it is first referred to.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use groundup_manifest::{Node, Origin};

use super::blocks::{self, Instance};
use super::folder::{Declaration, Folder, Folders};
use super::{data, variables};
use crate::infrastructure::hcl::{Names, Referent, Scope};
use crate::infrastructure::run::{Run, relative};
use crate::infrastructure::unknown;

const MAX_NESTING: usize = 10;

pub(super) struct Module<'a> {
    run: &'a Run<'a>,
    folders: &'a Folders<'a>,
    pub(super) folder: &'a Folder,
    inputs: Node,
    nesting: usize,
    values: Memo<String, Node>,
    instances: Memo<usize, Rc<[Instance]>>,
    children: Memo<usize, Rc<[Module<'a>]>>,
}

impl<'a> Module<'a> {
    pub(super) fn root(
        run: &'a Run<'a>,
        folders: &'a Folders<'a>,
        folder: &'a Folder,
        inputs: Node,
    ) -> Self {
        let (values, instances, children) = (Memo::new(), Memo::new(), Memo::new());
        Self { run, folders, folder, inputs, nesting: 0, values, instances, children }
    }

    fn scope<'s>(&'s self, declaration: &'s Declaration) -> Scope<'s> {
        Scope::new(self.run, &declaration.source, self)
    }

    /// The instances of the resource, data source or module call at `position`.
    pub(super) fn instances(&self, position: usize) -> Option<Rc<[Instance]>> {
        self.instances.get(position, || {
            let declaration = &self.folder.declarations[position];
            let mut instances = blocks::instances(&self.scope(declaration), &declaration.block);
            instances.iter_mut().for_each(|it| data::compute(self.run, declaration, &mut it.body));
            Some(instances.into())
        })
    }

    /// A module for each instance of the call at `position`, if its source is in the repository.
    pub(super) fn children(&self, position: usize) -> Option<Rc<[Self]>> {
        self.children.get(position, || {
            let callee = self.folder.callee(&self.folder.declarations[position])?;
            let folder = self.folders.get(&callee)?;
            self.run.within_limit(self.nesting < MAX_NESTING)?;
            let instances = self.instances(position)?;
            self.run.spend(instances.len() * (1 + folder.declarations.len()))?;
            let child = |instance: &Instance| Self {
                nesting: self.nesting + 1,
                ..Self::root(self.run, self.folders, folder, instance.body.clone())
            };
            Some(instances.iter().map(child).collect())
        })
    }

    /// The arguments of a provider, if this module sets it up.
    pub(super) fn provider(&self, name: &str) -> Option<Node> {
        let provider = self.folder.get(&["provider", name])?;
        let origin = provider.source.origin(&provider.block);
        Some(blocks::body(&self.scope(provider), &provider.block.body, &[], &origin))
    }

    fn variable(&self, name: &str) -> Option<Node> {
        let variable = self.folder.get(&["variable", name])?;
        let given = self.inputs.as_mapping()?.get(name);
        Some(variables::value(&self.scope(variable), variable, given))
    }

    fn local(&self, name: &str) -> Option<Node> {
        let (source, expression) = self.folder.locals.get(name)?;
        Some(Scope::new(self.run, source, self).value(expression))
    }

    /// As Terraform has it, from the root module.
    fn path(&self, name: &str, origin: &Origin) -> Node {
        let root = self.run.folder;
        let path = match name {
            "module" if self.folder.path != root => relative(root, &self.folder.path),
            _ => ".".into(),
        };
        Node::string(path, origin)
    }

    fn resource(&self, address: &[&str], origin: &Origin) -> Option<Node> {
        let position = self.folder.find(address)?;
        let instances = self.instances(position)?;
        let is_secret = address[1].starts_with("kubernetes_secret");
        let values = instances.iter().map(|it| {
            let mut body = it.body.clone();
            for field in ["data", "binary_data"].into_iter().filter(|_| is_secret) {
                if let Some(data) = it.body.get(field) {
                    body.set(&[field], unknown::sensitive(data));
                }
            }
            (&it.key, body)
        });
        blocks::collect(&self.folder.declarations[position].block, values, origin)
    }

    fn call(&self, name: &str, origin: &Origin) -> Option<Node> {
        let position = self.folder.find(&["module", name])?;
        let (instances, children) = (self.instances(position)?, self.children(position)?);
        let values =
            instances.iter().zip(&*children).map(|(it, child)| (&it.key, child.outputs(origin)));
        blocks::collect(&self.folder.declarations[position].block, values, origin)
    }

    fn outputs(&self, origin: &Origin) -> Node {
        let outputs = self.folder.all("output").filter_map(|output| {
            let value = self.scope(output).value(output.attribute("value")?);
            let is_sensitive =
                output.attribute("sensitive").and_then(|it| it.as_bool()) == Some(true);
            Some((output.label(), if is_sensitive { unknown::sensitive(&value) } else { value }))
        });
        Node::mapping(outputs, origin)
    }
}

impl Names for Module<'_> {
    fn resolve(&self, names: &[&str], origin: &Origin) -> Option<Referent> {
        let address = names.get(..if names[0] == "data" { 3 } else { 2 })?;
        let value = self.values.get(address.join("."), || match *address {
            ["var", name] => self.variable(name),
            ["local", name] => self.local(name),
            ["path", name] => Some(self.path(name, origin)),
            ["module", name] => self.call(name, origin),
            [kind, name] => self.resource(&["resource", kind, name], origin),
            _ => self.resource(address, origin),
        });
        let is_computed = !matches!(names[0], "var" | "local");
        let name = if is_computed { address.join("_") } else { names[1].into() };
        let value = value.unwrap_or_else(|| unknown::named(&name, origin));
        Some(Referent { value, length: address.len(), is_computed })
    }
}

/// Values that are worked out once. One that is needed for its own making is absent.
struct Memo<K, V>(RefCell<BTreeMap<K, Option<V>>>);

impl<K: Clone + Ord, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, key: K, make: impl FnOnce() -> Option<V>) -> Option<V> {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        self.0.borrow_mut().insert(key.clone(), None);
        let value = make();
        let mut values = self.0.borrow_mut();
        // It may be absent only because something that it needs is still being made.
        match &value {
            Some(_) => values.insert(key, value.clone()),
            None => values.remove(&key),
        };
        value
    }
}
