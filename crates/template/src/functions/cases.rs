//! Sprig's changes of case.

use gotmpl::Value;

use super::{Lookup, apply};

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "snakecase" => apply(args, |text: &str| lower_case(text, '_')),
        "kebabcase" => apply(args, |text: &str| lower_case(text, '-')),
        "camelcase" => apply(args, pascal_case),
        "swapcase" => apply(args, |text: &str| text.chars().map(swapped).collect::<String>()),
        "untitle" => apply(args, |text: &str| {
            let words = text.split_inclusive(char::is_whitespace);
            words.map(|word| with_initial(word, str::to_lowercase)).collect::<String>()
        }),
        _ => return None,
    })
}

fn swapped(letter: char) -> String {
    match letter.is_uppercase() {
        true => letter.to_lowercase().collect(),
        false => letter.to_uppercase().collect(),
    }
}

fn with_initial(word: &str, change: fn(&str) -> String) -> String {
    let (initial, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
    change(initial) + rest
}

fn is_connector(letter: char) -> bool {
    matches!(letter, '-' | '_') || letter.is_whitespace()
}

/// One connector before each word goes, except before the first.
fn pascal_case(text: &str) -> String {
    let mut output = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|letter| !is_connector(letter)) {
        let (gap, after) = rest.split_at(start);
        let (word, after) = after.split_at(after.find(is_connector).unwrap_or(after.len()));
        output.push_str(gap);
        if rest.len() < text.len() {
            output.pop();
        }
        // Only the capitals that start a word are lowered.
        let capitals = word.find(|letter: char| !letter.is_uppercase()).unwrap_or(word.len());
        let lowered = word[..capitals].to_lowercase() + &word[capitals..];
        output.push_str(&with_initial(&lowered, str::to_uppercase));
        rest = after;
    }
    output + rest
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    Connector,
    Other,
}

fn class(letter: char) -> Class {
    match letter {
        _ if letter.is_uppercase() => Class::Upper,
        _ if letter.is_alphabetic() => Class::Lower,
        _ if letter.is_numeric() => Class::Digit,
        _ if is_connector(letter) => Class::Connector,
        _ => Class::Other,
    }
}

/// A number joins the word before it, unless small letters follow: `k8s` is `k_8s`.
fn lower_case(text: &str, connector: char) -> String {
    let classes: Vec<Class> = text.chars().map(class).collect();
    let (mut output, mut in_a_number) = (String::new(), false);
    for (index, letter) in text.chars().enumerate() {
        let (before, after) = (classes[..index].last(), &classes[index + 1..]);
        let starts_a_word = match (before, classes[index]) {
            (Some(Class::Lower | Class::Digit), Class::Upper) => true,
            (Some(Class::Upper), Class::Upper) => after.first() == Some(&Class::Lower),
            (Some(Class::Upper | Class::Lower), Class::Digit) if !in_a_number => {
                after.iter().find(|class| **class != Class::Digit) == Some(&Class::Lower)
            }
            _ => false,
        };
        in_a_number =
            classes[index] == Class::Digit || (in_a_number && classes[index] == Class::Lower);
        output.extend(starts_a_word.then_some(connector));
        match classes[index] {
            Class::Connector => output.push(connector),
            _ => output.extend(letter.to_lowercase()),
        }
    }
    output
}
