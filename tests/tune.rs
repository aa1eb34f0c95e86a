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
