//! `engine annotate`.

use serde_json::Value;

use crate::process::{FROZEN, Finished, Sandbox};

const GAME: &str = "[Event \"Café <b>open</b>\"]\n[White \"A \\\"B\\\" & C\"]\n\n\
    {Before.} 1. e4 {[%clk 0:05:00] [%eval 99.99]} e5 $1 (1... c5 {Sicilian} (1... e6)) {</p><script>}\n\
    2. Qh5 Nc6 3. Bc4 Nf6 4. Qf3 Nd4 5. Qe3 Nxc2+ 0-1\n";
/// Only the queen can take the bishop, and nothing else is at stake.
const LOOSE_BISHOP: &str = "1. d4 e6 2. Bg5";
const DAMAGED: &str = "[Event \"damaged\"]\n\n{Not   read}\n1. Ke3 Nc6 1-0";

fn annotate(input: impl AsRef<[u8]>, options: &str) -> Finished {
    Sandbox::new().run_line(&format!("annotate - --nodes 3000 {FROZEN} {options}"), input)
}

fn flat(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn json(input: &str) -> Vec<Value> {
    serde_json::from_str(&annotate(input, "--format json").stdout).unwrap()
}

fn moves(game: &Value) -> String {
    game["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|mv| mv["san"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn mistakes_and_mates_are_named_and_every_move_has_an_eval() {
    let output = flat(&annotate(GAME, "").success());
    assert!(
        output.contains("3... Nf6 $4 { [%eval #1] [%rocada $4] [%rocada text ")
            && output.contains("] Rocada: blunder, allows mate in 1;")
            && output.contains("Rocada: the refutation. } 4. Qxf7# )"),
        "{output}"
    );
    assert!(
        output.contains("Qxf7# was best. It misses Qxf7#, which is checkmate. } ( 4. Qxf7# {"),
        "{output}"
    );
    assert!(output.contains("Rocada: accuracy of White "));
    assert_eq!(output.matches("[%eval").count() - output.matches("[%rocada line").count(), 10);
}

#[test]
fn the_users_notes_survive_and_ours_do_not_double() {
    let once = annotate(GAME, "").success();
    for kept in [
        "[White \"A \\\"B\\\" & C\"]",
        "{ Before. }",
        "[%clk 0:05:00]",
        "e5 $1",
        "( 1... c5 { Sicilian } ( 1... e6 ) )",
    ] {
        assert!(flat(&once).contains(kept), "{kept} is not in {once}");
    }
    assert!(once.contains("[%oldeval 99.99]") && !once.contains("[%eval 99.99]"));
    let escaped = format!("{once}% for another program\n{once}");
    assert_eq!(annotate(&escaped, "").success(), escaped);
    assert_eq!(annotate(&once, "").success(), once);
    let shallow =
        Sandbox::new().run_line(&format!("annotate - --nodes 5 {FROZEN}"), GAME).success();
    assert_eq!(annotate(shallow, "").success(), once);
    let edited =
        flat(&annotate(flat(&once).replace("( 4. Qxf7#", "( {Of course!} 4. Qxf7#"), "").success());
    assert!(edited.contains("( { Of course! } 4. Qxf7# )"), "{edited}");
}

#[test]
fn json_has_each_move_and_each_players_figures() {
    let game = &json(GAME)[0];
    assert_eq!((&game["tags"]["White"], &game["result"]), (&"A \"B\" & C".into(), &"0-1".into()));
    assert_eq!(
        (&game["moves"][5]["judgement"], &game["moves"][5]["allowed_mate"]),
        (&"blunder".into(), &1.into())
    );
    assert_eq!(
        (&game["moves"][6]["missed_mate"], &game["moves"][6]["best_line"][0]),
        (&1.into(), &"Qxf7#".into())
    );
    assert!(
        game["white"]["blunders"].as_u64() >= Some(1)
            && game["white"]["accuracy"].as_f64() < Some(80.0)
    );
}

#[test]
fn html_stands_alone_and_keeps_text_as_text() {
    let page =
        annotate(format!("{GAME}\n[Event \"<i>\"]\n1. <u>\n"), "--format html").failure("game 2");
    assert!(page.contains("Café \\u003cb>open") && page.contains("\\u003c/p>\\u003cscript>"));
    assert!(["<b>", "<i>", "<u>", "src=", "href=\"http"].iter().all(|it| !page.contains(it)));
    // One for each game, and the page's own.
    assert_eq!([page.matches("<script").count(), page.matches("</script").count()], [3, 3]);
}

#[test]
fn encodings_line_ends_and_spacing_make_no_difference() {
    let clean = annotate(GAME, "").success();
    let latin1: Vec<u8> = GAME.chars().map(|letter| letter as u8).collect();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{GAME}").encode_utf16().flat_map(order).collect()
    };
    let texts = [
        GAME.replace('\n', "\r\n"),
        GAME.replace('\n', "\r"),
        GAME.replace('\n', " "),
        format!("\u{feff}\n\n{}\u{1a}", GAME.replace('\n', " \t\n\n  ")),
        GAME.replace(". ", ".").replace("0-1", "0–1").replace("Nc6", "♞c6"),
    ];
    let marked = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in texts.map(String::into_bytes).into_iter().chain(marked) {
        assert_eq!(annotate(bytes, "").success(), clean);
    }
    assert_eq!(annotate(latin1, "").warned("is read as windows-1252"), clean);
}

#[test]
fn odd_games_are_read_and_split_rightly() {
    let games = json(
        "% exported\n1.e4 d5 2.e5 f5 3.exf6 e.p. +/= Z0 ; rest of line\n4. g1f3 --*\n\
         1. d4 d5 2. c4\n\n1. c4 {a [Event \"x\"] \\} b} 1/2 {agreed}\n\
         [Event \"no moves\"]\n[Event \"say \"hi\"\"]\n\n[Variant \"chess 960\"][FEN \"1r3kr1/8/8/8/8/8/8/1R1K3R b HBgb -\"]\n\
         1... 0-0 2. Kc1 1-0",
    );
    assert_eq!(
        games.iter().map(moves).collect::<Vec<_>>(),
        ["e4 d5 e5 f5 exf6 -- Nf3 --", "d4 d5 c4", "c4", "", "O-O Kc1"]
    );
    assert_eq!(
        (&games[2]["result"], &games[2]["moves"][0]["comments"][1]),
        (&"1/2-1/2".into(), &"agreed".into())
    );
    assert_eq!(games[4]["tags"]["Event"], "say \"hi\"");
}

#[test]
fn an_unreadable_game_is_reported_and_copied_while_the_others_are_annotated() {
    let clean = annotate(GAME, "").success();
    let output = annotate(format!("{GAME}{DAMAGED}\n{GAME}"), "")
        .failure("stdin: game 2, line 9: move 1.Ke3: ");
    assert_eq!(output, format!("{clean}{DAMAGED}\n\n{clean}"));
    for (movetext, cause) in [
        ("{open 1. e4".to_owned(), "a comment is not closed"),
        ("[FEN \"8/8 w\"] *".to_owned(), "the FEN tag: "),
        ("[Variant \"Atomic\"] *".to_owned(), "the variant Atomic is not supported"),
        ("[FEN 4k3/8/8/8/8/8/4P3/4K3 w]\n1. e4 *".to_owned(), "a tag is not of the form"),
        (
            "[FEN \"4k3/8/8/8/8/8/8/r3K3 w\"] 1. -- *".to_owned(),
            "a null move leaves the king in check",
        ),
        (format!("1. e4 {}", "(1. d4 ".repeat(100_000)), "nested more than 100 deep"),
        (format!("1. {}", "e".repeat(1 << 20)), "a word is longer than 255 bytes"),
        (format!("1. e4 {{{}}}", "e".repeat(2 << 20)), "a comment is longer than"),
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(3001), "longer than 12000 half-moves"),
    ] {
        let output = annotate(format!("[Event \"?\"]\n{movetext}\n\n{GAME}"), "").failure(cause);
        assert!(output.ends_with(&clean) && output.contains(movetext.trim()), "{cause}");
    }
}

