//! Reading PGN as people save it: letters, results, the ends of games, and damage.

use rocada::internals::Position;
use rocada::internals::notation::{MoveError, PieceLetters};
use rocada::internals::pgn::{GameReader, ParsedGame};

fn read_in(pgn: &str, language: &str) -> Vec<ParsedGame> {
    let letters = language.parse().unwrap();
    GameReader::new(pgn.as_bytes()).map(|text| text.unwrap().parse(&letters).unwrap()).collect()
}

/// A game's movetext on one line, and its result.
fn outline(parsed: &ParsedGame) -> String {
    let game = &parsed.game;
    format!("{} | {}", game.main.to_text(&game.start), game.result()).trim().to_owned()
}

/// Asserts that the games have no damage, and returns their outlines.
#[track_caller]
fn undamaged_outlines(pgn: &str) -> Vec<String> {
    let games = read_in(pgn, "en");
    for parsed in &games {
        assert_eq!((&parsed.damage, &parsed.result_mismatch), (&vec![], &None), "{pgn}");
    }
    games.iter().map(outline).collect()
}

#[test]
fn a_foreign_piece_is_never_a_pawn() {
    let position = Position::from_fen("4k3/P7/8/3p4/2P1P3/8/1P3P2/1N2K1N1 w").unwrap();
    for (text, letter) in [
        ("Ff3", 'F'),
        ("Cxd5", 'C'),
        ("CXD5", 'C'),
        ("Exd5", 'E'),
        ("Sc3", 'S'),
        ("Ab3", 'A'),
        ("Cb1c3", 'C'),
        ("C4d5", 'C'),
        ("Pf3", 'P'),
        ("a8=D", 'D'),
        ("Крe2", 'К'),
    ] {
        let known = PieceLetters::ENGLISH;
        assert_eq!(position.parse_move(text), Err(MoveError::ForeignLetter { letter, known }));
    }
    assert_eq!(position.parse_move("ff3"), Err(MoveError::Unreadable));
    for (text, mv) in [("F2F4", "f2f4"), ("E5", "e4e5"), ("NF3", "g1f3"), ("Pb3", "b2b3")] {
        assert_eq!(position.parse_move(text).unwrap().to_string(), mv);
    }
}

#[test]
fn other_languages_are_read_when_they_are_named() {
    let english = "1. e4 e5 2. Nf3 Bc5 3. Ke2 Qe7 4. Rg1 | *";
    for (language, moves) in [
        ("fr", "Cf3 Fc5 3. Re2 De7 4. Tg1"),
        ("DE", "Sf3 Lc5 3. Ke2 De7 4. Tg1"),
        ("nl", "Pf3 Lc5 3. Ke2 De7 4. Tg1"),
        ("ru", "Кf3 Сс5 3. Крe2 Фe7 4. Лg1"),
        ("RDTAC", "Cf3 Ac5 3. Re2 De7 4. Tg1"),
        ("it", "♘f3 ♝c5 3. e1e2 Dd8e7 4. Th1-g1"),
    ] {
        assert_eq!(outline(&read_in(&format!("1. e4 e5 2. {moves}"), language)[0]), english);
    }
    assert!(read_in("1. e4 e5 2. Nf3", "fr")[0].damage[0].is_foreign_letter());
    assert!(["KDTL", "KDTLL", "kdtls", "xx"].iter().all(|it| it.parse::<PieceLetters>().is_err()));
}

#[test]
fn every_result_ends_its_game_and_stays() {
    let opening = "1. e4 e5 2. Bc4 Bc5 3. Nf3 Nf6";
    for (written, usual) in [
        ("0-0", "0-0"),
        ("0 - 0", "0-0"),
        ("½ – ½", "1/2-1/2"),
        ("1 : 0", "1-0"),
        ("+/-", "+/-"),
        ("-/+", "-/+"),
        ("-/-", "-/-"),
        ("--", "--"),
        ("+ -", "+-"),
        ("- : +", "-:+"),
        ("½-0", "1/2-0"),
        ("0-1/2", "0-1/2"),
    ] {
        for moves in ["", opening, &format!("{opening} 4. d3")] {
            let game = format!("[Result \"{written}\"]\n{moves} {written}\n\n");
            let expected = format!("{moves} | {usual}").trim().to_owned();
            assert_eq!(undamaged_outlines(&game.repeat(2)), [&*expected; 2]);
            let again = read_in(&game, "en")[0].game.to_string();
            assert!(again.contains(&format!("[Result \"{written}\"]")));
            assert_eq!(undamaged_outlines(&again), [expected]);
        }
    }
    assert_eq!(undamaged_outlines(&format!("{opening} 0-0")), [format!("{opening} | 0-0")]);
    assert_eq!(
        undamaged_outlines(&format!("{opening} 4. 0-0 0-0")),
        [format!("{opening} 4. O-O O-O | *")]
    );
    assert_eq!(undamaged_outlines("1. e4 +/-"), ["1. e4 $16 | *"]);
}

