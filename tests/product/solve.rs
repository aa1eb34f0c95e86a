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

fn verdicts(input: impl AsRef<[u8]>) -> Value {
    without_times(&solve(input, "json").success())
}

fn without_times(json: &str) -> Value {
    let mut report: Value = serde_json::from_str(json).unwrap();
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
    let latin1: Vec<_> = SUITE.chars().map(|letter| letter as u8).collect();
    assert_eq!(without_times(&solve(latin1, "json").warned("is read as windows-1252")), clean);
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

#[test]
fn suites_are_read_as_they_are_published() {
    let castling = "4k3/8/8/8/8/8/8/Q3K2R w K –";
    let report = verdicts(format!(
        "{castling} hmvc 12; fmvn 40; bm 40.♕a8+! 0–0, 40. Rh8+ +-; id “a; b”;\n\
         7k/8/8/8/8/8/R7/1R4K1 w - - bm #2;\n\
         7k/R7/8/8/8/8/8/1R4K1 b - - bm #-1;\n\
         7k/R7/8/8/8/8/8/1R4K1 b - - bm #1;\n\
         7k/8/8/8/8/8/R7/1R4K1 w - - dm 2; hmvc 99;"
    ));
    let positions = report["positions"].as_array().unwrap();
    assert_eq!(positions[0]["fen"], "4k3/8/8/8/8/8/8/Q3K2R w K - 12 40");
    assert_eq!(positions[0]["bm"], serde_json::json!(["Qa8+", "O-O", "Rh8+"]));
    assert_eq!(positions[0]["id"], "a; b");
    let solved: Vec<_> = positions[1..].iter().map(|it| it["solved"] == true).collect();
    assert_eq!(solved, [true, true, false, false]);
}

#[test]
fn foreign_letters_are_named_or_read() {
    let line = "6k1/5ppp/8/8/8/8/3P4/Q5K1 w - - bm Da8;";
    solve(line, "text").failure("bm Da8: D is not one of the piece letters");
    let arguments = ["solve", "-", "--nodes", "1000", "--piece-letters", "de"];
    assert!(Sandbox::new().run(&arguments, line).success().ends_with("solved 1 of 1\n"));
    solve("\n", "text").failure("it is empty");
}
