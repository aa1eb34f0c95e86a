//! The lines that the engine sends.

use crate::board::{Color, Move, Outcome, Variant, Wing, result_text};
use crate::formats::text::one_line;
use crate::game::options::{Kind, Offered, Spec};
use crate::game::{Assessment, Line, Report};

const MATE: i64 = 100_000;

/// Phrases that make XBoard drop the engine, end the game or take a move back, wherever in a
/// line they stand, each with a harmless spelling.
const TRIGGERS: [(&str, &str); 11] = [
    ("not found", "not-found"),
    ("No such file", "No-such-file"),
    ("Permission denied", "Permission-denied"),
    ("can't alloc", "can't-alloc"),
    ("unknown host", "unknown-host"),
    ("No remote directory", "No-remote-directory"),
    ("Draw", "draw"),
    ("game is a draw", "game-is-a-draw"),
    ("offer", "of-fer"),
    ("llegal", "l-legal"),
    ("analyze", "analyse"),
];

/// Makes text that holds a user's words safe to send.
pub fn defused(text: &str) -> String {
    TRIGGERS
        .iter()
        .fold(one_line(text), |text, (trigger, harmless)| text.replace(trigger, harmless))
}

pub fn features() -> impl Iterator<Item = String> {
    let fixed = [
        "done=0",
        concat!(
            "myname=\"Rocada ",
            env!("CARGO_PKG_VERSION"),
            "\" variants=\"normal,fischerandom\""
        ),
        "ping=1 setboard=1 usermove=1 playother=1 time=1 draw=1 reuse=1 debug=1",
        "sigint=0 sigterm=0 colors=0 san=0",
        "analyze=1 exclude=1 nps=1 memory=1 smp=1 egt=\"syzygy\"",
    ];
    let offered = Spec::all().filter(|spec| spec.offered != Offered::Uci);
    let options =
        offered.map(|spec| format!("option=\"{} {}\"", spec.compact_name(), control(spec)));
    let features = fixed.map(String::from).into_iter().chain(options).chain(["done=1".to_owned()]);
    features.map(|features| format!("feature {features}"))
}

fn control(spec: &Spec) -> String {
    match spec.kind {
        Kind::Check { default, .. } => format!("-check {}", u8::from(default)),
        Kind::Spin { default, min, max, .. } => format!("-spin {default} {min} {max}"),
        Kind::Combo { choices, .. } => format!("-combo *{}", choices.join(" /// ")),
        Kind::Path { is_folder: true, .. } => "-path ".to_owned(),
        Kind::Path { is_folder: false, .. } => "-file ".to_owned(),
        Kind::Button(_) => "-button".to_owned(),
    }
}

pub fn move_text(mv: Move, variant: Variant) -> String {
    if mv.is_castling() && variant == Variant::Chess960 {
        Wing::of(mv).notation().to_owned()
    } else {
        mv.coordinates(variant)
    }
}

/// One line of thinking. While pondering, the variation starts with the `guess`.
pub fn thinking(report: &Report, line: &Line, guess: Option<Move>, variant: Variant) -> String {
    let score = match line.assessment {
        Assessment::Centipawns(centipawns) => centipawns.into(),
        Assessment::Mates(moves) => MATE + i64::from(moves),
        Assessment::Mated(moves) => -MATE - i64::from(moves),
    };
    let moves: Vec<_> = guess.iter().chain(&line.moves).map(|&mv| move_text(mv, variant)).collect();
    let centiseconds = report.elapsed.as_millis() / 10;
    format!("{} {score} {centiseconds} {} {}", line.depth, report.nodes, moves.join(" "))
}

pub fn result(outcome: Outcome) -> String {
    let comment = match outcome {
        Outcome::Checkmate { winner: Color::White } => "White mates",
        Outcome::Checkmate { winner: Color::Black } => "Black mates",
        Outcome::Stalemate => "Stalemate",
        Outcome::DeadMaterial => "Insufficient material",
        Outcome::FiftyMoves => "Fifty-move rule",
        Outcome::Repetition => "Repetition",
    };
    format!("{} {{{comment}}}", result_text(outcome.winner()))
}
