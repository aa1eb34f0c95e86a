//! The lines that the engine sends.

use crate::board::{CastlingSide, Color, Move, Outcome, Position, Variant, result_text};
use crate::formats::text::one_line;
use crate::game::options::{OfferedIn, OptionKind, OptionSpec};
use crate::game::{ReportedScore, SearchLine, SearchReport};

/// The protocol reports a mate in N moves as this plus N.
const MATE_SCORE: i64 = 100_000;

/// Phrases that make XBoard drop the engine, end the game or take a move back, wherever they stand
/// in a line. Each comes with a harmless replacement.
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
pub fn sanitised(text: &str) -> String {
    TRIGGERS
        .iter()
        .fold(one_line(text), |text, (trigger, harmless)| text.replace(trigger, harmless))
}

/// The reply to `protover`.
pub fn features() -> Vec<String> {
    let fixed = [
        "done=0",
        concat!(
            "myname=\"Rocada ",
            env!("CARGO_PKG_VERSION"),
            "\" variants=\"normal,fischerandom,nocastle\""
        ),
        "ping=1 setboard=1 usermove=1 playother=1 time=1 draw=1 reuse=1 debug=1",
        "sigint=0 sigterm=0 colors=0 san=0",
        "analyze=1 exclude=1 nps=1 memory=1 smp=1 egt=\"syzygy\"",
    ];
    let mut lines: Vec<_> = fixed.iter().map(|features| format!("feature {features}")).collect();
    for spec in OptionSpec::all().filter(|spec| spec.offered != OfferedIn::Uci) {
        lines.push(format!("feature option=\"{} {}\"", spec.compact_name(), option_type(spec)));
    }
    lines.push("feature done=1".to_owned());
    lines
}

fn option_type(spec: &OptionSpec) -> String {
    match spec.kind {
        OptionKind::Check { default, .. } => format!("-check {}", u8::from(default)),
        OptionKind::Spin { default, min, max, .. } => format!("-spin {default} {min} {max}"),
        OptionKind::Combo { choices, .. } => format!("-combo *{}", choices.join(" /// ")),
        OptionKind::Path { is_folder: true, .. } => "-path ".to_owned(),
        OptionKind::Path { is_folder: false, .. } => "-file ".to_owned(),
        OptionKind::Text(_) => "-string ".to_owned(),
        OptionKind::Button(_) => "-button".to_owned(),
    }
}

pub fn move_text(mv: Move, variant: Variant) -> String {
    if mv.is_castling() && variant == Variant::Chess960 {
        CastlingSide::of(mv).notation().to_owned()
    } else {
        mv.coordinates(variant)
    }
}

/// One line of thinking on the `board`. While pondering, the variation starts with the `guess`.
pub fn thinking(
    report: &SearchReport,
    line: &SearchLine,
    board: &Position,
    guess: Option<Move>,
) -> String {
    let score = match line.score {
        ReportedScore::Mates(moves) => MATE_SCORE + i64::from(moves),
        ReportedScore::Mated(moves) => -MATE_SCORE - i64::from(moves),
        other => other.as_centipawns().into(),
    };
    let mut position = board.clone();
    let mut sans = Vec::new();
    for &mv in guess.iter().chain(&line.moves) {
        sans.push(position.san(mv));
        position.play(mv);
    }
    let mut moves = sans.join(" ");
    // PyChess takes any line with a `#` for a forced mate.
    if !line.score.is_mate() {
        moves = moves.replace('#', "+");
    }
    let centiseconds = report.elapsed.as_millis() / 10;
    // The protocol allows more numbers before the moves, if a tab follows them.
    format!(
        "{} {score} {centiseconds} {} {} {} {}\t{moves}",
        line.depth,
        report.nodes,
        report.selective_depth_of(line),
        report.nodes_per_second(),
        report.tablebase_hits,
    )
}

pub fn result(outcome: Outcome) -> String {
    let comment = match outcome {
        Outcome::Checkmate { winner: Color::White } => "White mates",
        Outcome::Checkmate { winner: Color::Black } => "Black mates",
        Outcome::Stalemate => "Stalemate",
        Outcome::InsufficientMaterial => "Insufficient material",
        Outcome::FiftyMoves => "Fifty-move rule",
        Outcome::Repetition => "Repetition",
    };
    format!("{} {{{comment}}}", result_text(outcome.winner()))
}
