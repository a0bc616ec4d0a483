//! brush-parser, kept from the input on which it would panic or backtrack without end.

use std::collections::BTreeMap;
use std::rc::Rc;

use brush_parser::word::{self, WordPieceWithSource};
use brush_parser::{ParserOptions, Token, ast, parse_tokens, uncached_tokenize_str};

/// The parser recurses for each of these that is open, so they bound its stack.
const RECURSIVE: [&str; 5] = ["$(", "${", "$[", "! ", "coproc"];
const MAX_RECURSIVE: usize = 10_000;
const MAX_NESTING: usize = 64;
/// Each level of these constructs multiplies the parser's work.
const MAX_BACKTRACKING: usize = 7;
/// A longer number may overflow the parser's integers.
const MAX_DIGITS: usize = 9;

/// What was parsed so far. A loop or a function comes back to the same texts.
#[derive(Default)]
pub(super) struct Parsed {
    scripts: BTreeMap<String, Option<Rc<ast::Program>>>,
    words: BTreeMap<(String, bool), Option<Rc<[WordPieceWithSource]>>>,
}

impl Parsed {
    pub(super) fn script(&mut self, text: &str) -> Option<Rc<ast::Program>> {
        self.scripts.entry(text.into()).or_insert_with(|| parse(text).map(Rc::new)).clone()
    }

    /// The pieces of a word, or of the body of a heredoc.
    pub(super) fn pieces(
        &mut self,
        text: &str,
        is_heredoc: bool,
    ) -> Option<Rc<[WordPieceWithSource]>> {
        let parse = if is_heredoc { word::parse_heredoc } else { word::parse };
        let parse = || is_shallow(text, is_heredoc).then(|| parse(text, &options()).ok())?;
        self.words.entry((text.into(), is_heredoc)).or_insert_with(|| parse().map(Rc::from)).clone()
    }
}

fn options() -> ParserOptions {
    ParserOptions { tilde_expansion_at_word_start: false, ..ParserOptions::default() }
}

fn parse(script: &str) -> Option<ast::Program> {
    let recursive: usize = RECURSIVE.iter().map(|opener| script.matches(opener).count()).sum();
    if recursive > MAX_RECURSIVE {
        return None;
    }
    // The tokenizer does not end if the text does on the line that opens a heredoc.
    let script = script.replace("\r\n", "\n") + "\n\n\n";
    let tokens = uncached_tokenize_str(&script, &options().tokenizer_options()).ok()?;
    let tokens = mended(tokens, &script);
    is_tame(&tokens).then(|| parse_tokens(&tokens, &options()).ok())?
}

/// After `<<TAG`, the tokenizer takes the inside of each `${…}` and `$(…)` on that line out of its
/// word, and puts it before the word. This puts it back.
fn mended(tokens: Vec<Token>, script: &str) -> Vec<Token> {
    let mut letters: Option<Vec<char>> = None;
    let mut mended: Vec<Token> = Vec::with_capacity(tokens.len());
    for mut token in tokens {
        if let Token::Word(text, span) = &mut token
            && text.contains('$')
        {
            let (start, end) = (span.start.index, span.end.index);
            let is_inside = |inner: &&Token| {
                inner.location().start.index > start && inner.location().end.index < end
            };
            let strays = mended.iter().rev().take_while(is_inside).count();
            if strays > 0 {
                mended.truncate(mended.len() - strays);
                let letters = letters.get_or_insert_with(|| script.chars().collect());
                let whole: String = letters.get(start..end).unwrap_or_default().iter().collect();
                *text = whole.trim().into();
            }
        }
        mended.push(token);
    }
    mended
}

fn is_tame(tokens: &[Token]) -> bool {
    let mut closers: Vec<&str> = Vec::new();
    let mut starts_a_command = true;
    for (index, token) in tokens.iter().enumerate() {
        let (text, is_operator) = (token.to_str(), matches!(token, Token::Operator(..)));
        match text {
            "(" => closers.push(")"),
            "{" => closers.push("}"),
            "case" if starts_a_command => closers.push("esac"),
            "if" if starts_a_command => closers.push("fi"),
            "for" | "while" | "until" if starts_a_command => closers.push("done"),
            _ if closers.last() == Some(&text) && (starts_a_command || is_operator) => {
                closers.pop();
            }
            _ => {}
        }
        let is_keyword = matches!(
            text,
            "{" | "}"
                | "!"
                | "if"
                | "then"
                | "elif"
                | "else"
                | "fi"
                | "while"
                | "until"
                | "do"
                | "done"
                | "esac"
                | "time"
                | "coproc"
                | "]]"
        );
        starts_a_command = is_operator || is_keyword;
        let costly = closers.iter().filter(|closer| matches!(**closer, ")" | "esac")).count();
        let redirects = tokens.get(index + 1).is_some_and(|next| {
            next.to_str().starts_with(['<', '>'])
                && next.location().start.index == token.location().end.index
        });
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        // Any word is tried as an assignment to an element of an array.
        let is_indexed = text.split_once('[').is_some_and(|(name, _)| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        });
        if closers.len() > MAX_NESTING
            || costly > MAX_BACKTRACKING
            || (redirects && is_number && !(1..=MAX_DIGITS).contains(&text.len()))
            || text.split_once("=~").is_some_and(|(_, after)| starts_with_a_long_number(after))
            || (is_indexed && !is_shallow(text, false))
        {
            return false;
        }
    }
    true
}

/// `~N` is a folder of the stack.
fn starts_with_a_long_number(text: &str) -> bool {
    text.trim_start_matches(['+', '-']).bytes().take_while(u8::is_ascii_digit).count() > MAX_DIGITS
}

/// Whether the expansions of a word nest only a little.
fn is_shallow(text: &str, is_heredoc: bool) -> bool {
    let mut closers: Vec<char> = Vec::new();
    let (mut letters, mut previous) = (text.chars(), ' ');
    while let Some(letter) = letters.next() {
        let is_quoted = closers.last().map_or(is_heredoc, |closer| *closer == '"');
        match letter {
            '\\' => _ = letters.next(),
            _ if closers.last() == Some(&letter) => _ = closers.pop(),
            '\'' if !is_quoted => _ = letters.find(|letter| *letter == '\''),
            '"' if !is_quoted => closers.push('"'),
            '(' if !is_quoted || previous == '$' => closers.push(')'),
            '[' if !is_quoted || previous == '$' => closers.push(']'),
            '{' if previous == '$' => closers.push('}'),
            _ => {}
        }
        if closers.iter().filter(|closer| **closer != '"').count() > MAX_BACKTRACKING {
            return false;
        }
        previous = letter;
    }
    true
}
