//! `engine solve`.

use serde_json::Value;

use crate::process::{Finished, Sandbox};

const SUITE: &str = "\
6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Rb1 Ra8#; id \"back; rank\";
6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1 am Ra8; c0 \"bm Ra8;\"
# a remark
7k/8/8/8/8/8/R7/1R4K1 w - - dm 2; id \"é\";
7k/8/8/8/8/8/R7/1R4K1 w - - dm 1;
";

fn solve(input: impl AsRef<[u8]>, format: &str) -> Finished {
    Sandbox::new().run(&["solve", "-", "--nodes", "20000", "--format", format], input)
}

/// The JSON report without its times.
fn verdicts(input: impl AsRef<[u8]>) -> Value {
    let mut report: Value = serde_json::from_str(&solve(input, "json").success()).unwrap();
    for position in report["positions"].as_array_mut().unwrap() {
        assert_eq!(position["seconds"].take().is_number(), position["solved"] == true);
    }
    report
}

#[test]
fn each_position_gets_a_line_and_then_comes_the_total() {
    let output = solve(SUITE, "text").success();
    let lines: Vec<_> = output
        .lines()
        .map(|line| line.split_whitespace().take(4).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(lines[..2], ["back; rank solved in", "line 2 failed Ra8#"]);
    assert!(lines[2].starts_with("é solved in ") && lines[3].starts_with("line 5 failed "));
    assert_eq!(lines[4..], ["solved 2 of 4"]);
}

#[test]
fn encodings_line_ends_and_spacing_make_no_difference() {
    let clean = verdicts(SUITE);
    assert_eq!((&clean["solved"], &clean["positions"][2]["score"]["mate"]), (&2.into(), &2.into()));
    assert_eq!(
        verdicts(format!("\u{feff}{}", SUITE.replace(' ', " \t").replace('\n', " \r\n "))),
        clean
    );
    assert_eq!(verdicts(SUITE.chars().map(|letter| letter as u8).collect::<Vec<_>>()), clean);
}

#[test]
fn a_bad_line_is_named_and_the_others_are_solved() {
    for (line, cause) in [
        ("8/8 w - - bm e4;", "line 1: the FEN has 2 ranks"),
        ("7k/8/8/8/8/8/R7/6K1 w - - bm Qa1;", "line 1: bm Qa1: you have no such queen"),
        ("7k/8/8/8/8/8/R7/6K1 w - - dm 0;", "dm takes a number"),
        ("7k/8/8/8/8/8/R7/6K1 w - - id \"x; bm Ra1;", "a quotation mark is not closed"),
        ("7k/8/8/8/8/8/R7/6K1 w - -", "there is nothing to solve"),
    ] {
        assert!(
            solve(format!("{line}\n{SUITE}"), "text").failure(cause).ends_with("solved 2 of 4\n")
        );
    }
}
