//! A build with the `tune` feature.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "product/process.rs"]
mod process;

use process::Sandbox;

#[test]
fn every_spsa_line_names_an_option_and_both_ends_of_its_range_play() {
    let sandbox = Sandbox::new();
    let greeting = sandbox.run(&[], "uci\n").success();
    let mut ends = [Vec::new(), Vec::new()];
    for line in sandbox.run(&["spsa"], "").success().lines() {
        let [name, "int", value, min, max, step, rate] = line.split(", ").collect::<Vec<_>>()[..]
        else {
            panic!("{line}");
        };
        let option = format!("option name {name} type spin default {value} min {min} max {max}\n");
        assert!(greeting.contains(&option), "{line}");
        assert!([step, rate].iter().all(|number| number.parse::<f64>().unwrap() > 0.0), "{line}");
        ends[0].push(format!("--option={name}={min}"));
        ends[1].push(format!("--option={name}={max}"));
    }
    let [usual, low, high] = [&Vec::new(), &ends[0], &ends[1]].map(|options| {
        let mut arguments = vec!["bench", "--depth", "5"];
        arguments.extend(options.iter().map(String::as_str));
        let output = sandbox.run(&arguments, "").success();
        output.lines().last().unwrap().split(' ').next().unwrap().to_owned()
    });
    assert!(usual != low && usual != high, "{usual} {low} {high}");
}

const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -\n";

fn tune(sandbox: &Sandbox, pairs: &str) -> process::Finished {
    sandbox.write("openings.epd", MATE_IN_ONE);
    let files = ["tune", "openings.epd", "--trials", "trials.txt"];
    sandbox.run(&[&files[..], &["--pairs", pairs, "--millis", "1"]].concat(), "")
}

fn razor_base_after(trials: &str) -> i32 {
    let sandbox = Sandbox::new();
    sandbox.write("trials.txt", trials);
    let estimates = tune(&sandbox, "0").success();
    let rest = estimates.lines().find_map(|line| line.strip_prefix("razor_base = ")).unwrap();
    rest.split(',').next().unwrap().parse().unwrap()
}

#[test]
fn a_parameter_moves_towards_the_winner_unless_that_took_much_more_time() {
    let default = razor_base_after("");
    let values = format!("razor_base={}:{} forgotten=1:2", default + 50, default - 50);
    let after = |result: &str| razor_base_after(&format!("{result} {values}\n").repeat(20));
    let raised = after("0.25 0");
    assert!(raised > default && after("-0.25 0") < default);
    assert_eq!(after("0 0"), default);
    assert!(after("0.25 3") < default);

    let edited = format!("\u{feff}{}", format!(" 0.25\t0 {values} \r\n\r\n").repeat(20));
    assert_eq!(razor_base_after(edited.trim_end()), raised);
}

#[test]
fn each_run_adds_its_pairs_to_the_trials() {
    let sandbox = Sandbox::new();
    sandbox.write("trials.txt", "0.25 0 razor_base=1:2");
    tune(&sandbox, "2").success();
    let estimates = tune(&sandbox, "1").success();
    let trials = String::from_utf8(sandbox.read("trials.txt")).unwrap();
    let leads: Vec<_> = trials.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(leads, ["0.25", "0.0000", "0.0000", "0.0000"]);
    assert_eq!(tune(&sandbox, "0").success(), estimates);
}

#[test]
fn a_file_that_holds_no_trials_is_refused_and_left_alone() {
    for line in ["hello", "0.6 0", "0 NaN", "0 0 razor_base=1"] {
        let (sandbox, text) = (Sandbox::new(), format!("0 0\n{line}\n"));
        sandbox.write("trials.txt", &text);
        tune(&sandbox, "1").failure("trials.txt: line 2 is no trial");
        assert_eq!(sandbox.read("trials.txt"), text.as_bytes());
    }
}

#[test]
fn every_parameter_of_a_released_trial_is_still_found() {
    let sandbox = Sandbox::new();
    let defaults = tune(&sandbox, "0").success();
    // The side with each parameter at its largest has won.
    let trial = std::fs::read(process::tests_path("fixtures/trials-1.txt")).unwrap();
    sandbox.write("trials.txt", trial.repeat(100));
    let estimates = tune(&sandbox, "0").success();
    let moved = estimates.lines().zip(defaults.lines()).filter(|(now, before)| now != before);
    assert_eq!(moved.count(), trial.iter().filter(|&&byte| byte == b'=').count());
}