#[test]
fn a_contradicted_result_is_noticed_and_left_alone() {
    for (moves, ending) in [("1. c4 1/2", "1/2-1/2"), ("1. g4 e6 2. f3 Qh4# 1-0", "checkmate, 0-1")]
    {
        let parsed = read_in(&format!("[Result \"1-0\"] {moves}"), "en").remove(0);
        assert_eq!(parsed.result_mismatch.as_ref().unwrap().ending, ending);
        let again = read_in(&parsed.game.to_string(), "en").remove(0);
        assert_eq!((again.game, again.result_mismatch), (parsed.game, parsed.result_mismatch));
    }
}

#[test]
fn games_without_moves_tags_or_results_stay_apart() {
    let pgn = "[White \"Ash\"]\n[Result \"0-1\"]\n\n[Site \"Hall\"]\n[White \"Elm\"]\n[White \"Fir\"]\n\n\
        [Black \"Oak\"]\n\t1. b3 b6\n\t1. g3\n\n\t1. a3\n1. a6";
    assert_eq!(
        undamaged_outlines(pgn),
        ["| 0-1", "| *", "1. b3 b6 | *", "1. g3 | *", "1. a3 a6 | *"]
    );
    assert_eq!(read_in(pgn, "en")[1].game.tag("Site"), Some("Hall"));
}

#[test]
fn text_between_games_stays_with_its_own() {
    let pgn = "*** Spring cup (group B) ***\n\n1. Ash - Elm 1-0\n[Round \"1\"]\n1. e4 1-0 on time\n\n\
        {Next day.}\n\n[Round \"2\"]\n1. d4\nA quiet start.\n1... d5\n\n{Adjourned.}\n\n\
        3rd round\n-----\n[Round \"3\"]\n1. c4 *\n{Unfinished.}\n\nThe end";
    assert_eq!(
        undamaged_outlines(pgn),
        [
            "{ *** Spring cup (group B) ***\n\n1. Ash - Elm 1-0 } 1. e4 { on time } | 1-0",
            "{ Next day. } 1. d4 { A quiet start. } 1... d5 { Adjourned. } | *",
            "{ 3rd round\n----- } 1. c4 { Unfinished. } { The end } | *",
        ]
    );
}

#[test]
fn a_comment_keeps_its_lines_even_if_they_are_tags() {
    let comment = "Compare:\n\n[Event \"Older\"]\n  1. e4  e6\n\nand so on.";
    assert_eq!(
        undamaged_outlines(&format!("1. e4 {{{comment}}} *")),
        [format!("1. e4 {{ {comment} }} | *")]
    );
}

#[test]
fn signs_remarks_and_odd_tags_are_read() {
    let pgn = "[Variant \"wild/3\"][FEN \"4k3/6P1/8/8/8/8/8/4K3 w – – 0 1 ;\"]\n\
        1. g8(R)+⇆ (=) Kf7 ⟳ ⨀ (see below) 2. Rg1+– [%clk 0:01:00]";
    assert_eq!(
        undamaged_outlines(pgn),
        [
            "1. g8=R+ $132 { (=) } 1... Kf7 $32 $22 { (see below) } 2. Rg1 $18 { [%clk 0:01:00] } | *"
        ]
    );
}

#[test]
fn from_the_damage_on_a_line_is_kept_as_text() {
    for (moves, kept, cause) in [
        ("2. Kd4 {why?} Kd5 1-0", "{ Not read: 2. Kd4 (why?) Kd5 } | 1-0", "line 2: move 2.Kd4: "),
        ("(1... c5 2. Qh6 d6) 2. d4", "( 1... c5 { Not read: 2. Qh6 d6 } ) 2. d4 | *", "2.Qh6"),
        ("(1... c4) 2. d4", "{ Not read: (1... c4) } 2. d4 | *", "1...c4"),
        ("2... f3", "{ Not read: 2... f3 } | *", "numbered for Black"),
        ("(1... c5 2. d4 0-1", "{ Not read: (1... c5 2. d4 } | 0-1", "not closed"),
        ("{open 2. d4", "{ Not read: (open 2. d4 } | *", "a comment is not closed"),
        ("[best is c5] 2. d4", "{ Not read: [best is c5] 2. d4 } | *", "that is not a move"),
        (") 2. d4", "{ Not read: ) 2. d4 } | *", "closes no variation"),
        ("\nNxP\nd4", "{ Not read: NxP\nd4 } | *", "line 3: move 2.NxP"),
    ] {
        let games = read_in(&format!("[Round \"1\"]\n1. e4 e5 {moves}\n[Round \"2\"] 1. a3"), "en");
        let outlines: Vec<_> = games.iter().map(outline).collect();
        assert_eq!(outlines, [&format!("1. e4 e5 {kept}"), "1. a3 | *"]);
        assert!(games[0].damage[0].to_string().contains(cause), "{:?}", games[0].damage);
    }
}

#[test]
fn nothing_in_a_tags_value_ends_it_early_once_it_is_written() {
    for value in ["a “b”\u{1}] [Site \"c", "a\\”] [Site \"b", "a\"] [Result \" \u{1}"] {
        let written = read_in(&format!("[Event \"{value}\"]\n1. e4 *"), "en")[0].game.to_string();
        assert_eq!(read_in(&written, "en")[0].game.to_string(), written);
    }
}
