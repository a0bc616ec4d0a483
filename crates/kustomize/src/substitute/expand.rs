//! The grammar of `${...}`, which looks like the shell's but is not.

use groundup_manifest::secret::{self, expose};

use super::Variables;
use super::operator::{MAX_LENGTH, Operator, TOO_LONG};

/// How deep expressions may nest. Each level takes stack.
const MAX_DEPTH: usize = 100;

pub(super) struct Expansion<'a> {
    pub(super) text: String,
    /// Whether an expression of unknown value was left in `text`.
    pub(super) has_symbols: bool,
    /// Names that are not defined and have no default, with their offsets.
    pub(super) undefined: Vec<(&'a str, usize)>,
}

pub(super) struct Malformed {
    pub(super) problem: &'static str,
    /// Where the expression starts.
    pub(super) offset: usize,
    /// The text ended inside an argument, which more text could complete.
    pub(super) runs_on: bool,
}

pub(super) fn expand<'a>(
    source: &'a str,
    variables: &Variables,
) -> Result<Expansion<'a>, Malformed> {
    let mut reader = Reader {
        source,
        rest: source,
        variables,
        undefined: Vec::new(),
        runs_on: false,
        written: 0,
    };
    let mut whole = Text::default();
    while let Some(dollar) = reader.rest.find('$') {
        whole.text.push_str(reader.take(dollar));
        let offset = reader.offset();
        if reader.rest.starts_with("${") {
            let value = reader.expression(0);
            whole.push(value.map_err(|problem| Malformed {
                problem,
                offset,
                runs_on: reader.runs_on,
            })?);
        } else {
            whole.text.push_str(reader.take(1));
            reader.eat("$");
        }
    }
    whole.text.push_str(reader.rest);
    Ok(Expansion { text: whole.text, has_symbols: whole.has_symbols, undefined: reader.undefined })
}

#[derive(Default)]
struct Text {
    text: String,
    has_symbols: bool,
}

impl Text {
    fn push(&mut self, more: Self) {
        self.text.push_str(&more.text);
        self.has_symbols |= more.has_symbols;
    }
}

type Parsed<T> = Result<T, &'static str>;

const BAD: &str = "bad substitution";

struct Reader<'a, 'v> {
    source: &'a str,
    rest: &'a str,
    variables: &'v Variables,
    undefined: Vec<(&'a str, usize)>,
    runs_on: bool,
    /// The length of all that expressions gave.
    written: usize,
}

impl<'a> Reader<'a, '_> {
    /// Reads and evaluates from a `${` to its `}`.
    fn expression(&mut self, depth: usize) -> Parsed<Text> {
        if depth > MAX_DEPTH {
            return Err("expressions are nested too deep");
        }
        let start = self.offset();
        self.eat("${");
        let counts = self.eat("#");
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        let name = self.take(end.unwrap_or(self.rest.len()));
        if name.is_empty() {
            return Err(if counts { BAD } else { "unable to parse variable name" });
        }
        let operator = if counts { Operator::Length } else { self.operator() };
        let (first, second) = self.arguments(operator, depth)?;
        if !self.eat("}") {
            return Err(if operator == Operator::None { "missing closing brace" } else { BAD });
        }

        let symbol = || Text { text: self.source[start..self.offset()].into(), has_symbols: true };
        let value = match self.variables.values.get(name) {
            Some(Some(value)) => value,
            Some(None) => return Ok(symbol()),
            None if self.variables.open => return Ok(symbol()),
            None => "",
        };
        let known = |text| Text { text, has_symbols: false };
        let result = match operator {
            Operator::Default if value.is_empty() => first,
            Operator::Default => known(value.to_owned()),
            _ if first.has_symbols || second.as_ref().is_some_and(|it| it.has_symbols) => symbol(),
            Operator::None => known(value.to_owned()),
            _ => {
                let (first, second) = (first.text.as_str(), second.as_ref().map(|it| &*it.text));
                let [subject, pattern] = [value, first].map(expose);
                let result = operator.apply(&subject, &pattern, second.map(expose).as_deref())?;
                let is_marked = [value, first].into_iter().chain(second).any(secret::is_in);
                known(if is_marked { secret::mark(&result, &symbol().text) } else { result })
            }
        };
        self.written += expose(&result.text).len();
        if self.written > MAX_LENGTH {
            return Err(TOO_LONG);
        }
        if operator != Operator::Default && !self.variables.values.contains_key(name) {
            self.undefined.push((name, start));
        }
        Ok(result)
    }

    fn operator(&mut self) -> Operator {
        let found = Operator::SPELLINGS.iter().find(|(spelling, _)| self.eat(spelling));
        found.map_or(Operator::None, |&(_, operator)| operator)
    }

    /// The first argument is empty if the operator takes none.
    fn arguments(&mut self, operator: Operator, depth: usize) -> Parsed<(Text, Option<Text>)> {
        let (mut first, mut second) = (Text::default(), None);
        match operator {
            Operator::Default => {
                while !self.rest.starts_with('}') {
                    first.push(self.argument(&['}'], false, depth)?);
                }
            }
            Operator::Trim { .. } => first = self.argument(&['}'], false, depth)?,
            Operator::Substring => {
                first = self.argument(&[':', '}'], false, depth)?;
                if self.eat_all(':') {
                    second = Some(self.argument(&['}'], false, depth)?);
                }
            }
            Operator::Replace(_) => {
                first = self.argument(&['/'], true, depth)?;
                if !self.eat_all('/') {
                    return Err(BAD);
                }
                if !self.rest.starts_with('}') {
                    second = Some(self.argument(&['}'], true, depth)?);
                }
            }
            Operator::None | Operator::Length | Operator::Case { .. } | Operator::Unchanged => {}
        }
        Ok((first, second))
    }

    /// One expression, or the text up to an expression or one of `ends`. It may not be empty.
    fn argument(&mut self, ends: &[char], has_escapes: bool, depth: usize) -> Parsed<Text> {
        if self.rest.starts_with("${") {
            return self.expression(depth + 1);
        }
        let mut text = String::new();
        while let Some(c) = self.rest.chars().next() {
            let is_escape = ["$$", r"\/", r"\\"].iter().any(|it| self.rest.starts_with(it));
            if has_escapes && is_escape {
                text.push_str(&self.take(2)[1..]);
            } else if ends.contains(&c) || self.rest.starts_with("${") {
                break;
            } else {
                text.push_str(self.take(c.len_utf8()));
            }
        }
        self.runs_on = self.rest.is_empty();
        if text.is_empty() {
            return Err("unable to parse substitution within function");
        }
        Ok(Text { text, has_symbols: false })
    }

    fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn eat_all(&mut self, c: char) -> bool {
        !self.take(self.rest.len() - self.rest.trim_start_matches(c).len()).is_empty()
    }
}