#[test]
fn jobs_and_shards_do_not_change_a_game() {
    let games: Vec<_> = ["e4 e5 Nf3", "d4", "c4 c5 g3 g6 Bg2", "f3 e5 g4 Qh4#", "Nf3"]
        .map(|moves| format!("{moves} *\n"))
        .into();
    let alone: Vec<_> = games.iter().map(|game| annotate(game, "").success()).collect();
    for jobs in ["--jobs 1", "--jobs 3"] {
        assert_eq!(annotate(games.concat(), jobs).success(), alone.concat());
    }
    assert_eq!(
        annotate(games.concat(), "--shard 2/3").success(),
        [&*alone[1], &*alone[4]].concat()
    );
    annotate("", "--shard 4/3").failure("K from 1 to N");
}

#[test]
fn the_output_file_is_whole_or_untouched_and_never_the_input() {
    let sandbox = Sandbox::new();
    let run = |input, output| {
        sandbox.run_line(&format!("annotate {input} --nodes 3000 {FROZEN} -o {output}"), "")
    };
    sandbox.write("in.pgn", GAME);
    run("in.pgn", "./in.pgn").failure("it is the input file");
    run("in.pgn", "missing/out.pgn").failure("cannot write missing/out.pgn: it does not exist");
    run("in.pgn", "out.pgn").success();
    sandbox.write("huge.pgn", format!("{GAME}\n[Event \"?\"]\n{}", "x".repeat(17 << 20)));
    run("huge.pgn", "out.pgn").failure("line 8 is longer than");
    run("missing.pgn", "out.pgn").failure("cannot read missing.pgn: it does not exist");
    assert_eq!(sandbox.read("out.pgn"), annotate(GAME, "").success().as_bytes());
    assert_eq!(sandbox.read("in.pgn"), GAME.as_bytes());
    assert_eq!(std::fs::read_dir(sandbox.path(".")).unwrap().count(), 3);
}

