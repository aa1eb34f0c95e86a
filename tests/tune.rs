//! A build with the `tune` feature.
//!
//! No test names a parameter of the search, so that any of them can be deleted.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "product/process.rs"]
mod process;

use process::Sandbox;

const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -\n";

/// A parameter as `engine tune` prints it.
#[derive(Debug, PartialEq)]
struct Parameter {
    name: String,
    value: i32,
    min: i32,
    max: i32,
}

impl Parameter {
    /// Reads a line of the form `name = value, min..=max;`.
    fn parse(line: &str) -> Option<Self> {
        let (name, rest) = line.strip_suffix(';')?.split_once(" = ")?;
        let (value, range) = rest.split_once(", ")?;
        let (min, max) = range.split_once("..=")?;
        Some(Self {
            name: name.to_owned(),
            value: value.parse().ok()?,
            min: min.parse().ok()?,
            max: max.parse().ok()?,
        })
    }
}

fn tune(sandbox: &Sandbox, pairs: &str) -> process::Finished {
    sandbox.write("openings.epd", MATE_IN_ONE);
    let files = ["tune", "openings.epd", "--trials", "trials.txt"];
    sandbox.run(&[&files[..], &["--pairs", pairs, "--millis", "1"]].concat(), "")
}

/// Every parameter, with the value that the `trials` suggest.
fn estimates_after(trials: &str) -> Vec<Parameter> {
    let sandbox = Sandbox::new();
    sandbox.write("trials.txt", trials);
    let output = tune(&sandbox, "0").success();
    output.lines().map(|line| Parameter::parse(line).expect(line)).collect()
}

#[test]
fn every_spsa_line_names_an_option_and_both_ends_of_its_range_play() {
    let sandbox = Sandbox::new();
    let greeting = sandbox.run(&[], "uci\n").success();
    let mut all_at_min = Vec::new();
    let mut all_at_max = Vec::new();
    for line in sandbox.run(&["spsa"], "").success().lines() {
        let [name, "int", value, min, max, step, rate] = line.split(", ").collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let option = format!("option name {name} type spin default {value} min {min} max {max}\n");
        assert!(greeting.contains(&option), "{line}");
        assert!([step, rate].iter().all(|number| number.parse::<f64>().unwrap() > 0.0), "{line}");
        all_at_min.push(format!("--option={name}={min}"));
        all_at_max.push(format!("--option={name}={max}"));
    }
    let bench_nodes = |options: &[String]| {
        let mut arguments = vec!["bench", "--depth", "5"];
        arguments.extend(options.iter().map(String::as_str));
        let output = sandbox.run(&arguments, "").success();
        output.lines().last().unwrap().split(' ').next().unwrap().to_owned()
    };
    let usual = bench_nodes(&[]);
    assert_ne!(bench_nodes(&all_at_min), usual);
    assert_ne!(bench_nodes(&all_at_max), usual);
}

#[test]
fn a_parameter_moves_towards_the_winner_unless_that_took_much_more_time() {
    let defaults = estimates_after("");
    // Any parameter will do that has room to move both ways.
    let index = defaults.iter().position(|it| it.min < it.value && it.value < it.max).unwrap();
    let name = &defaults[index].name;
    let default = defaults[index].value;
    let value_after = |trials: &str| estimates_after(trials)[index].value;

    let values = format!("{name}={}:{} deleted=1:2", default + 50, default - 50);
    let after = |result: &str| value_after(&format!("{result} {values}\n").repeat(20));
    let raised = after("0.25 0");
    assert!(raised > default && after("-0.25 0") < default);
    assert_eq!(after("0 0"), default);
    assert!(after("0.25 3") < default);

    let edited = format!("\u{feff}{}", format!(" 0.25\t0 {values} \r\n\r\n").repeat(20));
    assert_eq!(value_after(edited.trim_end()), raised);
}

#[test]
fn each_run_adds_its_pairs_to_the_trials() {
    let sandbox = Sandbox::new();
    sandbox.write("trials.txt", format!("0.25 0 {}=1:2", estimates_after("")[0].name));
    tune(&sandbox, "2").success();
    let estimates = tune(&sandbox, "1").success();
    let trials = String::from_utf8(sandbox.read("trials.txt")).unwrap();
    let leads: Vec<_> = trials.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(leads, ["0.25", "0.0000", "0.0000", "0.0000"]);
    assert_eq!(tune(&sandbox, "0").success(), estimates);
}

#[test]
fn a_file_that_holds_no_trials_is_refused_and_left_alone() {
    for line in ["hello", "0.6 0", "0 NaN", "0 0 one_value=1"] {
        let sandbox = Sandbox::new();
        let text = format!("0 0\n{line}\n");
        sandbox.write("trials.txt", &text);
        tune(&sandbox, "1").failure("trials.txt: line 2 is no trial");
        assert_eq!(sandbox.read("trials.txt"), text.as_bytes());
    }
}

/// One trial from a release. Each of its words after the result has the form `name=max:min`.
fn released_trial() -> String {
    std::fs::read_to_string(process::tests_path("fixtures/trials-1.txt")).unwrap()
}

/// The present names of the parameters that a trial with these `words` has an effect on.
fn parameters_found_in(words: &[&str]) -> Vec<String> {
    let after = |lead| estimates_after(&format!("{lead} 0 {}\n", words.join(" ")).repeat(100));
    let pairs = after("0.5").into_iter().zip(after("-0.5"));
    pairs.filter(|(won, lost)| won != lost).map(|(won, _)| won.name).collect()
}

#[test]
fn a_released_trial_is_still_read() {
    assert_ne!(estimates_after(&released_trial().repeat(100)), estimates_after(""));
}

/// A name of the trial that is no longer found may just have been deleted. It counts as renamed if
/// a parameter that the trial does not know has both its range and its place in the list.
#[test]
fn no_parameter_of_a_released_trial_is_renamed_without_an_alias() {
    let trial = released_trial();
    let words: Vec<_> = trial.split_whitespace().filter(|word| word.contains('=')).collect();
    let found = parameters_found_in(&words);
    // A place is told by the number of found parameters before it.
    let mut found_before = 0;
    for Parameter { name, min, max, .. } in estimates_after("") {
        if found.contains(&name) {
            found_before += 1;
            continue;
        }
        for (index, word) in words.iter().enumerate() {
            let is_renamed = word.ends_with(&format!("={max}:{min}"))
                && parameters_found_in(&words[..index]).len() == found_before
                && parameters_found_in(&[word]).is_empty();
            assert!(
                !is_renamed,
                "{name} has the place and the range of {word}. If it was renamed, add an alias to \
                 RENAMED in src/lab/tune/trials.rs."
            );
        }
    }
}
