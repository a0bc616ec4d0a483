//! `xargs`, which makes arguments of its input.

use super::{Shell, unknown};
use crate::scripts::stream::{Piece, Stream};

impl Shell<'_> {
    pub(super) fn xargs(
        &mut self,
        options: &[String],
        command: &[String],
        input: &[Piece],
    ) -> Stream {
        let text = self.text_of(input).filter(|text| !text.trim().is_empty());
        let text = text.unwrap_or_else(|| unknown("item"));
        let has = |option: &str| options.iter().any(|word| word == option);
        let placeholder = value(options, "-I", "--replace=").filter(|_| !has("-i"));
        let placeholder = placeholder.or((has("-i") || has("--replace")).then_some("{}"));
        let count = value(options, "-n", "--max-args=").and_then(|count| count.parse().ok());
        let words: Vec<&str> = text.split_whitespace().collect();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let batches: Vec<Vec<&str>> = match count {
            _ if placeholder.is_some() => lines.map(|line| vec![line]).collect(),
            Some(count @ 1..) => words.chunks(count).map(Vec::from).collect(),
            _ if value(options, "-L", "--max-lines=").is_some() => {
                lines.map(|line| line.split_whitespace().collect()).collect()
            }
            _ => vec![words],
        };
        let mut output = Stream::new();
        for batch in batches {
            let uses = |word: &String| placeholder.map_or(0, |it| word.matches(it).count());
            let size: usize = command.iter().map(|it| it.len() + uses(it) * batch[0].len()).sum();
            if !self.spend(1 + size / super::BYTES_PER_FUEL) {
                break;
            }
            let words: Vec<String> = match placeholder {
                Some(it) => command.iter().map(|word| word.replace(it, batch[0])).collect(),
                None => {
                    command.iter().cloned().chain(batch.into_iter().map(String::from)).collect()
                }
            };
            output.extend(self.in_subshell(|shell| shell.wrapped(&words, &[])));
        }
        output
    }
}

/// The value of an option, be it attached or the next word.
fn value<'o>(options: &'o [String], short: &str, long: &str) -> Option<&'o str> {
    options.iter().enumerate().find_map(|(index, word)| {
        match word.strip_prefix(short).or(word.strip_prefix(long))? {
            "" => options.get(index + 1).map(String::as_str),
            attached => Some(attached),
        }
    })
}
