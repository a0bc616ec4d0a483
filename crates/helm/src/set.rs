//! A HelmRelease's `valuesFrom.targetPath`, which Flux hands to Helm's `--set` parser.

use std::iter::Peekable;
use std::str::Chars;

use groundup_manifest::{Dialect, Error, Node, Origin, Scalar};

/// Helm's limits.
const MAX_INDEX: usize = 65_536;
const MAX_NESTING: usize = 30;
/// Ours, on the nulls that one line puts before its indices. Seven bytes ask for 65,536.
const MAX_PADDING: usize = 100_000;

/// Sets `value` at `target_path`, as `--set target_path=value` would. So `true` and `1` are typed,
/// `{a,b}` is a list and a comma starts another assignment. Quotes around `value` keep it a string.
pub fn set_value(values: &mut Node, target_path: &str, value: &Node) -> Result<(), Error> {
    const QUOTES: [char; 2] = ['\'', '"'];
    let text = value.text();
    let quoted = QUOTES.iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote));
    let text = if quoted { text.trim_matches(QUOTES) } else { text };
    assign_all(values, target_path, text, !quoted, &value.origin)
}

/// Sets `value` at `target_path` as one string, whatever it holds: `valuesFrom.literal`.
pub fn set_literal_value(values: &mut Node, target_path: &str, value: &Node) -> Result<(), Error> {
    let escaped = regex!(r"[\\,{]").replace_all(value.text(), r"\$0");
    assign_all(values, target_path, &escaped, false, &value.origin)
}

/// The cause of an error. It is fixed text, as the value is often a Secret's.
type Reason = &'static str;

enum Step {
    Key(String),
    Index(usize),
}

fn assign_all(
    values: &mut Node,
    path: &str,
    value: &str,
    typed: bool,
    origin: &Origin,
) -> Result<(), Error> {
    let line = format!("{path}={value}");
    let mut parser = Parser { rest: line.chars().peekable(), typed, origin };
    let mut room = MAX_PADDING;
    while parser.rest.peek().is_some() {
        let assigned =
            parser.path().and_then(|steps| assign(values, &steps, parser.value()?, &mut room));
        assigned.map_err(|reason| Error::new(origin, format!("cannot set `{path}`: {reason}")))?;
    }
    Ok(())
}

fn assign(
    mut target: &mut Node,
    path: &[Step],
    value: Node,
    room: &mut usize,
) -> Result<(), Reason> {
    let null = || Node::null(&value.origin);
    for step in path {
        if target.is_null() {
            *target = match step {
                Step::Key(_) => Node::empty_mapping(&value.origin),
                Step::Index(_) => Node::sequence([], &value.origin),
            };
        }
        target = match step {
            Step::Key(key) => {
                let map = target.as_mapping_mut().ok_or("a value on the way is not a map")?;
                map.get_or_insert_with(key, null)
            }
            Step::Index(index) => {
                let list = target.as_sequence_mut().ok_or("a value on the way is not a list")?;
                let padding = index.saturating_sub(list.len());
                *room = room.checked_sub(padding).ok_or("its indices make lists too long")?;
                list.resize_with(list.len().max(index + 1), null);
                &mut list[*index]
            }
        };
    }
    *target = value;
    Ok(())
}

struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    typed: bool,
    origin: &'a Origin,
}

impl Parser<'_> {
    /// Reads up to and including the `=`.
    fn path(&mut self) -> Result<Vec<Step>, Reason> {
        let mut steps = Vec::new();
        while steps.len() <= MAX_NESTING {
            let (key, mut stop) = self.until(&['=', '[', ',', '.']);
            if key.is_empty() {
                return Err("a key is empty");
            }
            steps.push(Step::Key(key));
            while stop == Some('[') && steps.len() <= MAX_NESTING {
                let index = self.until(&[']']).0.parse().ok().filter(|&index| index <= MAX_INDEX);
                steps.push(Step::Index(index.ok_or("an index is not a number from 0 to 65536")?));
                stop = self.rest.next();
            }
            match stop {
                Some('=') => return Ok(steps),
                Some('.' | '[') => {}
                _ => return Err("a key has no value; a comma in the value must be written `\\,`"),
            }
        }
        Err("the path is too deep")
    }

    /// Reads up to and including the comma that ends an assignment.
    fn value(&mut self) -> Result<Node, Reason> {
        if self.rest.next_if_eq(&'{').is_none() {
            let (text, _) = self.until(&[',']);
            return Ok(self.scalar(text));
        }
        let mut items = Vec::new();
        loop {
            let (text, stop) = self.until(&[',', '}']);
            items.push(self.scalar(text));
            if stop.ok_or("a list lacks its `}`")? == '}' {
                self.rest.next_if_eq(&',');
                return Ok(Node::sequence(items, self.origin));
            }
        }
    }

    fn scalar(&self, text: String) -> Node {
        let word = text.to_ascii_lowercase();
        let number = text.parse::<i64>().ok().filter(|_| text == "0" || !text.starts_with('0'));
        let scalar = match (self.typed, word.as_str(), number) {
            (true, "true" | "false" | "null", _) => Scalar::plain(word, Dialect::Kubectl),
            (true, _, Some(number)) => Scalar::plain(number.to_string(), Dialect::Kubectl),
            _ => Scalar::string(text),
        };
        Node::scalar(scalar, self.origin)
    }

    /// The text before the first of `stops` that no backslash escapes, and that character.
    fn until(&mut self, stops: &[char]) -> (String, Option<char>) {
        let mut text = String::new();
        loop {
            match self.rest.next() {
                Some('\\') => text.extend(self.rest.next()),
                Some(c) if !stops.contains(&c) => text.push(c),
                stop => return (text, stop),
            }
        }
    }
}
