//! The block parser against the general parser.

use crate::syntax::invariants::check_block_parser;
use fastrand::Rng;

const KEYS: &[&str] = &[
    "a",
    "b",
    "name",
    "f:spec",
    ".",
    r#"k:{"name":"app"}"#,
    "two words",
    "'q'",
    "\"q: r\"",
    "é",
    "-x",
    ":x",
    "a#b",
    "''",
];
const RARE_KEYS: &[&str] = &["y", "80", "<<", "? a", "&k a", "a ", "[a]", "'it''s'", r#""a\n""#, "---", "~", "\tb"];
const SCALARS: &[&str] = &[
    "",
    "text",
    "two  words",
    "1",
    "1.0",
    "0.5",
    "0x1f",
    "yes",
    "null",
    "'single'",
    "\"double\"",
    "'it''s'",
    r#""a\tb""#,
    "a:b",
    "http://host#part",
    "--flag",
    ":80",
    "{}",
    "[]",
    "[a, 1]",
    "{a: [b], on: 1}",
    "é😀",
    "text # comment",
    "# comment",
    "text  ",
    "'a\\'",
    "\"it's\"",
    "a, b]",
    "{a: 1, a: 2}",
];
/// `~` stands for a line break and the indentation of a continuation line.
const MULTI_LINE_SCALARS: &[&str] = &[
    "|~one~two",
    "|-~one\n~  two~",
    "|+~one\n",
    ">~one~two\n",
    ">-",
    "| # comment~# text~\ttab",
    "|~one  \n~# two: a~",
    "|-~ one~two",
    "first~second",
    "first  ~ a:b, [c]~'d' &e",
    "first~a#b",
    "1~2",
    "'first~second'",
    "\"first\\~second\"",
    "[a,~b]",
    "{a: 1,~b: 2~}",
    "first~- second",
    "first\n~second",
    "a~# comment",
];
const RARE_SCALARS: &[&str] = &[
    "&a b",
    "*a",
    "!!str 1",
    "|2~  a",
    ".inf",
    "a: b",
    "- a",
    "'a' b",
    "'a'#b",
    "\"a\": b",
    "a\tb",
    "'open",
    "[&a b]",
    "[a",
    "@a",
    "%a",
    "? a",
    "a\u{85}b",
    "a\u{2028}b",
    "a\r",
    "...",
    "a~b: c",
    "a # b~c",
    "-",
    "[a]: b",
    "a:",
    "|~a\n#b~c",
];

fn choose(random: &mut Rng, common: &[&'static str], rare: &[&'static str]) -> &'static str {
    let choices = if random.u8(..40) == 0 { rare } else { common };
    choices[random.usize(..choices.len())]
}

/// Appends a map or list at `indent`. Its first line is already indented.
fn write_collection(random: &mut Rng, is_list: bool, indent: usize, output: &mut String) {
    for index in 0..random.usize(1..4) {
        if index > 0 {
            *output += choose(random, &["", "", "", "", "\n", "# comment\n", "      # comment\n"], &["   \n", "\t\n"]);
            *output += &" ".repeat(indent);
        }
        *output += &if is_list { "-".to_owned() } else { format!("{}:", choose(random, KEYS, RARE_KEYS)) };
        let (has_list, step) = (random.bool(), random.usize(1..4));
        match random.u8(if indent < 8 { 0..8 } else { 3..8 }) {
            0 | 1 if is_list => {
                *output += &" ".repeat(step);
                write_collection(random, has_list, indent + 1 + step, output);
            }
            0..=2 => {
                let child_indent = indent + step - usize::from(has_list);
                *output += &format!("\n{}", " ".repeat(child_indent));
                write_collection(random, has_list, child_indent, output);
            }
            choice => {
                let scalar = choose(random, if choice == 3 { MULTI_LINE_SCALARS } else { SCALARS }, RARE_SCALARS);
                let separator = choose(random, &[" ", " ", " ", " ", "  ", "~"], &["", "\t"]);
                *output += &format!("{separator}{scalar}\n").replace('~', &format!("\n{}", " ".repeat(indent + step)));
            }
        }
    }
}

#[test]
fn block_parser_matches_the_general_parser() {
    let mut random = Rng::with_seed(7);
    let case_count = 10_000;
    let mut accepted_count = 0;
    for _ in 0..case_count {
        let indent = random.usize(..2);
        let mut text = " ".repeat(indent);
        write_collection(&mut random, false, indent, &mut text);
        accepted_count += usize::from(check_block_parser(&text));

        let offset = text.floor_char_boundary(random.usize(..text.len()));
        match random.u8(..3) {
            0 => drop(text.remove(offset)),
            1 => text.insert(offset, random.choice(" \n\t:-#'\"|{]".chars().collect::<Vec<_>>()).unwrap()),
            _ => text.truncate(offset),
        }
        check_block_parser(&text);
    }
    assert!(accepted_count > case_count / 2, "the block parser accepted {accepted_count} of {case_count} documents");
}
