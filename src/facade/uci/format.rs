//! The lines that the engine sends.

use crate::board::{Move, Variant};
use crate::game::options::{OfferedIn, OptionKind, OptionSpec};
use crate::game::{Decision, ReportedScore, SearchReport};

/// The reply to `uci`.
pub fn greeting() -> Vec<String> {
    let mut lines = vec![
        concat!("id name Rocada ", env!("CARGO_PKG_VERSION")).to_owned(),
        "id author the Rocada developers".to_owned(),
    ];
    for spec in OptionSpec::all().filter(|spec| spec.offered != OfferedIn::Xboard) {
        lines.push(format!("option name {} type {}", spec.name, option_type(spec)));
    }
    lines.push("uciok".to_owned());
    lines
}

fn option_type(spec: &OptionSpec) -> String {
    match spec.kind {
        OptionKind::Check { default, .. } => format!("check default {default}"),
        OptionKind::Spin { default, min, max, .. } => {
            format!("spin default {default} min {min} max {max}")
        }
        OptionKind::Combo { choices, .. } => {
            format!("combo default {} var {}", choices[0], choices.join(" var "))
        }
        OptionKind::Path { .. } | OptionKind::Text(_) => "string default <empty>".to_owned(),
        OptionKind::Button(_) => "button".to_owned(),
    }
}

pub fn score(score: ReportedScore) -> String {
    match score {
        ReportedScore::Mates(moves) => format!("mate {moves}"),
        ReportedScore::Mated(moves) => format!("mate {}", -i64::from(moves)),
        _ => format!("cp {}", score.as_centipawns()),
    }
}

pub fn info(
    report: &SearchReport,
    variant: Variant,
    shows_wdl: bool,
) -> impl Iterator<Item = String> {
    (1..).zip(&report.lines).map(move |(number, line)| {
        let [win, draw, loss] = line.score.outcome_permille();
        let moves: Vec<_> = line.moves.iter().map(|mv| mv.coordinates(variant)).collect();
        format!(
            "info depth {} seldepth {} multipv {number} score {}{} nodes {} nps {} hashfull {} tbhits {} time {} pv {}",
            line.depth,
            report.selective_depth_of(line),
            score(line.score),
            if shows_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() },
            report.nodes,
            report.nodes_per_second(),
            report.hashfull,
            report.tablebase_hits,
            report.elapsed.as_millis(),
            moves.join(" "),
        )
    })
}

pub fn best_move(decision: &Decision, variant: Variant) -> String {
    let text = |mv: Move| mv.coordinates(variant);
    let reply = decision.expected_reply().map(|mv| format!(" ponder {}", text(mv)));
    format!(
        "bestmove {}{}",
        decision.best().map_or("0000".to_owned(), text),
        reply.unwrap_or_default()
    )
}
