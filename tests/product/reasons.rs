//! The reasons for marks: each is replayed on the board, word by word.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rocada::internals::notation::looks_like_move;
use rocada::internals::pgn::{Game, Movetext};
use rocada::internals::{Color, Move, PieceKind, Position, Square, attacks};
use serde_json::Value;

use crate::process::{FROZEN, Sandbox};
use crate::properties::{STARTS, seeded};

fn reviewed_moves(pgn: &str, nodes: &str) -> Vec<Value> {
    let arguments = format!("annotate - --format json --jobs 1 --nodes {nodes} {FROZEN}");
    let output = Sandbox::new().run_line(&arguments, pgn).success();
    let games: Vec<Value> = serde_json::from_str(&output).unwrap();
    games.iter().flat_map(|game| game["moves"].as_array().unwrap().clone()).collect()
}

fn kind(word: &str) -> Option<PieceKind> {
    PieceKind::ALL.into_iter().find(|kind| kind.to_string() == word.trim_end_matches('s'))
}

fn points(kind: PieceKind) -> i32 {
    [1, 3, 3, 5, 9, 0][kind.index()]
}

fn lead(position: &Position, side: Color) -> i32 {
    let sign = |color| if color == side { 1 } else { -1 };
    position.placements().map(|(piece, _)| sign(piece.color()) * points(piece.kind())).sum()
}

/// What words such as `the exchange and two pawns for a knight` come to.
fn claimed_points(words: &[&str], it: Option<PieceKind>) -> i32 {
    let (mut total, mut sign, mut count) = (0, 1, 1);
    for &word in words.iter().take_while(|word| !["after", "within", "since"].contains(word)) {
        match word {
            "for" => sign = -1,
            "a" | "the" => count = 1,
            "two" => count = 2,
            "three" => count = 3,
            "and" => {}
            "exchange" => total += 2,
            // It was a pawn.
            "new" => total -= 1,
            "it" => total += points(it.unwrap()),
            _ => match kind(word) {
                Some(kind) => total += sign * count * points(kind),
                None => count = word.parse().unwrap(),
            },
        }
    }
    total
}

/// Insists that a sentence on one move is true, and returns how many claims it had.
fn replay(review: &Value, sentence: &str) -> usize {
    let before = Position::from_fen(review["fen"].as_str().unwrap()).unwrap();
    let after = before.after(before.parse_move(review["san"].as_str().unwrap()).unwrap());
    let is_missed = sentence.contains("misses");
    let (start, line) = if is_missed { (&before, "best_line") } else { (&after, "refutation") };
    let line = Vec::from_iter(review[line].as_array().unwrap().iter().flat_map(Value::as_str));
    let (mut boards, mut moves) = (vec![start.clone()], Vec::<Move>::new());
    for (ply, san) in line.iter().enumerate() {
        moves.push(boards[ply].parse_move(san).unwrap());
        boards.push(boards[ply].after(moves[ply]));
    }
    let words = Vec::from_iter(sentence.split(' ').map(|it| it.trim_end_matches([',', ':', '.'])));
    let pairs = words.windows(2).filter(|pair| pair[0] != "on" && looks_like_move(pair[1]));
    let named = Vec::from_iter(pairs.map(|pair| pair[1]));
    assert!(line.starts_with(&named), "{review}");

    let (side, end, now) = (start.side_to_move(), &boards[line.len()], &boards[named.len()]);
    let mut subject = None;
    let mut holds = |at: usize| match words[at..] {
        [name, "on", square, ..] if kind(name).is_some() && square != "the" => {
            let (square, state) = (Square::parse(square).unwrap(), words.get(at + 3));
            subject = kind(name);
            let board = if ["leaves", "takes"].contains(&words[at - 2]) { start } else { now };
            let is_guarded = || boards[1].is_attacked_by(!side, square);
            let stands = board.piece_at(square).map(|piece| piece.kind()) == subject;
            Some(stands && (state != Some(&"undefended") || !is_guarded()))
        }
        ["gains", "time", ..] => None,
        ["wins" | "gains", ref prize @ ..] => {
            let claim = claimed_points(prize, subject);
            // The better line may be shown further than to its gain.
            let ends = if is_missed { &boards[named.len()..] } else { std::slice::from_ref(end) };
            let is_won = |end, base| lead(end, side) - lead(base, side) == claim;
            Some(claim > 0 && ends.iter().any(|end| is_won(end, &before) || is_won(end, start)))
        }
        ["mates", "in", count, ..] => {
            let is_mate = end.in_check() && !end.has_legal_move();
            Some(is_mate && line.len() + 1 == 2 * count.parse::<usize>().unwrap())
        }
        ["checkmate", ..] => Some(now.in_check() && !now.has_legal_move()),
        ["stalemate", ..] => Some(!now.in_check() && !now.has_legal_move()),
        ["uncovers", "a", "check", ..] => Some(now.in_check()),
        ["forks", one, "and", other, ..] | ["forks", "two", one @ other, ..] => {
            let from = moves[named.len() - 1].to();
            let reach = attacks::of(side, now.piece_at(from).unwrap().kind(), from, now.occupied());
            let hit = |name| reach & now.pieces(!side, kind(name).unwrap());
            Some(hit(one).any() && hit(other).any() && (hit(one) | hit(other)).has_several())
        }
        _ => None,
    };
    let verdicts = Vec::from_iter((0..words.len()).filter_map(|at| Some((at, holds(at)?))));
    assert!(verdicts.iter().all(|&(_, is_true)| is_true), "{verdicts:?} in {sentence}: {review}");
    verdicts.len()
}