#[test]
fn the_legal_part_of_a_game_is_annotated_and_the_place_is_reported() {
    let game = "[Event Cup]\n[Result \"1-0\"]\n1. e4 e5 2. Ke4 {[%eval 0.5]} 0-1";
    let once = annotate(game, "");
    for message in
        ["game 1, line 1: a tag is not", "game 1, line 3: move 2.Ke4", "warning: the Result"]
    {
        assert!(once.stderr.contains(message), "{}", once.stderr);
    }
    let once = once.failure("1 game is damaged");
    for part in ["1... e5 { [%eval ", "Not read: 2. Ke4 ([%eval 0.5]) }"] {
        assert!(flat(&once).contains(part), "{once}");
    }
    assert_eq!(annotate(&once, "").stdout, once);
    assert_eq!(json(game)[0]["damage"][1]["line"], 3);
}

#[test]
fn foreign_letters_are_named_or_read_and_our_output_is_english() {
    let french = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w\"] 1. Td1 Re7 2. Rd2 *";
    annotate(french, "").failure(
        "T is not one of the piece letters K Q R B N; name the language with --piece-letters",
    );
    let once = annotate(french, "--piece-letters fr").success();
    assert_eq!(moves(&json(&once)[0]), "Rd1 Ke7 Kd2");
    assert_eq!(annotate(&once, "--piece-letters fr").success(), once);
}

#[test]
fn a_move_has_one_mark_and_it_is_the_users() {
    let output = flat(&annotate(format!("{LOOSE_BISHOP}!? *"), "").success());
    assert!(output.contains("2. Bg5 $5 { [%eval ") && output.contains("] Rocada: blunder;"));
    assert!(!output.contains("$4"), "{output}");
}

#[test]
fn moves_that_the_user_changed_in_our_line_stay() {
    let ours = "( 2. dxe5 { [%eval 1.00] Rocada: the\nbetter line. } Nc6 3. Nf3 Qe7 4. Bf4 Qb4+ 5. Bd2 Qxb2";
    let variations = |pgn: &str| json(pgn)[0]["moves"][2]["variations"].as_array().unwrap().len();
    assert_eq!(variations(&format!("1. d4 e5 2. Bh6 {ours} ) *")), 0);
    assert_eq!(variations(&format!("1. d4 e5 2. Bh6 {ours} 6. Nc3 ) *")), 1);
    let once = flat(&annotate(LOOSE_BISHOP, "").success());
    let (head, _) = once.rsplit_once("line. }").unwrap();
    assert_eq!((variations(&once), variations(&format!("{head}line. }} a6 ) *"))), (0, 1));
}

#[test]
fn a_reason_that_the_user_has_written_in_stays_and_so_do_words_after_ours() {
    let once = flat(&annotate(LOOSE_BISHOP, "").success());
    let edited = once.replace("wins it.", "wins it, sadly.");
    let again = annotate(&edited, "").success();
    assert!(edited != once && flat(&again).contains("wins it, sadly."), "{again}");
    assert_eq!(annotate(&again, "").success(), again);
    let added = once.replace("Qxg5 wins it.", "Qxg5 wins it. It wins it.");
    assert_ne!(added, once);
    assert_eq!(flat(&annotate(&added, "").success()), added);
}

#[test]
fn a_draw_with_the_wrong_bishop_has_no_mistakes() {
    for nodes in ["60000", "200000"] {
        let pgn = "[FEN \"7B/8/8/2k5/P7/8/8/5K2 w\"] 1. Ba1 *";
        let output = Sandbox::new().run(&["annotate", "-", "--nodes", nodes], pgn).success();
        assert!(output.contains("1. Ba1 { [%eval "), "{output}");
    }
}

