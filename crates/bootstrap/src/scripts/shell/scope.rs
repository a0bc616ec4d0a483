//! Variables and the working folder, and what is known of them after a condition.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use groundup_catalogue::symbol;

use super::{Shell, unknown};
use crate::scripts::stream::Stream;

/// The keys and items of an array. Any other variable has one item, whose key is `0`.
pub(super) type Value = Rc<[(String, String)]>;

/// What a subshell has a copy of. A clone is cheap.
#[derive(Clone, Default)]
pub(in crate::scripts) struct Scope {
    /// The working folder, which is relative for as long as the first one is not known.
    pub folder: String,
    pub(super) pushed_folders: Vec<String>,
    /// `$0`.
    pub(super) script: String,
    /// `$@`, if it is known.
    pub(super) arguments: Option<Rc<[String]>>,
    variables: Rc<BTreeMap<Rc<str>, Value>>,
}

impl Scope {
    pub(in crate::scripts) fn set(&mut self, name: &str, text: &str) {
        self.replace(name, Some([("0".into(), text.into())].into()));
    }

    pub(in crate::scripts) fn text(&self, name: &str) -> Option<&str> {
        Some(self.get(name)?.first().map_or("", |(_, text)| text))
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.variables.get(name)
    }

    /// Gives the former value. `None` is one that is not known.
    pub(super) fn replace(&mut self, name: &str, value: Option<Value>) -> Option<Value> {
        let variables = Rc::make_mut(&mut self.variables);
        match value {
            Some(value) => variables.insert(name.into(), value),
            None => variables.remove(name),
        }
    }
}

impl Shell<'_> {
    /// Follows each of `arms` from the present state, and keeps what can be said after any of them.
    pub(super) fn branch<T>(
        &mut self,
        arms: impl IntoIterator<Item = T>,
        mut follow: impl FnMut(&mut Self, T) -> Stream,
    ) -> Stream {
        let before = self.scope.clone();
        let (mut output, mut ends) = (Stream::new(), Vec::new());
        for arm in arms {
            output.extend(follow(self, arm));
            ends.push(mem::replace(&mut self.scope, before.clone()));
        }
        let mut changes: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for end in &ends {
            if end.folder != before.folder {
                self.scope.folder.clone_from(&end.folder);
            }
            if end.arguments != before.arguments {
                self.scope.arguments.clone_from(&end.arguments);
            }
            if !Rc::ptr_eq(&end.variables, &before.variables)
                && self.spend(end.variables.len() / 16)
            {
                for (name, value) in end.variables.iter() {
                    if before.get(name) != Some(value) {
                        changes.entry(name).or_default().push(value);
                    }
                }
            }
        }
        for (name, values) in changes {
            self.settle(name, &values);
        }
        output
    }

    /// Decides on a variable that the arms of a condition give these `values`.
    fn settle(&mut self, name: &str, values: &[&Value]) {
        let joined = |value: &Value| value.iter().map(|(_, item)| format!("{item} ")).collect();
        let says_something =
            |text: &String| !text.trim().is_empty() && !symbol::is_whole(text.trim());
        let before: Option<String> = self.scope.get(name).map(joined).filter(says_something);
        let mut known = values.iter().filter(|value| says_something(&joined(value)));
        match (before, known.next()) {
            // An arm adds to a list of flags.
            (Some(before), Some(longer)) if joined(longer).starts_with(&before) => {
                self.scope.replace(name, Some(Rc::clone(longer)));
            }
            (Some(before), _) => self.note_default(before.trim()),
            (None, Some(only)) if known.all(|other| other == only) => {
                self.note_default(joined(only).trim());
                self.scope.replace(name, Some(Rc::clone(only)));
            }
            (None, _) => self.scope.set(name, &unknown(name)),
        }
    }
}