fn random_game(fen: &str, choices: &[Index]) -> String {
    let mut game = Game { start: Position::from_fen(fen).unwrap(), ..Game::default() };
    let next = |position: &mut Position, choice: &Index| {
        let mv = position.outcome().is_none().then(|| *choice.get(&position.legal_moves()))?;
        position.play(mv);
        Some(mv)
    };
    game.main = Movetext::of(choices.iter().scan(game.start.clone(), next));
    game.set_tag("FEN", fen);
    game.to_string()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(4) })]

    #[test]
    fn every_mark_has_a_reason_that_is_true_on_the_board(
        games in prop::collection::vec((select(&STARTS[..]), prop::collection::vec(any::<Index>(), 50)), 8),
    ) {
        let pgn = String::from_iter(games.iter().map(|(fen, choices)| random_game(fen, choices)));
        let mut claims = 0;
        for review in reviewed_moves(&pgn, "2000") {
            let is_criticised = !(review["judgement"].is_null() && review["missed_mate"].is_null());
            prop_assert_eq!(review["reason"].is_string(), is_criticised || review["only_move"] == true);
            let reason = review["reason"].as_str().filter(|_| is_criticised);
            let sentences = Vec::from_iter(reason.iter().flat_map(|it| it.split(". ")));
            prop_assert!(sentences.len() <= 2, "{}", review);
            claims += sentences.iter().map(|sentence| replay(&review, sentence)).sum::<usize>();
        }
        prop_assert!(claims > 30, "only {} claims were made", claims);
    }
}

/// The lines are forced. `src/analysis/reason/tests.rs` has each motif, on lines that it gives.
#[test]
fn the_line_that_the_search_finds_gives_the_motif_and_the_reason() {
    #[rustfmt::skip]
    let cases = [
        ("6k1/pp3pbp/6p1/8/8/5N2/PP3PPP/6K1 w", "Nd4", "hangingPiece", "This leaves the knight on d4 undefended: Bxd4 wins it."),
        ("2r3k1/pp3ppp/8/3N4/8/7P/PP3PP1/6K1 b", "b6", "fork", "It allows Ne7+, which forks king and rook and wins a rook."),
        ("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b", "Rd2", "backRankMate", "It allows Re8#, which is checkmate on the back rank."),
    ];
    for (fen, san, motif, reason) in cases {
        let review = &reviewed_moves(&format!("[FEN \"{fen}\"] {san} *"), "20000")[0];
        let is_named = review["motifs"].as_array().unwrap().contains(&motif.into());
        assert!(is_named && review["reason"].as_str().unwrap().starts_with(reason), "{review}");
    }
}

#[test]
fn the_only_move_is_praised_unless_it_is_obvious() {
    // Only a check holds here; taking a loose queen is no feat.
    let praised =
        &reviewed_moves("[FEN \"q3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w\"] Nc7+ *", "20000")[0];
    assert!(praised["reason"].as_str().unwrap().starts_with("No other move "), "{praised}");
    assert_eq!((&praised["only_move"], &praised["judgement"]), (&true.into(), &Value::Null));
    let plain = &reviewed_moves("[FEN \"4k3/ppq2ppp/8/3N4/8/8/PP3PPP/6K1 w\"] Nxc7+ *", "20000")[0];
    assert_eq!((&plain["only_move"], &plain["reason"]), (&false.into(), &Value::Null));
}