#[test]
fn a_mate_is_blamed_only_if_it_could_be_avoided_or_is_gone() {
    let first_move = |fen: &str, san: &str| {
        let mv = json(&format!("[FEN \"{fen}\"] {san}"))[0]["moves"][0].take();
        ["judgement", "missed_mate", "allowed_mate"].map(|field| mv[field].to_string()).join(" ")
    };
    // Two rooks mate whatever the king does, and the queen still mates after a slow move.
    for san in ["Kd8", "Kd6", "Ke6"] {
        assert_eq!(first_move("8/3k4/8/8/8/8/R7/1R4K1 b", san), "null null null");
    }
    assert_eq!(first_move("7k/8/5K2/8/8/8/8/1Q6 w", "Ke5"), "null null null");
    assert_eq!(first_move("7k/8/5K2/8/8/8/8/1Q6 w", "Qg6"), "\"blunder\" 2 null");
}

#[test]
fn the_encoding_is_guessed_however_late_it_shows_or_else_is_given() {
    let padding = format!("%{}\n", "x".repeat(999)).repeat(2000);
    for (name, encoding) in [
        ("Берёзкин, Дмитрий Сергеевич", encoding_rs::WINDOWS_1251),
        ("Dřevěný, Přemysl Šťastný", encoding_rs::WINDOWS_1250),
        ("Müller-Lefèvre, José", encoding_rs::WINDOWS_1252),
    ] {
        let game = format!("{padding}[White \"{name}\"] 1. e4 *");
        assert!(annotate(encoding.encode(&game).0, "").warned(encoding.name()).contains(name));
    }
    let game = b"[White \"\xe8\"] 1. e4 *";
    assert!(annotate(game, "--encoding cp1250").success().contains("\"č\""));
    assert!(annotate(game, "--encoding utf-8").stderr.contains("try --encoding"));
    annotate(game, "--encoding runic").failure("it takes a name such as");
}

#[test]
fn without_a_readable_game_the_old_output_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("old.pgn", "precious");
    for (input, cause) in [
        (&b""[..], "it is empty"),
        (b"\xef\xbb\xbf\r\n", "it is empty"),
        (b"Dear club members,\n", "no game"),
        (b"1. e5 e4 *", "no game in it is readable"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "it is not text"),
        (b"\x1f\x8b\x08\0", "it is compressed; use gzip -dc 'my games' | engine annotate -"),
    ] {
        sandbox.write("my games", input);
        sandbox.run(&["annotate", "my games", "-o", "old.pgn"], "").failure(cause);
        assert_eq!(sandbox.read("old.pgn"), b"precious");
    }
    let mut permissions = std::fs::metadata(sandbox.path("old.pgn")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("old.pgn"), permissions).unwrap();
    sandbox.run(&["annotate", "-", "-o", "old.pgn"], GAME).failure("it is read-only");
    assert_eq!(sandbox.read("old.pgn"), b"precious");
}

#[test]
fn the_extension_chooses_the_format_unless_one_is_given() {
    let sandbox = Sandbox::new();
    for (flags, start) in [
        ("a.HTML", "<!DOCTYPE"),
        ("a.json", "[\n{"),
        ("a.txt", "[Event"),
        ("b.html --format pgn", "[Event"),
    ] {
        let arguments = format!("annotate - --nodes 10 -o {flags}");
        let arguments: Vec<_> = arguments.split(' ').collect();
        sandbox.run(&arguments, GAME).success();
        assert!(sandbox.read(arguments[5]).starts_with(start.as_bytes()), "{flags}");
    }
}

#[test]
fn the_middlegame_begins_once_the_armies_mix_however_early_or_late() {
    let first_middlegame_ply = |moves: &str| {
        let output = Sandbox::new().run_line("annotate - --nodes 1 --format json", moves).success();
        let games: Value = serde_json::from_str(&output).unwrap();
        games[0]["moves"].as_array().unwrap().iter().position(|mv| mv["phase"] == "middlegame")
    };
    assert_eq!(first_middlegame_ply(&"Nf3 Nf6 Ng1 Ng8 ".repeat(10)), None);
    assert_eq!(
        first_middlegame_ply("e4 e6 d4 d5 e5 c5 c3 c4 f4 f5 g4 g5 h4 h5 a4 a5 b4 b5 Nf3"),
        Some(16)
    );
}
