//! An app's text stays text.

use std::collections::BTreeSet;

use ghosthand::journal::entry::Picture;
use ghosthand::report::model::Report;
use ghosthand::report::{annotations, html, junit, markdown, terminal, text};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::{TYPICAL, typical};

const HOSTILE: &str = "\"'></script><evil a=b>]]>&amp;\u{1b}[2J\u{9b}\0\u{202e}\u{ffff}\r\n::error::evil\n##[error]evil\n\
                       ```\n# evil\n|`![evil](https://example.com)`|👻";
const OWN_WORDS: [&str; 10] =
    ["kind", "origin", "status", "severity", "class", "change", "reach", "button", "hand", "disturbance"];

/// The typical report with `tail` after every text that could come from an app.
pub fn spoiled(tail: &str) -> Report {
    fn spoil(value: &mut Value, tail: &str) {
        match value {
            Value::String(text) => text.push_str(tail),
            Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, tail)),
            Value::Object(fields) => {
                let free = fields.iter_mut().filter(|(name, _)| !OWN_WORDS.contains(&name.as_str()));
                free.for_each(|(_, field)| spoil(field, tail));
            }
            _ => {}
        }
    }
    let mut report = serde_json::from_str(TYPICAL).unwrap();
    spoil(&mut report, tail);
    serde_json::from_value(report).unwrap()
}

fn has_control_characters(text: &str) -> bool {
    text.chars().any(|character| character == '\u{202e}' || (character.is_control() && character != '\n'))
}

#[test]
fn in_the_terminal_and_a_ci_log() {
    let summary = terminal::render(&spoiled(HOSTILE), "out", false);
    assert!(!has_control_characters(&summary) && summary.contains("<evil"));
    assert_eq!(summary.lines().count(), terminal::render(&typical(), "out", false).lines().count());

    let mut report = typical();
    report.findings[0].message = "::error::evil ##[error]evil".to_owned();
    let summary = terminal::render(&report, "out", false);
    assert!(!summary.lines().any(|line| line.trim_start().starts_with("::") || line.contains("##[")), "{summary}");
}

#[test]
fn in_annotations() {
    let output = annotations::render(&spoiled(HOSTILE), "");
    assert!(!has_control_characters(&output));
    assert_eq!(output.lines().count(), 4);
}

#[test]
fn in_junit() {
    let xml = junit::render(&spoiled(HOSTILE));
    let document = roxmltree::Document::parse(&xml).unwrap();
    let tags: BTreeSet<_> =
        document.descendants().filter(|node| node.is_element()).map(|node| node.tag_name().name()).collect();
    assert_eq!(tags, ["error", "failure", "skipped", "system-out", "testcase", "testsuite", "testsuites"].into());
    assert!(document.descendants().any(|node| node.text().is_some_and(|text| text.contains("<evil a=b>]]>&amp;"))));
}

#[test]
fn in_markdown() {
    let structure = |report: &Report| -> Vec<String> {
        let summary = markdown::render(report);
        let name = |event| match event {
            Event::Start(Tag::Table(_)) => Some("table".to_owned()),
            Event::Start(tag) => Some(format!("{tag:?}")),
            Event::InlineHtml(markup) => Some(markup.to_string()),
            _ => None,
        };
        Parser::new_ext(&summary, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).filter_map(name).collect()
    };
    assert_eq!(structure(&spoiled(HOSTILE)), structure(&typical()));
}

#[test]
fn in_html() {
    let page = html::render(&spoiled(HOSTILE));
    assert!(!page.contains("<evil") && page.contains("&lt;evil"));
    assert_eq!(page.matches("</script>").count(), 1);
    assert!(!page.contains(['\u{1b}', '\0']));
}

#[test]
fn a_picture_or_replay_cannot_lead_off_the_report() {
    for address in
        ["https://example.com/a.png", "javascript:alert(1)", "//example.com", "../../a", "data:image/svg+xml,<svg/>"]
    {
        let mut report = typical();
        report.picture = Some(Picture { data: address.to_owned(), radius: None });
        report.findings.iter_mut().for_each(|finding| finding.replay = Some(address.to_owned()));
        let page = html::render(&report);
        assert!(!page.contains("<img") && !page.contains("Replay file"), "{address}");
    }
}

#[test]
fn long_text_is_cut_and_a_path_is_quoted_for_the_shell() {
    let summary = terminal::render(&spoiled(&"👻".repeat(100_000)), "out", false);
    assert!(summary.lines().all(|line| line.chars().count() < 1100));
    assert_eq!(text::shell_word("it's $(here)"), r"'it'\''s $(here)'");
}
